#include <tickhall/input.hpp>

namespace tickhall {
namespace {

Vec2 at_most_unit(Vec2 stick) {
  const float length = glm::length(stick);
  return length > 1 ? stick / length : stick;
}

}  // namespace

Vec2 direction(const Input& input) {
  const auto axis = [&](Button less, Button more) {
    return static_cast<float>(int{held(input, more)} - int{held(input, less)});
  };
  return at_most_unit(input.left + Vec2(axis(Button::left, Button::right), axis(Button::down, Button::up)));
}

Input detail::input_from(const PadState& pad, std::uint16_t previous_buttons) {
  const auto stick = [](int x, int y) { return at_most_unit(Vec2(x, -y) / 127.0F); };
  return {.buttons = pad.buttons,
          .previous_buttons = previous_buttons,
          .left = stick(pad.left_x, pad.left_y),
          .right = stick(pad.right_x, pad.right_y),
          .left_trigger = static_cast<float>(pad.left_trigger) / 255,
          .right_trigger = static_cast<float>(pad.right_trigger) / 255};
}

}  // namespace tickhall
