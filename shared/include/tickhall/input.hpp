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

/// The left stick or the D-pad as four buttons, for menus and grids. A diagonal holds two.
enum class Lean : std::uint8_t { up, down, left, right };

/// The stick holds a lean from 60% of the way until it is back under 40%, so a trembling thumb presses only once.
bool held(const Input& input, Lean lean);
bool pressed(const Input& input, Lean lean);
bool released(const Input& input, Lean lean);

namespace detail {

/// The Input for a tick in which the pad says `pad`, with the previous buttons and leans of `remembered`.
Input input_from(const PadState& pad, const Input& remembered = {});

/// Makes what is held now count as held already, so that nothing is `pressed` or `released`.
void remember_held(Input& input);

}  // namespace detail
}  // namespace tickhall
