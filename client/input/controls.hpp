// The parts of a gamepad, and how their positions become the PadState that is sent to the server.
#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <tickhall/pad.hpp>

namespace tickhall::detail {

/// Each direction of a stick is a control of its own, so that any control can stand in for any other.
enum class Control : std::uint8_t {
  // SDL's buttons, in SDL's order.
  a,
  b,
  x,
  y,
  back,
  guide,
  start,
  left_stick,
  right_stick,
  left_shoulder,
  right_shoulder,
  up,
  down,
  left,
  right,
  misc,
  paddle_1,
  paddle_2,
  paddle_3,
  paddle_4,
  touchpad,
  // SDL's stick axes, in SDL's order, each as its negative and its positive half.
  move_left,
  move_right,
  move_up,
  move_down,
  aim_left,
  aim_right,
  aim_up,
  aim_down,
  left_trigger,
  right_trigger,
};

inline constexpr std::size_t button_count = static_cast<std::size_t>(Control::move_left);
inline constexpr std::size_t control_count = static_cast<std::size_t>(Control::right_trigger) + 1;

constexpr std::size_t index_of(Control control) { return static_cast<std::size_t>(control); }

// A control up to the D-pad is the Button of the same number. It is a type of its own because it has more values.
static_assert(index_of(Control::right) == static_cast<std::size_t>(Button::right));

/// Back and Guide open the client's menu. They cannot be remapped, so no setting can lock a player out of it.
constexpr bool opens_menu(Control control) { return control == Control::back || control == Control::guide; }

/// The controls that a game sees, in the order in which the settings list them.
inline constexpr std::array game_controls{Control::move_up,
                                          Control::move_down,
                                          Control::move_left,
                                          Control::move_right,
                                          Control::a,
                                          Control::b,
                                          Control::x,
                                          Control::y,
                                          Control::start,
                                          Control::left_shoulder,
                                          Control::right_shoulder,
                                          Control::left_trigger,
                                          Control::right_trigger,
                                          Control::up,
                                          Control::down,
                                          Control::left,
                                          Control::right,
                                          Control::aim_up,
                                          Control::aim_down,
                                          Control::aim_left,
                                          Control::aim_right,
                                          Control::left_stick,
                                          Control::right_stick};

/// One value for each control.
template <class T>
struct PerControl {
  std::array<T, control_count> values{};

  constexpr T& operator[](Control control) { return values[index_of(control)]; }
  constexpr const T& operator[](Control control) const { return values[index_of(control)]; }
  friend bool operator==(const PerControl&, const PerControl&) = default;
};

/// How far each control is pushed, from 0 to 1.
using ControlLevels = PerControl<float>;
using ControlSet = std::bitset<control_count>;

/// The level from which a stick or a trigger counts as a pressed button.
inline constexpr float press_level = 0.5F;

/// As SDL's mappings spell it: "a", "dpup", "-leftx".
std::string control_name(Control control);
std::optional<Control> control_named(std::string_view name);

/// For people: "A", "D-pad up", "Left stick left".
std::string_view control_label(Control control);

/// With SDL's signs: up is negative.
struct Stick {
  float x = 0;
  float y = 0;
};

/// A stick's position, at most 1 long. Inside the circle `dead_zone` it is centred; outside, its direction is kept and
/// its length grows from 0 without a jump.
Stick left_stick(const ControlLevels& levels, float dead_zone);
Stick right_stick(const ControlLevels& levels, float dead_zone);

PadState to_pad_state(const ControlLevels& levels, float dead_zone);

}  // namespace tickhall::detail
