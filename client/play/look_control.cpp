#include "play/look_control.hpp"

#include <cmath>
#include <utility>

namespace tickhall::detail {

Vec2 turn_by_mouse(const MouseReading& mouse, const ClientSettings& settings) {
  constexpr float degrees_a_count = 0.1F;
  return Vec2{-mouse.look_x, settings.invert_mouse ? mouse.look_y : -mouse.look_y} * degrees_a_count *
         static_cast<float>(settings.mouse_sensitivity) / 100.0F;
}

Vec2 turn_by_stick(Stick stick, float seconds, const ClientSettings& settings) {
  constexpr Vec2 degrees_a_second{220, 140};
  // The speed goes with the square of the push, which leaves room for small corrections.
  const Vec2 push = Vec2{-stick.x, settings.invert_stick ? stick.y : -stick.y} * std::hypot(stick.x, stick.y);
  return push * degrees_a_second * seconds * static_cast<float>(settings.stick_sensitivity) / 100.0F;
}

void LookControl::update(Entity avatar, const std::optional<Aim>& told, Vec2 turn) {
  const bool ours = std::exchange(avatar_, avatar) == avatar && aim_ && told && aim_->count == told->count;
  const Aim from = ours ? *aim_ : told.value_or(Aim{});
  aim_ = told;
  if (!aim_) return;
  // A fast turn must stop at a limit, and not come round to it from the other side.
  const float aside = std::remainder(from.yaw - aim_->yaw_centre, 360.0F) + turn.x;
  const bool limited = aim_->yaw_reach < 180 && std::abs(aside) > aim_->yaw_reach;
  turn_within_limits(*aim_, limited ? aim_->yaw_centre + std::copysign(aim_->yaw_reach, aside) : from.yaw + turn.x,
                     from.pitch + turn.y);
}

}  // namespace tickhall::detail
