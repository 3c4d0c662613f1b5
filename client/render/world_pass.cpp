#include "render/world_pass.hpp"

#include <algorithm>
#include <cstddef>
#include <tuple>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "render/colours.hpp"

namespace tickhall::detail {
namespace {

float bounding_radius(const ShapeInstance& shape) {
  return glm::length(glm::abs(shape.axes[0]) + glm::abs(shape.axes[1]) + glm::abs(shape.axes[2]));
}

struct Ball {
  Vec3 centre;
  float radius = 0;
};

/// The part of the world that gets shadows. Its size changes in steps, because each change makes their edges shimmer.
Ball shadowed_ball(const Lens& lens) {
  const Eye& eye = lens.view.eye;
  const float reach = glm::length(lens.half_span) * (lens.perspective ? glm::distance(eye.position, eye.focus) : 1);
  const float radius = std::ceil(std::clamp(reach * (lens.perspective ? 1.5F : 1.2F), 8.0F, 240.0F) / 8) * 8;
  if (!lens.perspective) return {eye.focus, radius};
  return {eye.focus + lens.forward * Vec3{1, 0, 1} * radius * 0.4F, radius};
}

void set_blob_attributes(const GlObject& array, const GlObject& buffer) {
  glBindVertexArray(array.name());
  glBindBuffer(GL_ARRAY_BUFFER, buffer.name());
  set_attributes(0, GlStep::instance, sizeof(Blob),
                 {{offsetof(Blob, position), 4},
                  colour_attribute(offsetof(Blob, colour)),
                  {offsetof(Blob, kind), 1, GL_UNSIGNED_BYTE}});
}

void attach_storage(const GlObject& buffer, GLenum attachment, GLenum format, int samples, PixelSize size) {
  glBindRenderbuffer(GL_RENDERBUFFER, buffer.name());
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, size.width, size.height);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer.name());
}

/// At the lower quality a 3D picture is drawn small and enlarged, because its cost is nearly all per pixel.
PixelSize drawn_size(const Scene& scene, bool fine) {
  if (fine || scene.views.front().eye.projection == Projection::orthographic) return scene.window;
  constexpr float most_pixels = 960 * 540;
  const Vec2 window(scene.window.width, scene.window.height);
  const glm::ivec2 size = glm::ceil(window * std::min(1.0F, std::sqrt(most_pixels / (window.x * window.y))));
  return {size.x, size.y};
}

void copy_pixels(GLuint from, PixelSize from_size, GLuint to, PixelSize to_size) {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
  glBlitFramebuffer(0, 0, from_size.width, from_size.height, 0, 0, to_size.width, to_size.height, GL_COLOR_BUFFER_BIT,
                    from_size == to_size ? GL_NEAREST : GL_LINEAR);
}

}  // namespace

Result<std::unique_ptr<WorldPass>> WorldPass::create(bool fine) {
  std::unique_ptr<WorldPass> pass(new WorldPass(fine));
  for (ShaderFamily* family : {&pass->sky_shader_, &pass->shape_shader_, &pass->depth_shader_, &pass->sprite_shader_,
                               &pass->blob_shader_, &pass->drop_shader_}) {
    if (const Status built = family->check(); !built) return built.error();
  }
  for (const Status& built : {pass->models_.check(), pass->tiles_.check()}) {
    if (!built) return built.error();
  }
  return pass;
}

WorldPass::WorldPass(bool fine) : fine_(fine), map_side_(fine ? 2048 : 1024), shapes_(fine) {
  set_blob_attributes(blob_array_, blob_buffer_);
  set_blob_attributes(drop_array_, drop_buffer_);
  glBindVertexArray(sprite_array_.name());
  glBindBuffer(GL_ARRAY_BUFFER, sprite_buffer_.name());
  set_attributes(0, GlStep::instance, sizeof(SpriteInstance),
                 {{offsetof(SpriteInstance, position), 4},
                  {offsetof(SpriteInstance, size), 2},
                  {offsetof(SpriteInstance, frame), 4, GL_UNSIGNED_SHORT},
                  colour_attribute(offsetof(SpriteInstance, colour)),
                  colour_attribute(offsetof(SpriteInstance, flash)),
                  {offsetof(SpriteInstance, smooth), 1, GL_UNSIGNED_BYTE}});

  define_texture(sun_map_, {map_side_, map_side_}, GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  glBindFramebuffer(GL_FRAMEBUFFER, sun_target_.name());
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, sun_map_.name(), 0);
  constexpr GLenum no_colour = GL_NONE;
  glDrawBuffers(1, &no_colour);
  glReadBuffer(GL_NONE);

  define_texture(drop_map_, {map_side_ / 2, map_side_ / 2}, GL_RG16F, GL_RG);
  glBindFramebuffer(GL_FRAMEBUFFER, drop_target_.name());
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, drop_map_.name(), 0);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

void WorldPass::resize(PixelSize size) {
  size_ = size;
  const int samples = fine_ ? 4 : 0;  // Every OpenGL 3.3 driver has 4.
  glBindFramebuffer(GL_FRAMEBUFFER, target_.name());
  attach_storage(colour_, GL_COLOR_ATTACHMENT0, GL_RGBA8, samples, size);
  attach_storage(depth_, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, samples, size);
  if (!fine_) return;
  glBindFramebuffer(GL_FRAMEBUFFER, resolved_target_.name());
  attach_storage(resolved_colour_, GL_COLOR_ATTACHMENT0, GL_RGBA8, 0, size);
}

void WorldPass::prepare(const Scene& scene) {
  if (const PixelSize size = drawn_size(scene, fine_); size != size_) resize(size);
  if (scene.sheet != sheet_) {
    sheet_ = scene.sheet;
    const Picture picture = sheet_->paint();
    define_texture(sheet_texture_, picture.size, GL_RGBA8, GL_RGBA, picture.rgba.data());
  }
  if (scene.assets != assets_) {
    models_.forget();
    textures_.clear();
    assets_ = scene.assets;
  }
  models_.prepare(scene);
  upload<SpriteInstance>(sprite_buffer_, scene.sprites);
  upload<Blob>(blob_buffer_, scene.blobs);
  upload<Blob>(drop_buffer_, scene.drop_shadows);
  bind_texture(sheet_unit, sheet_texture_.name());
  bind_texture(sun_unit, sun_map_.name());
  bind_texture(drop_unit, drop_map_.name());
}

void WorldPass::draw_quads(const GlObject& array, std::size_t count) {
  if (count == 0) return;
  glBindVertexArray(array.name());
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(count));
  ++draw_calls_;
}

void WorldPass::cast_sun_shadows(Shading& shading) {
  const Scene& scene = shading.scene;
  const Lens& lens = shading.lens;
  Shadows& shadows = shading.shadows;
  if (!scene.sky.shadows) return;
  const auto [centre, radius] = shadowed_ball(lens);
  const Vec3 eye = lens.view.eye.position;
  const Vec3 sun = way_to_sun(scene.sky);
  const glm::mat4 turn = glm::lookAt(Vec3{0}, -sun, std::abs(sun.y) < 0.99F ? Vec3{0, 1, 0} : Vec3{0, 0, 1});
  shadows.texel = 2 * radius / static_cast<float>(map_side_);
  // The map moves by whole texels, so that shadows hold still while the camera does not.
  const Vec3 middle = glm::round(glm::mat3(turn) * centre / shadows.texel) * shadows.texel - glm::mat3(turn) * eye;
  shadows.to_map = glm::ortho(middle.x - radius, middle.x + radius, middle.y - radius, middle.y + radius,
                              -middle.z - 3 * radius, -middle.z + 3 * radius) *
                   turn;

  const Frustum frustum(shadows.to_map);
  shadows.from_sun = models_.find_casters(shading);
  for (std::size_t kind = 0; kind < shape_kinds; ++kind) {
    solid_[kind].clear();
    if (static_cast<ShapeKind>(kind) == ShapeKind::terrain) continue;
    for (const ShapeInstance& shape : scene.shapes[kind]) {
      const bool casts = shape.finish <= Finish::glossy && shape.colour.a == 255 && !shape.has_drop_shadow;
      if (casts && frustum.touches(shape.position - eye, bounding_radius(shape))) solid_[kind].push_back(shape);
    }
    shadows.from_sun = shadows.from_sun || !solid_[kind].empty();
  }
  if (!shadows.from_sun) return;

  glBindFramebuffer(GL_FRAMEBUFFER, sun_target_.name());
  glViewport(0, 0, map_side_, map_side_);
  glClear(GL_DEPTH_BUFFER_BIT);
  glEnable(GL_POLYGON_OFFSET_FILL);
  glPolygonOffset(1.5F, 4);
  const GlProgram& program = shading.use(depth_shader_);
  program.set("to_clip", shadows.to_map);
  for (std::size_t kind = 0; kind < shape_kinds; ++kind) {
    if (solid_[kind].empty()) continue;
    shapes_.draw(program, static_cast<ShapeKind>(kind), solid_[kind]);
    ++draw_calls_;
  }
  draw_calls_ += models_.draw_casters(shading);
  glDisable(GL_POLYGON_OFFSET_FILL);
}

/// Draws them from above into a map of darkness and height, so that they lie on any surface and end at its edges.
void WorldPass::cast_drop_shadows(Shading& shading) {
  const Scene& scene = shading.scene;
  const Lens& lens = shading.lens;
  Shadows& shadows = shading.shadows;
  if (scene.drop_shadows.empty()) return;
  const auto [centre, radius] = shadowed_ball(lens);
  const float texel = 4 * radius / static_cast<float>(map_side_);
  const Vec3 middle = glm::round(centre / texel) * texel - lens.view.eye.position;
  shadows.drop_area = {middle.x, middle.z, 1 / radius};

  glBindFramebuffer(GL_FRAMEBUFFER, drop_target_.name());
  glViewport(0, 0, map_side_ / 2, map_side_ / 2);
  glClearColor(0, 0, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT);
  glEnable(GL_BLEND);
  glBlendEquation(GL_MAX);
  const GlProgram& program = shading.use(drop_shader_);
  program.set("drop_area", shadows.drop_area);
  program.set("margin", 1.5F * texel);
  draw_quads(drop_array_, scene.drop_shadows.size());
  glBlendEquation(GL_FUNC_ADD);
  glDisable(GL_BLEND);
}

void WorldPass::sort_visible(const Shading& shading) {
  const Scene& scene = shading.scene;
  const Lens& lens = shading.lens;
  const Vec3 eye = lens.view.eye.position;
  const auto depth = [&](const ShapeInstance& shape) {
    return std::tuple(glm::dot(shape.position - eye, lens.forward), shape.position.x, shape.position.y,
                      shape.position.z);
  };
  for (std::size_t kind = 0; kind < shape_kinds; ++kind) {
    solid_[kind].clear();
    see_through_[kind].clear();
    for (const ShapeInstance& shape : scene.shapes[kind]) {
      if (shape.colour.a == 0 || shape.hidden_in == shading.view_number ||
          !shading.sees(shape.position, bounding_radius(shape)))
        continue;
      (shape.colour.a == 255 ? solid_ : see_through_)[kind].push_back(shape);
    }
    // Nearest first, so that what they hide is never shaded. Ties go by place, and so do not flicker.
    std::ranges::sort(solid_[kind], {}, depth);
    std::ranges::sort(see_through_[kind], std::greater{}, depth);
  }
}

void WorldPass::draw_shapes(const Shading& shading, const ShapeLists& lists) {
  for (std::size_t index = 0; index < shape_kinds; ++index) {
    if (lists[index].empty()) continue;
    const auto kind = static_cast<ShapeKind>(index);
    ShaderFeatures features{.terrain = kind == ShapeKind::terrain};
    for (const ShapeInstance& shape : lists[index]) {
      features.patterns |= shape.pattern != Pattern::plain;
      features.lit |= shape.finish != Finish::flat;
      features.glossy |= shape.finish == Finish::glossy;
      features.drop_shadows |= !shape.has_drop_shadow;
    }
    // Terrain is scenery, and covers too much of the screen to be given shadows at the lower quality.
    const bool shadowed = fine_ || !features.terrain;
    features.drop_shadows &= shadowed;
    features.sun_shadows = shadowed;
    shapes_.draw(shading.use_lit(shape_shader_, features), kind, lists[index]);
    ++draw_calls_;
  }
}

void WorldPass::draw_sky(const Shading& shading) {
  const Lens& lens = shading.lens;
  const float height = lens.view.pixels.height;
  const GlProgram& program = shading.use(sky_shader_, {.stars = shading.scene.sky.stars});
  program.set("half_span", lens.half_span);
  program.set("pixel", Vec2{2 * lens.half_span.y / height, height});
  draw_quads(sky_array_, 1);
}

void WorldPass::draw_view(Shading shading) {
  const Scene& scene = shading.scene;
  cast_sun_shadows(shading);
  cast_drop_shadows(shading);
  sort_visible(shading);

  const Rect& area = shading.lens.view.pixels;
  glBindFramebuffer(GL_FRAMEBUFFER, target_.name());
  glViewport(static_cast<int>(area.x), size_.height - static_cast<int>(area.y + area.height),
             static_cast<int>(area.width), static_cast<int>(area.height));
  const bool has_tiles = !scene.art.layers.empty();
  if (has_tiles) {
    draw_sky(shading);
    glEnable(GL_BLEND);
    draw_calls_ += tiles_.draw(shading, false);
    glDisable(GL_BLEND);
  }
  draw_shapes(shading, solid_);
  draw_calls_ += models_.draw(shading, false);
  // After the solids, so that it is shaded only where it shows.
  if (!has_tiles) draw_sky(shading);

  glEnable(GL_BLEND);
  glDisable(GL_CULL_FACE);
  shading.use(sprite_shader_);
  draw_quads(sprite_array_, scene.sprites.size());
  glEnable(GL_CULL_FACE);

  glDepthMask(GL_FALSE);
  draw_shapes(shading, see_through_);
  draw_calls_ += models_.draw(shading, true);
  draw_calls_ += tiles_.draw(shading, true);
  shading.use(blob_shader_);
  draw_quads(blob_array_, scene.blobs.size());
  glDepthMask(GL_TRUE);
  glDisable(GL_BLEND);
}

int WorldPass::draw(const Scene& scene) {
  draw_calls_ = 0;
  prepare(scene);
  glDisable(GL_SCISSOR_TEST);
  glDisable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  glEnable(GL_CULL_FACE);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  glBindFramebuffer(GL_FRAMEBUFFER, target_.name());
  const glm::vec4 unused_quarter = to_floats(scene.sky.horizon) * 0.4F;
  glClearColor(unused_quarter.r, unused_quarter.g, unused_quarter.b, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);

  const Vec2 shrunk = Vec2(size_.width, size_.height) / Vec2(scene.window.width, scene.window.height);
  std::uint8_t view_number = 0;
  for (View view : scene.views) {
    const Rect& area = view.pixels;
    const Vec2 from = glm::round(Vec2{area.x, area.y} * shrunk);
    const Vec2 to = glm::round(Vec2{area.x + area.width, area.y + area.height} * shrunk);
    view.pixels = {from.x, from.y, to.x - from.x, to.y - from.y};
    const Lens lens(view);
    draw_view({scene, lens, ++view_number, fine_});
  }

  // Samples can be resolved only into the same format, which the window's need not be.
  if (fine_) copy_pixels(target_.name(), size_, resolved_target_.name(), size_);
  copy_pixels((fine_ ? resolved_target_ : target_).name(), size_, 0, scene.window);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  return draw_calls_;
}

}  // namespace tickhall::detail
