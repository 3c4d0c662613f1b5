#include "render/art/tile_pass.hpp"

#include <cstddef>

#include <glm/ext/matrix_transform.hpp>

#include "render/colours.hpp"

namespace tickhall::detail {

TilePass::TilePass(Textures& textures) : textures_(textures) {
  glBindVertexArray(array_.name());
  glBindBuffer(GL_ARRAY_BUFFER, buffer_.name());
  set_attributes(0, GlStep::instance, sizeof(Instance),
                 {{offsetof(Instance, corner), 2},
                  {offsetof(Instance, across), 4},
                  {offsetof(Instance, area), 4, GL_UNSIGNED_SHORT}});
}

void TilePass::flush(const GlProgram& program, const Scene& scene, const art::TileLayer& tiles) {
  constexpr int work_of_a_call = 200;
  if (instances_.empty()) return;
  const auto& [picture, clear] = tiles.tilesets[tileset_];
  program.set("picture_size", textures_.bind(first_map_unit, *scene.assets, picture, Textures::Use::tiles, clear));
  upload<Instance>(buffer_, instances_);
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(instances_.size()));
  instances_.clear();
  work_left_ -= work_of_a_call;
  ++calls_;
}

void TilePass::list_copy(const GlProgram& program, const Shading& shading, const ShownLayer& shown,
                         const Frustum& frustum, Vec2 shift) {
  const art::TileLayer& tiles = *shown.tiles;
  const double seconds = std::max(shading.scene.moment.tick, 0.0) / shading.scene.moment.tick_rate;
  for (std::size_t run = 0; run < tiles.runs.size() && --work_left_ > 0; ++run) {
    if (!frustum.touches(tiles.runs[run].centre() + Vec3(shift, 0), tiles.runs[run].radius())) continue;
    const auto rest = std::span(tiles.stamps).subspan(run * art::TileLayer::run_length);
    for (const art::Stamp& stamp : rest.first(std::min(rest.size(), art::TileLayer::run_length))) {
      const art::Tile& tile = tiles.shown(stamp.tile, seconds);
      if (tile.tileset != tileset_) flush(program, shading.scene, tiles);
      tileset_ = tile.tileset;
      instances_.push_back({stamp.corner + shift, stamp.across, stamp.down, tile.area});
      --work_left_;
    }
  }
}

void TilePass::draw_layer(const GlProgram& program, const Shading& shading, const ShownLayer& shown) {
  const Lens& lens = shading.lens;
  const art::Layer& layer = shown.tiles->layer;
  const glm::mat4 to_layer = glm::inverse(shown.to_world);
  const Vec2 looked_at = to_layer * glm::vec4(lens.view.eye.focus, 1);
  const Vec2 drift = (looked_at - layer.parallax_origin) * (1.0F - layer.parallax);
  if (!art::moderate(drift)) return;
  glm::mat4 from_eye = glm::translate(shown.to_world, Vec3(drift, 0));
  from_eye[3] -= glm::vec4(lens.view.eye.position, 0);
  const glm::mat4 to_clip = lens.to_clip * from_eye;
  program.set("layer_to_clip", to_clip);
  program.set("tint", to_floats(shown.colour));

  // A repeating layer is copied around what is looked at, as far as the view reaches.
  constexpr float most_copies = 64;
  const float reach = glm::length(lens.half_span) * glm::length(to_layer[0]) *
                      (lens.perspective ? 2 * glm::distance(lens.view.eye.position, lens.view.eye.focus) : 1);
  Vec2 nearest(0);
  glm::ivec2 around(0);
  for (int axis = 0; axis < 2; ++axis) {
    if (!(layer.repeat[axis] > 0 && reach > 0)) continue;
    nearest[axis] = std::round((looked_at - drift - Vec2(shown.tiles->bounds.centre()))[axis] / layer.repeat[axis]);
    around[axis] = static_cast<int>(std::min(reach / layer.repeat[axis] + 1, most_copies));
  }
  const Frustum frustum(to_clip);
  for (int row = -around.y; row <= around.y; ++row) {
    for (int column = -around.x; column <= around.x && --work_left_ > 0; ++column)
      list_copy(program, shading, shown, frustum, (nearest + Vec2(column, row)) * layer.repeat);
  }
  flush(program, shading.scene, *shown.tiles);
}

int TilePass::draw(const Shading& shading, bool in_front) {
  const std::vector<ShownLayer>& layers = shading.scene.art.layers;
  if (std::ranges::count(layers, in_front, &ShownLayer::in_front) == 0) return 0;
  calls_ = 0;
  work_left_ = 4'000'000;
  const GlProgram& program = shading.use(shader_);
  program.set("colour_map", first_map_unit);
  glBindVertexArray(array_.name());
  glDisable(GL_DEPTH_TEST);
  glDisable(GL_CULL_FACE);
  for (const ShownLayer& shown : layers) {
    if (shown.in_front == in_front) draw_layer(program, shading, shown);
  }
  glEnable(GL_CULL_FACE);
  glEnable(GL_DEPTH_TEST);
  return calls_;
}

}  // namespace tickhall::detail
