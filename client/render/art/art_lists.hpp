// The loaded models, lights and tile layers that one frame draws.
#pragma once

#include "render/geometry.hpp"
#include "render/look.hpp"

namespace tickhall::detail {

/// More than these in a frame are left out.
inline constexpr std::size_t max_model_pieces = std::size_t{1} << 17;
inline constexpr std::size_t max_skin_joints = std::size_t{1} << 18;
inline constexpr std::size_t max_lamps = 4096;
inline constexpr std::size_t max_tile_layers = 1 << 14;

/// The top three rows of a matrix.
using Rows = std::array<glm::vec4, 3>;

/// As the shaders read it.
struct PieceInstance {
  Rows to_world;
  Colour colour;
  Colour flash;
  /// Where its joints start in ArtLists::joints.
  float first_joint = 0;
  float has_drop_shadow = 0;
};

struct ShownPiece {
  /// Pieces that agree in this are drawn in one call.
  struct Batch {
    const art::Model* model = nullptr;
    std::uint32_t surface = 0;
    bool skinned = false;
    bool mirrored = false;

    const art::Material& material() const { return model->materials[model->surfaces[surface].material]; }
    friend auto operator<=>(const Batch&, const Batch&) = default;
  } batch;
  PieceInstance instance;
  /// A ball that holds it.
  Vec3 centre;
  float radius = 0;
  /// The number, from 1, of the view that leaves it out.
  std::uint8_t hidden_in = 0;

  bool see_through() const { return instance.colour.a < 255 || batch.material().alpha == art::Alpha::blend; }
};

struct Lamp {
  Vec3 position;
  float range = 0;
  Vec3 light;  ///< Linear.
};

struct ShownLayer {
  const art::TileLayer* tiles = nullptr;
  glm::mat4 to_world;
  Colour colour;
  bool in_front = false;
  /// Along its own z. Lower layers are drawn first.
  float height = 0;
};

struct ArtLists {
  std::vector<ShownPiece> pieces;
  /// Those, with each batch together.
  std::vector<const ShownPiece*> by_batch;
  std::vector<Rows> joints;
  std::vector<Lamp> lamps;
  std::vector<ShownLayer> layers;

  /// `effects` may be null.
  void compose(const World& world, const World* effects, const ShownMoment& moment, std::span<const View> views);
  /// Adds the models of the wanted entities of another world, and returns their pieces.
  std::span<ShownPiece> add(const World& world, const ShownMoment& moment, const std::function<bool(Entity)>& wanted);

 private:
  void sort_by_batch();
};

/// The number, from 1, of the view that looks out of this entity's eyes, or those of whoever has it on a joint; or 0.
std::uint8_t view_inside(const World& world, Entity entity, std::span<const View> views);

/// A loaded model as it stands at rest, for rays to meet.
struct ModelSolid {
  Entity entity;
  const motion::TriangleMesh* mesh = nullptr;
  glm::mat4 to_local;

  /// In lengths of `way`, up to 1. Infinite for a miss.
  float distance_along(Vec3 from, Vec3 way) const;
};

/// Of those that are not animated, or of all.
std::vector<ModelSolid> model_solids(const World& world, const ShownMoment& moment, bool only_still);

}  // namespace tickhall::detail
