// Draws a Scene's views: shadow maps, shapes, models, sky, tiles, sprites and particles.
#pragma once

#include "render/art/model_pass.hpp"
#include "render/art/tile_pass.hpp"
#include "render/shape_batch.hpp"

namespace tickhall::detail {

class WorldPass {
 public:
  /// `fine` asks for full resolution, multisampling, rounder shapes and finer shadows.
  static Result<std::unique_ptr<WorldPass>> create(bool fine);

  /// Leaves the picture in the window's framebuffer, and returns the number of draw calls.
  int draw(const Scene& scene);

  /// The texture of the last scene's Sheet.
  GLuint sheet() const { return sheet_texture_.name(); }

 private:
  using Kind = GlObject::Kind;

  explicit WorldPass(bool fine);
  void prepare(const Scene& scene);
  void resize(PixelSize size);
  void draw_quads(const GlObject& array, std::size_t count);

  void cast_sun_shadows(Shading& shading);
  void cast_drop_shadows(Shading& shading);
  void sort_visible(const Shading& shading);
  void draw_shapes(const Shading& shading, const ShapeLists& lists);
  void draw_sky(const Shading& shading);
  void draw_view(Shading shading);

  bool fine_;
  int map_side_;
  int draw_calls_ = 0;
  PixelSize size_;
  std::shared_ptr<const Sheet> sheet_;
  ShapeLists solid_;
  ShapeLists see_through_;
  ShapeBatch shapes_;
  std::shared_ptr<const AssetPack> assets_;
  Textures textures_{fine_};
  ModelPass models_{textures_};
  TilePass tiles_{textures_};

  ShaderFamily sky_shader_{glsl::sky_vertex, glsl::sky_fragment};
  ShaderFamily shape_shader_{glsl::shape_vertex, glsl::shape_fragment, glsl::lighting};
  ShaderFamily depth_shader_{glsl::shape_vertex, glsl::depth_fragment};
  ShaderFamily sprite_shader_{glsl::sprite_vertex, glsl::sprite_fragment};
  ShaderFamily blob_shader_{glsl::blob_vertex, glsl::blob_fragment};
  ShaderFamily drop_shader_{glsl::drop_vertex, glsl::drop_fragment};
  GlObject sky_array_{Kind::vertex_array};
  GlObject sprite_array_{Kind::vertex_array}, sprite_buffer_{Kind::buffer};
  GlObject blob_array_{Kind::vertex_array}, blob_buffer_{Kind::buffer};
  GlObject drop_array_{Kind::vertex_array}, drop_buffer_{Kind::buffer};
  GlObject sheet_texture_{Kind::texture};
  GlObject sun_target_{Kind::framebuffer}, sun_map_{Kind::texture};
  GlObject drop_target_{Kind::framebuffer}, drop_map_{Kind::texture};
  GlObject target_{Kind::framebuffer}, colour_{Kind::renderbuffer}, depth_{Kind::renderbuffer};
  GlObject resolved_target_{Kind::framebuffer}, resolved_colour_{Kind::renderbuffer};
};

}  // namespace tickhall::detail
