// Reading an avatar's Input.
#pragma once

#include <tickhall/components.hpp>
#include <tickhall/pad.hpp>

namespace tickhall {

constexpr bool held(const Input& input, Button button) { return (input.buttons & button_bit(button)) != 0; }

/// True for the one tick in which it went down.
constexpr bool pressed(const Input& input, Button button) {
  return (input.buttons & ~input.previous_buttons & button_bit(button)) != 0;
}

constexpr bool released(const Input& input, Button button) {
  return (~input.buttons & input.previous_buttons & button_bit(button)) != 0;
}

/// For a system that plays an avatar itself. What it sets stays until it sets something else.
constexpr void set_button(Input& input, Button button, bool down) {
  input.buttons = down ? input.buttons | button_bit(button) : input.buttons & ~button_bit(button);
}

/// The left stick and the D-pad together: x to the right, y up, of length at most 1.
Vec2 direction(const Input& input);

namespace detail {

/// The Input for a tick in which the pad says `pad`, after one with `previous_buttons`.
Input input_from(const PadState& pad, std::uint16_t previous_buttons = 0);

}  // namespace detail
}  // namespace tickhall
