// The mathematics of one view: from the world to its pixels, and back.
#pragma once

#include <array>
#include <optional>

#include <glm/mat4x4.hpp>

#include "render/geometry.hpp"

namespace tickhall::detail {

struct SightLine {
  Vec3 origin;
  Vec3 direction;
};

struct Lens {
  explicit Lens(const View& shown);

  /// The pixel of the window, unless the point is behind the camera.
  std::optional<Vec2> project(Vec3 point) const;
  SightLine ray_through(Vec2 pixel) const;

  View view;
  bool perspective = true;
  Vec3 right;
  Vec3 up;
  Vec3 forward;
  /// Half of what fits across and up: in metres, or in perspective as tangents.
  Vec2 half_span;
  /// From the world, less the camera's position, to clip space. Large coordinates then lose no more precision.
  glm::mat4 to_clip;
};

/// What a matrix like Lens::to_clip takes in.
class Frustum {
 public:
  explicit Frustum(const glm::mat4& to_clip);
  bool touches(Vec3 centre, float radius) const;

 private:
  std::array<glm::vec4, 6> planes_;
};

}  // namespace tickhall::detail
