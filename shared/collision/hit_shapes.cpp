#include "collision/hit_shapes.hpp"

#include <algorithm>

namespace tickhall::detail::motion {

std::optional<Convex> Target::shape(std::size_t part) const {
  const HitShape& shape = hitboxes->shapes[part];
  const Vector squash{1, within(stature, 0, 1), 1};
  std::optional<Convex> convex = convex_of(shape.kind, Vector(shape.size) * squash);
  if (!convex) return std::nullopt;
  convex->centre = within(shape.offset, farthest) * squash;
  return convex->placed(glm::mat3_cast(glm::normalize(pose.rotation)), pose.position);
}

double Target::reach() const {
  double most = 0;
  for (const HitShape& shape : hitboxes->shapes)
    most = std::max(most, glm::length(Vector(shape.offset)) + glm::length(Vector(shape.size)) / 2);
  return most;
}

void try_target(const Convex& mover, Vector way, const Target& target, std::optional<Impact>& first) {
  if (!Sweep(mover.bounds(), way).meets(Box{target.pose.position, target.pose.position}.widened(target.reach())))
    return;
  for (std::size_t part = 0; part < target.hitboxes->shapes.size(); ++part) {
    const std::optional<Convex> shape = target.shape(part);
    if (!shape) continue;
    const Gap gap = gap_between(mover, *shape);
    const std::optional<Approach> met =
        gap.metres <= 0 ? Approach{0, {0, gap.normal, mover.centre}} : approach(mover, way, *shape);
    if (met && (!first || met->share < first->share))
      first = {target.entity, static_cast<std::uint8_t>(part), met->share, met->gap.point, met->gap.normal};
  }
}

}  // namespace tickhall::detail::motion
