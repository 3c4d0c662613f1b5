#include "game/aiming.hpp"

#include <tickhall/character_data.hpp>

namespace tickhall::detail {
namespace {

template <class T>
void write_if_different(World& world, Entity entity, const T& value) {
  if (const T* old = world.get<T>(entity); old != nullptr && *old != value) *world.edit<T>(entity) = value;
}

Sight sight_from(const Glance& glance) {
  const auto moment = [&](int units) { return glance.tick + static_cast<double>(units) / Glance::units_per_tick; };
  const auto tick = [&](int units) { return Tick{glance.tick} + units / Glance::units_per_tick; };
  return {moment(glance.moment),
          moment(glance.own_moment),
          {glance.target},
          tick(glance.target_from),
          tick(glance.target_to),
          moment(glance.target_moment),
          static_cast<float>(glance.refused) / Glance::units_per_tick};
}

}  // namespace

void apply_aim(World& world, Entity avatar, const SeatInput& input) {
  const PadState& pad = input.pad;
  if (const Aim* before = world.get<Aim>(avatar)) {
    const Aim aim = aim_after(*before, pad);
    write_if_different(world, avatar, aim);
    if (aim.turns_body) write_if_different(world, avatar, Rotation{heading(aim)});
  }
  if (world.has<Pointer>(avatar)) {
    Pointer pointer = pointer_from(pad);
    if (!world.alive(pointer.target)) pointer.target = {};
    write_if_different(world, avatar, pointer);
  }
  if (input.glance) write_if_different(world, avatar, sight_from(*input.glance));
}

}  // namespace tickhall::detail
