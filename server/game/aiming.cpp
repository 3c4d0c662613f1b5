#include "game/aiming.hpp"

#include <tickhall/aim.hpp>
#include <tickhall/components.hpp>

namespace tickhall::detail {
namespace {

template <class T>
void write_if_different(World& world, Entity entity, const T& value) {
  if (const T* old = world.get<T>(entity); old != nullptr && *old != value) *world.edit<T>(entity) = value;
}

Pointer pointer_from(const World& world, const PadState::Ray& ray) {
  const auto vector = [](const std::array<float, 3>& parts) { return Vec3{parts[0], parts[1], parts[2]}; };
  const Entity target{ray.target};
  return {true, vector(ray.origin), glm::normalize(vector(ray.direction)), world.alive(target) ? target : Entity{}};
}

}  // namespace

void apply_aim(World& world, Entity avatar, const PadState& pad) {
  if (const Aim* before = world.get<Aim>(avatar)) {
    Aim aim = *before;
    const bool current = pad.aim && pad.aim->count == aim.count;
    turn_within_limits(aim, current ? degrees_of(pad.aim->yaw) : aim.yaw,
                       current ? degrees_of(pad.aim->pitch) : aim.pitch);
    write_if_different(world, avatar, aim);
    if (aim.turns_body) write_if_different(world, avatar, Rotation{heading(aim)});
  }
  if (world.has<Pointer>(avatar))
    write_if_different(world, avatar, pad.pointer ? pointer_from(world, *pad.pointer) : Pointer{});
}

}  // namespace tickhall::detail
