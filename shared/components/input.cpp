#include <tickhall/input.hpp>

namespace tickhall {
namespace {

Vec2 at_most_unit(Vec2 stick) {
  const float length = glm::length(stick);
  return length > 1 ? stick / length : stick;
}

std::uint8_t lean_bit(Lean lean) { return static_cast<std::uint8_t>(1U << static_cast<int>(lean)); }

bool was_held(const Input& input, Lean lean) { return (input.previous_leans & lean_bit(lean)) != 0; }

}  // namespace

bool held(const Input& input, Lean lean) {
  const float threshold = was_held(input, lean) ? 0.4F : 0.6F;
  switch (lean) {
    case Lean::up:
      return held(input, Button::up) || input.left.y >= threshold;
    case Lean::down:
      return held(input, Button::down) || -input.left.y >= threshold;
    case Lean::left:
      return held(input, Button::left) || -input.left.x >= threshold;
    case Lean::right:
      return held(input, Button::right) || input.left.x >= threshold;
  }
  return false;
}

bool pressed(const Input& input, Lean lean) { return held(input, lean) && !was_held(input, lean); }
bool released(const Input& input, Lean lean) { return !held(input, lean) && was_held(input, lean); }

void detail::remember_held(Input& input) {
  std::uint8_t leans = 0;
  for (const Lean lean : {Lean::up, Lean::down, Lean::left, Lean::right}) {
    if (held(input, lean)) leans |= lean_bit(lean);
  }
  input.previous_leans = leans;
  input.previous_buttons = input.buttons;
}

Vec2 direction(const Input& input) {
  const auto axis = [&](Button less, Button more) {
    return static_cast<float>(int{held(input, more)} - int{held(input, less)});
  };
  return at_most_unit(input.left + Vec2(axis(Button::left, Button::right), axis(Button::down, Button::up)));
}

Input detail::input_from(const PadState& pad, const Input& remembered) {
  const auto stick = [](int x, int y) { return at_most_unit(Vec2(x, -y) / 127.0F); };
  return {.buttons = pad.buttons,
          .previous_buttons = remembered.previous_buttons,
          .left = stick(pad.left_x, pad.left_y),
          .right = stick(pad.right_x, pad.right_y),
          .left_trigger = static_cast<float>(pad.left_trigger) / 255,
          .right_trigger = static_cast<float>(pad.right_trigger) / 255,
          .previous_leans = remembered.previous_leans};
}

}  // namespace tickhall
