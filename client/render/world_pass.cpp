#include "render/world_pass.hpp"

#include <algorithm>
#include <cstddef>
#include <string>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "render/colours.hpp"
#include "render/shaders.hpp"

namespace tickhall::detail {
namespace {

enum TextureUnit : std::uint8_t { sheet_unit, sun_unit, drop_unit };

Vec3 linear_light(Colour colour) { return Vec3(to_floats(colour) * to_floats(colour)); }

Vec3 way_to_sun(const Sky& sky) { return glm::length(sky.sun) > 1e-3F ? glm::normalize(sky.sun) : Vec3{0, 1, 0}; }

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

void copy_pixels(GLuint from, GLuint to, PixelSize size) {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
  glBlitFramebuffer(0, 0, size.width, size.height, 0, 0, size.width, size.height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

}  // namespace

Result<std::unique_ptr<WorldPass>> WorldPass::create(bool fine) {
  std::unique_ptr<WorldPass> pass(new WorldPass(fine));
  if (const Status built = pass->build_programs(); !built) return built.error();
  return pass;
}

WorldPass::WorldPass(bool fine) : fine_(fine), map_side_(fine ? 2048 : 1024) {
  shapes_.set_detail(fine ? 32 : 16);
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
  glDrawBuffer(GL_NONE);
  glReadBuffer(GL_NONE);

  define_texture(drop_map_, {map_side_ / 2, map_side_ / 2}, GL_RG32F, GL_RG);
  glBindFramebuffer(GL_FRAMEBUFFER, drop_target_.name());
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, drop_map_.name(), 0);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

Status WorldPass::build_programs() {
  const std::string common = std::string(fine_ ? "#define SOFT_SHADOWS\n" : "").append(glsl::common);
  for (const Status& status : {sky_program_.build(common, glsl::sky_vertex, glsl::sky_fragment),
                               shape_program_.build(common, glsl::shape_vertex, glsl::shape_fragment),
                               depth_program_.build(common, glsl::shape_vertex, glsl::depth_fragment),
                               sprite_program_.build(common, glsl::sprite_vertex, glsl::sprite_fragment),
                               blob_program_.build(common, glsl::blob_vertex, glsl::blob_fragment),
                               drop_program_.build(common, glsl::drop_vertex, glsl::drop_fragment)}) {
    if (!status) return status;
  }
  return {};
}

void WorldPass::resize(PixelSize window) {
  size_ = window;
  const int samples = fine_ ? 4 : 0;  // Every OpenGL 3.3 driver has 4.
  glBindFramebuffer(GL_FRAMEBUFFER, target_.name());
  attach_storage(colour_, GL_COLOR_ATTACHMENT0, GL_RGBA8, samples, window);
  attach_storage(depth_, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, samples, window);
  if (!fine_) return;
  glBindFramebuffer(GL_FRAMEBUFFER, resolved_target_.name());
  attach_storage(resolved_colour_, GL_COLOR_ATTACHMENT0, GL_RGBA8, 0, window);
}

void WorldPass::prepare(const Scene& scene) {
  if (scene.window != size_) resize(scene.window);
  if (scene.sheet != sheet_) {
    sheet_ = scene.sheet;
    const Picture picture = sheet_->paint();
    define_texture(sheet_texture_, picture.size, GL_RGBA8, GL_RGBA, picture.rgba.data());
  }
  upload<SpriteInstance>(sprite_buffer_, scene.sprites);
  upload<Blob>(blob_buffer_, scene.blobs);
  upload<Blob>(drop_buffer_, scene.drop_shadows);
  bind_texture(sheet_unit, sheet_texture_.name());
  bind_texture(sun_unit, sun_map_.name());
  bind_texture(drop_unit, drop_map_.name());
}

void WorldPass::use(const GlProgram& program, const Scene& scene, const Lens& lens) const {
  const Sky& sky = scene.sky;
  program.use();
  program.set("to_clip", lens.to_clip);
  program.set("eye", lens.view.eye.position);
  program.set("right", lens.right);
  program.set("up", lens.up);
  program.set("forward", lens.forward);
  program.set("perspective", lens.perspective ? 1 : 0);
  program.set("sky_top", Vec3(to_floats(sky.top)));
  program.set("sky_horizon", Vec3(to_floats(sky.horizon)));
  program.set("fog", Vec2{sky.fog_start, sky.fog_end > 0 ? 1 / std::max(sky.fog_end - sky.fog_start, 0.01F) : 0});
}

void WorldPass::draw_quads(const GlObject& array, std::size_t count) {
  if (count == 0) return;
  glBindVertexArray(array.name());
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(count));
  ++draw_calls_;
}

void WorldPass::cast_sun_shadows(const Scene& scene, const Lens& lens, Shadows& shadows) {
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
  use(depth_program_, scene, lens);
  depth_program_.set("to_clip", shadows.to_map);
  draw_calls_ += shapes_.draw(depth_program_, solid_);
  glDisable(GL_POLYGON_OFFSET_FILL);
}

/// Draws them from above into a map of darkness and height, so that they lie on any surface and end at its edges.
void WorldPass::cast_drop_shadows(const Scene& scene, const Lens& lens, Shadows& shadows) {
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
  use(drop_program_, scene, lens);
  drop_program_.set("drop_area", shadows.drop_area);
  drop_program_.set("margin", 1.5F * texel);
  draw_quads(drop_array_, scene.drop_shadows.size());
  glBlendEquation(GL_FUNC_ADD);
  glDisable(GL_BLEND);
}

void WorldPass::sort_visible(const Scene& scene, const Lens& lens) {
  const Frustum frustum(lens.to_clip);
  const Vec3 eye = lens.view.eye.position;
  const auto depth = [&](const ShapeInstance& shape) { return glm::dot(shape.position - eye, lens.forward); };
  for (std::size_t kind = 0; kind < shape_kinds; ++kind) {
    solid_[kind].clear();
    see_through_[kind].clear();
    for (const ShapeInstance& shape : scene.shapes[kind]) {
      const float radius = bounding_radius(shape);
      const bool fogged = scene.sky.fog_end > 0 && glm::distance(shape.position, eye) - radius > scene.sky.fog_end;
      if (shape.colour.a == 0 || fogged || !frustum.touches(shape.position - eye, radius)) continue;
      (shape.colour.a == 255 ? solid_ : see_through_)[kind].push_back(shape);
    }
    std::ranges::sort(see_through_[kind], std::greater{}, depth);
  }
}

void WorldPass::use_for_shapes(const Scene& scene, const Lens& lens, const Shadows& shadows) const {
  use(shape_program_, scene, lens);
  shape_program_.set("sun", way_to_sun(scene.sky));
  shape_program_.set("sunlight", linear_light(scene.sky.sunlight));
  shape_program_.set("ambient", linear_light(scene.sky.ambient));
  shape_program_.set("sun_shadows", shadows.from_sun ? 1 : 0);
  shape_program_.set("to_shadow", shadows.to_map);
  shape_program_.set("shadow_texel", shadows.texel);
  shape_program_.set("shadow_map", sun_unit);
  shape_program_.set("drop_shadows", scene.drop_shadows.empty() ? 0 : 1);
  shape_program_.set("drop_area", shadows.drop_area);
  shape_program_.set("drop_map", drop_unit);
}

void WorldPass::draw_sky(const Scene& scene, const Lens& lens) {
  const float height = lens.view.pixels.height;
  use(sky_program_, scene, lens);
  sky_program_.set("half_span", lens.half_span);
  sky_program_.set("stars", scene.sky.stars ? 1 : 0);
  sky_program_.set("pixel", Vec2{2 * lens.half_span.y / height, height});
  draw_quads(sky_array_, 1);
}

void WorldPass::draw_view(const Scene& scene, const Lens& lens) {
  Shadows shadows;
  cast_sun_shadows(scene, lens, shadows);
  cast_drop_shadows(scene, lens, shadows);
  sort_visible(scene, lens);

  const Rect& area = lens.view.pixels;
  glBindFramebuffer(GL_FRAMEBUFFER, target_.name());
  glViewport(static_cast<int>(area.x), size_.height - static_cast<int>(area.y + area.height),
             static_cast<int>(area.width), static_cast<int>(area.height));
  use_for_shapes(scene, lens, shadows);
  draw_calls_ += shapes_.draw(shape_program_, solid_);
  // After the solids, so that it is shaded only where it shows.
  draw_sky(scene, lens);

  glEnable(GL_BLEND);
  glDisable(GL_CULL_FACE);
  use(sprite_program_, scene, lens);
  draw_quads(sprite_array_, scene.sprites.size());
  glEnable(GL_CULL_FACE);

  glDepthMask(GL_FALSE);
  shape_program_.use();
  draw_calls_ += shapes_.draw(shape_program_, see_through_);
  use(blob_program_, scene, lens);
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

  for (const View& view : scene.views) draw_view(scene, Lens(view));

  // Samples can be resolved only into the same format, which the window's need not be.
  if (fine_) copy_pixels(target_.name(), resolved_target_.name(), size_);
  copy_pixels((fine_ ? resolved_target_ : target_).name(), 0, size_);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  return draw_calls_;
}

}  // namespace tickhall::detail
