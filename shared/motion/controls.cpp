#include "motion/controls.hpp"

#include <tickhall/input.hpp>

namespace tickhall::detail::motion {

bool Controls::holds(On control, bool was_held) const {
  const float slack = was_held ? 0.1F : 0;
  // A stick that is only a little off to the side is steering.
  const auto leans = [&](Button button, float push) { return held(input, button) || push >= 0.75F - slack; };
  switch (control) {
    case On::a:
      return held(input, Button::a);
    case On::b:
      return held(input, Button::b);
    case On::x:
      return held(input, Button::x);
    case On::y:
      return held(input, Button::y);
    case On::start:
      return held(input, Button::start);
    case On::left_stick:
      return held(input, Button::left_stick);
    case On::right_stick:
      return held(input, Button::right_stick);
    case On::left_shoulder:
      return held(input, Button::left_shoulder);
    case On::right_shoulder:
      return held(input, Button::right_shoulder);
    case On::left_trigger:
      return input.left_trigger >= 0.5F - slack;
    case On::right_trigger:
      return input.right_trigger >= 0.5F - slack;
    case On::up:
      return leans(Button::up, input.left.y);
    case On::down:
      return leans(Button::down, -input.left.y);
    case On::left:
      return leans(Button::left, -input.left.x);
    case On::right:
      return leans(Button::right, input.left.x);
    case On::aiming:
      return glm::length(input.right) >= 0.5F - slack;
    default:
      return false;
  }
}

Vector Controls::heading() const {
  const double yaw = degrees_of(angles_from(aim->yaw, 0, 0).yaw);
  return {-sine(yaw), 0, -cosine(yaw)};
}

Vector Controls::aim_direction() const {
  const double pitch = degrees_of(angles_from(0, aim->pitch, 0).pitch);
  return heading() * cosine(pitch) + up * sine(pitch);
}

Vector Controls::steered(Steering steering) const {
  const Vec2 stick = direction(input);
  // Up or down with it must not slow a side view's run.
  if (steering == Steering::side) return {within(stick.x * 1.5, -1, 1), 0, 0};
  const Vector flat{stick.x, 0, -stick.y};
  return steering == Steering::aim && aim != nullptr ? axes_along(heading()) * flat : flat;
}

}  // namespace tickhall::detail::motion
