// Draws the visible tiles of maps' layers, one over the other and with no regard to depth, as their editor does.
#pragma once

#include "render/art/textures.hpp"
#include "render/shaders.hpp"
#include "render/shading.hpp"

namespace tickhall::detail {

class TilePass {
 public:
  explicit TilePass(Textures& textures);

  Status check() { return shader_.check(); }
  /// Returns the number of draw calls.
  int draw(const Shading& shading, bool in_front);

 private:
  struct Instance {
    Vec2 corner, across, down;
    std::array<std::uint16_t, 4> area;
  };

  void draw_layer(const GlProgram& program, const Shading& shading, const ShownLayer& shown);
  void list_copy(const GlProgram& program, const Shading& shading, const ShownLayer& shown, const Frustum& frustum,
                 Vec2 shift);
  void flush(const GlProgram& program, const Scene& scene, const art::TileLayer& tiles);

  Textures& textures_;
  ShaderFamily shader_{glsl::tile_vertex, glsl::tile_fragment};
  GlObject array_{GlObject::Kind::vertex_array};
  GlObject buffer_{GlObject::Kind::buffer};
  /// All of one tileset.
  std::vector<Instance> instances_;
  std::uint32_t tileset_ = 0;
  int calls_ = 0;
  /// What is left of a view's bound on culling and on tiles.
  std::int64_t work_left_ = 0;
};

}  // namespace tickhall::detail
