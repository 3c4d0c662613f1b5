#include "render/lens.hpp"

#include <algorithm>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace tickhall::detail {
namespace {

constexpr float nearest_metres = 0.2F;
constexpr float farthest_metres = 2000;

Vec3 unit_or(Vec3 vector, Vec3 otherwise) {
  const float length = glm::length(vector);
  return length > 1e-4F ? vector / length : otherwise;
}

}  // namespace

Lens::Lens(const View& shown) : view(shown), perspective(shown.eye.projection == Projection::perspective) {
  const Eye& eye = view.eye;
  forward = unit_or(eye.focus - eye.position, {0, 0, -1});
  // Looking straight down, -z is up the screen.
  right = unit_or(glm::cross(forward, Vec3{0, 1, 0}), {1, 0, 0});
  up = glm::cross(right, forward);

  const float aspect = std::max(view.pixels.width, 1.0F) / std::max(view.pixels.height, 1.0F);
  // A narrow view sees more upwards, rather than less across.
  const Vec2 wanted = perspective ? Vec2(std::tan(glm::radians(std::clamp(eye.field_of_view, 1.0F, 160.0F)) / 2))
                                  : glm::max(eye.extent / 2.0F, 0.01F);
  half_span = std::max(wanted.y, wanted.x / aspect) * Vec2{aspect, 1};

  const Vec2 half = half_span * (perspective ? nearest_metres : 1);
  const glm::mat4 projection = perspective
                                   ? glm::frustum(-half.x, half.x, -half.y, half.y, nearest_metres, farthest_metres)
                                   : glm::ortho(-half.x, half.x, -half.y, half.y, 0.0F, farthest_metres);
  to_clip = projection * glm::lookAt(Vec3{0}, forward, up);
}

std::optional<Vec2> Lens::project(Vec3 point) const {
  const glm::vec4 clip = to_clip * glm::vec4(point - view.eye.position, 1);
  if (!(clip.z >= -clip.w && clip.w > 0)) return {};
  const Rect& area = view.pixels;
  return Vec2{area.x + (1 + clip.x / clip.w) * area.width / 2, area.y + (1 - clip.y / clip.w) * area.height / 2};
}

SightLine Lens::ray_through(Vec2 pixel) const {
  const Rect& area = view.pixels;
  const Vec3 aside = right * half_span.x * (2 * (pixel.x - area.x) / area.width - 1) +
                     up * half_span.y * (1 - 2 * (pixel.y - area.y) / area.height);
  if (perspective) return {view.eye.position, glm::normalize(forward + aside)};
  return {view.eye.position + aside, forward};
}

Frustum::Frustum(const glm::mat4& to_clip) {
  const glm::mat4 rows = glm::transpose(to_clip);
  for (int i = 0; i < 6; ++i) {
    const glm::vec4 plane = i % 2 == 0 ? rows[3] + rows[i / 2] : rows[3] - rows[i / 2];
    planes_[i] = plane / glm::length(Vec3(plane));
  }
}

bool Frustum::touches(Vec3 centre, float radius) const {
  return std::ranges::all_of(planes_,
                             [&](glm::vec4 plane) { return glm::dot(Vec3(plane), centre) + plane.w > -radius; });
}

}  // namespace tickhall::detail
