// Prefabs, and levels that place them: on a grid in JSON, or in Blender or Tiled. docs/levels.md describes each.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tickhall/game.hpp>
#include <tickhall/grid.hpp>

namespace tickhall {

namespace detail {

class EditorLevel;
class LevelReader;

struct PrefabPart {
  const TypeInfo* type = nullptr;
  std::vector<std::byte> value;
};

}  // namespace detail

/// A named set of components to spawn copies of.
class Prefab {
 public:
  static constexpr std::size_t max_components = 32;

  const std::string& name() const { return name_; }
  AssetId id() const { return id_; }

  template <class T>
  bool has() const {
    return find(detail::type_info<T>()) != nullptr;
  }

  /// Null if absent.
  template <class T>
  const T* get() const {
    static_assert(!std::is_empty_v<T>, "a tag has no value: use has<T>()");
    const detail::PrefabPart* part = find(detail::type_info<T>());
    return part != nullptr ? reinterpret_cast<const T*>(part->value.data()) : nullptr;
  }

  /// The entity's Position is `at` plus the prefab's own. The prefab must last until the commands have applied.
  Entity spawn(Commands& commands, Vec3 at) const;
  Entity spawn(World& world, Vec3 at) const;

  /// Gives the components to an entity that exists, such as an avatar. Those that it has are replaced.
  void add_to(Commands& commands, Entity entity, Vec3 at) const;

 private:
  friend class detail::EditorLevel;
  friend class detail::LevelReader;

  const detail::PrefabPart* find(const detail::TypeInfo& type) const;
  Position position(Vec3 at) const;
  void place(detail::Storage& storage, Entity entity, Vec3 at) const;

  std::string name_;
  AssetId id_;
  std::vector<detail::PrefabPart> parts_;
};

/// A sign in a level's map.
struct Placement {
  Cell cell;
  std::size_t prefab = 0;  ///< An index into Level::prefabs.
  int file_line = 0;       ///< From 1, as an editor counts.
  int file_column = 0;
};

/// A node of a glTF scene, or a layer or an object of a Tiled map.
struct LevelObject {
  std::string name;
  /// Tiled's class.
  std::string kind;
  /// A node's origin, or the centre of an object's rectangle.
  Vec3 position{0};
  Quat rotation{1, 0, 0, 0};
  Vec3 size{0};
  /// Of a polygon or polyline.
  std::vector<Vec3> points;
  /// Its custom properties: strings as they are, and other values as JSON.
  std::map<std::string, std::string> properties;
  /// Its prefab, with its look and what its properties set. A mere marker has none.
  std::optional<Prefab> prefab;
};

/// For Tiled maps.
struct LevelOptions {
  /// The width of a tile, in metres.
  float tile_size = 1;
  /// Whether it lies on the ground, for a view from above. Otherwise it stands in x and y, for a side view.
  bool flat = false;
  /// Names layers that are solid, for a map that does not say so itself.
  std::vector<std::string> solid;
};

struct LevelBounds {
  Vec3 low{0};
  Vec3 high{0};
};

/// It never changes, so keep it in a resource.
class Level {
 public:
  static constexpr std::size_t max_bytes = std::size_t{256} << 10;
  static constexpr int max_nesting = 16;
  static constexpr int max_side = 128;
  static constexpr std::size_t max_prefabs = 256;

  /// Reads the game's own signs and prefabs from `defaults`, then `file` over them. Both may name only components
  /// of the engine or that `world` uses already, and assets that are in `assets`. An error reads "FILE:LINE:COLUMN:
  /// cause".
  static Result<Level> load(const World& world, const Assets& assets, const LevelFile& defaults, const LevelFile& file);

  /// The same, but `file` may also be a .glb, .gltf, .tmx or .tmj file. That is found by its name, as by
  /// Assets::load_model, and its art is added to the game's. Call add_characters first, for it to be solid.
  static Result<Level> load(Game& game, const LevelFile& defaults, const LevelFile& file,
                            const LevelOptions& options = {});

  /// Spawns every sign and every object.
  void spawn(World& world) const;

  const std::string& name() const { return name_; }
  const Grid& grid() const { return grid_; }
  const std::vector<Prefab>& prefabs() const { return prefabs_; }

  /// Every sign but the spaces, along each row in turn.
  const std::vector<Placement>& placements() const { return placements_; }

  /// What was placed in an editor, and the box around it all.
  const std::vector<LevelObject>& objects() const { return objects_; }
  const LevelBounds& bounds() const { return bounds_; }
  /// The first of that name, in any letter case. Null if there is none.
  const LevelObject* object(std::string_view name) const;

  /// By `AssetId("name")`, which a component can hold. Null if there is none.
  const Prefab* find(AssetId name) const;
  const Prefab& prefab(const Placement& placement) const { return prefabs_.at(placement.prefab); }

  /// For a game's own checks: an error that points at the map, or at one sign of it.
  Error fault(std::string_view cause) const;
  Error fault(const Placement& placement, std::string_view cause) const;

 private:
  friend class detail::EditorLevel;
  friend class detail::LevelReader;

  std::string name_;
  std::string file_name_;
  std::string map_place_;  ///< "FILE:LINE:COLUMN".
  Grid grid_;
  std::vector<Prefab> prefabs_;
  std::vector<Placement> placements_;
  std::vector<LevelObject> objects_;
  LevelBounds bounds_;
};

}  // namespace tickhall
