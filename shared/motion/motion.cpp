#include <algorithm>
#include <cmath>
#include <utility>

#include <tickhall/input.hpp>
#include <tickhall/motion.hpp>

namespace tickhall {

Vec3 steer(const Motion& motion, const Input& input, Vec3 velocity) {
  const Vec2 stick = direction(input);
  const Vec3 target = motion.drift + motion.across * stick.x + motion.along * stick.y;
  return velocity * (1.0F - motion.response) + target * motion.response;
}

bool slide(Vec3& position, Vec3& velocity, float radius, const Position& centre, const Solid& box) {
  const Vec3 half = glm::abs(box.size) * 0.5F;
  const Vec3 offset = position - centre.vec();
  const Vec3 outside = offset - glm::clamp(offset, -half, half);
  const float distance = glm::length(outside);
  if (!(distance <= radius)) return false;

  int axis = 0;
  float depth = 0;
  if (distance > 0) {
    // An edge may be a seam between two boxes, so it pushes as its nearer face does, and never slantwise.
    Vec3 gap = glm::abs(outside);
    axis = gap.y >= gap.x ? 1 : 0;
    if (gap.z > gap[axis]) axis = 2;
    const float along = std::exchange(gap[axis], 0.0F);
    depth = std::sqrt(std::max(radius * radius - glm::dot(gap, gap), 0.0F)) - along;
  } else {
    // The ball's centre is inside, and leaves by the nearest face. Depth (z) comes last, for the sake of flat games.
    const Vec3 to_face = half - glm::abs(offset);
    const bool flat = offset.z == 0 && velocity.z == 0;
    axis = to_face.y <= to_face.x ? 1 : 0;
    if (!flat && to_face.z < to_face[axis]) axis = 2;
    depth = radius + to_face[axis];
  }
  Vec3 normal(0);
  normal[axis] = offset[axis] < 0 ? -1 : 1;
  position += normal * depth;
  velocity -= normal * glm::min(glm::dot(velocity, normal), 0.0F);
  return true;
}

}  // namespace tickhall
