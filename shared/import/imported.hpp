// What comes of a user's file: assets and, from an editor's level, the things that are placed in it.
#pragma once

#include <map>
#include <set>

#include "assets/pack.hpp"

namespace tickhall::detail {

struct EditorObject {
  enum class Look : std::uint8_t { none, model, tiles, tiles_in_front };

  std::string name;
  /// Tiled's class.
  std::string kind;
  /// Empty for none.
  std::string prefab;
  art::Transform place;
  Vec3 size{0};
  /// Of a polygon or polyline, in the level's space.
  std::vector<Vec3> points;
  /// A string as it is, and any other value as JSON.
  std::map<std::string, std::string> properties;

  /// How it looks in the editor. That has its scale already.
  Look look = Look::none;
  /// The asset of that look, or of a map's walls.
  std::string asset;
  /// Whether it collides, unless a prefab decides that.
  bool solid = false;
  /// The form of a Collider that has no other.
  Vec3 box{0};
};

/// Whether a property of that value takes its component away.
bool means_off(std::string_view value);

struct Imported {
  /// A model or a sound, which the game names.
  SharedArt main;
  std::vector<LoadedAsset> assets;
  /// Of a model, only the names and properties of its nodes.
  std::vector<EditorObject> objects;
  std::vector<std::string> materials;
  art::Bounds bounds;
  std::optional<Colour> background;
};

/// What a game has to say about a level.
struct LevelTerms {
  std::set<std::string> prefabs;  ///< In lower case.
  std::set<std::string> components;
  float tile_size = 1;
  bool flat = false;
  std::vector<std::string> solid;

  /// By its `prefab` property, or else its class, or else its name less Blender's ".001". Empty for none.
  std::string prefab_of(const EditorObject& object) const;
  /// As "Glow" or "Glow.radius" do. The second form counts even if the component is unknown, so that it is refused.
  bool names_component(std::string_view property) const;
  /// Whether it has a prefab or a component, and so needs an entity of its own.
  bool stands_alone(const EditorObject& object) const;
};

enum class FileKind : std::uint8_t { other, gltf, other_model, tiled, ldtk };
/// By its ending. Tiled's .json is told from others by its `text`.
FileKind kind_of_file(std::string_view name, std::string_view text = {});
constexpr bool is_scene(FileKind kind) { return kind == FileKind::gltf || kind == FileKind::other_model; }

// Each reads the file again only if it, or one that it names, has changed. An error starts with the file's name.
using SharedImport = std::shared_ptr<const Imported>;
/// With a `height`, as Assets::load_character.
Result<SharedImport> import_model(const AssetStore& store, const std::string& file, const ModelOptions& options,
                                  std::optional<float> height = {});
Result<SharedImport> import_sound(const AssetStore& store, const std::string& file);
Result<SharedImport> import_level(const AssetStore& store, const std::string& file, const LevelTerms& terms);

/// Gives the store all but `main`.
Status take_assets(AssetStore& store, const Imported& imported);

}  // namespace tickhall::detail
