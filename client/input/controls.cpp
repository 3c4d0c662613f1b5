#include "input/controls.hpp"

#include <algorithm>
#include <cmath>

#include "base/pad_names.hpp"
#include "base/text.hpp"

namespace tickhall::detail {
namespace {

static_assert(button_count == button_names.size());

constexpr std::array<std::string_view, control_count> control_labels{"A",
                                                                     "B",
                                                                     "X",
                                                                     "Y",
                                                                     "Back",
                                                                     "Guide",
                                                                     "Start",
                                                                     "Left stick click",
                                                                     "Right stick click",
                                                                     "Left shoulder",
                                                                     "Right shoulder",
                                                                     "D-pad up",
                                                                     "D-pad down",
                                                                     "D-pad left",
                                                                     "D-pad right",
                                                                     "Share",
                                                                     "Paddle 1",
                                                                     "Paddle 2",
                                                                     "Paddle 3",
                                                                     "Paddle 4",
                                                                     "Touchpad",
                                                                     "Left stick left",
                                                                     "Left stick right",
                                                                     "Left stick up",
                                                                     "Left stick down",
                                                                     "Right stick left",
                                                                     "Right stick right",
                                                                     "Right stick up",
                                                                     "Right stick down",
                                                                     "Left trigger",
                                                                     "Right trigger"};

Stick outside_dead_zone(float x, float y, float dead_zone) {
  const float length = std::hypot(x, y);
  if (length <= dead_zone) return {};
  const float scale = (std::min(length, 1.0F) - dead_zone) / (1 - dead_zone) / length;
  return {x * scale, y * scale};
}

std::int8_t stick_byte(float value) { return static_cast<std::int8_t>(std::lround(value * 127)); }

std::uint8_t trigger_byte(float level) {
  // Worn triggers do not return all the way.
  constexpr float slack = 0.05F;
  return level < slack ? 0 : static_cast<std::uint8_t>(std::lround(level * 255));
}

}  // namespace

std::string control_name(Control control) {
  if (index_of(control) < button_count) return std::string(button_names[index_of(control)]);
  if (control >= Control::left_trigger)
    return std::string(axis_names[stick_axis_count + index_of(control) - index_of(Control::left_trigger)]);
  const std::size_t half = index_of(control) - button_count;
  return std::string(half % 2 == 0 ? "-" : "+").append(axis_names[half / 2]);
}

std::string_view control_label(Control control) { return control_labels[index_of(control)]; }

std::optional<Control> control_named(std::string_view name) {
  for (std::size_t index = 0; index < control_count; ++index) {
    if (equal_ignoring_case(name, control_name(static_cast<Control>(index)))) return static_cast<Control>(index);
  }
  return std::nullopt;
}

Stick left_stick(const ControlLevels& levels, float dead_zone) {
  return outside_dead_zone(levels[Control::move_right] - levels[Control::move_left],
                           levels[Control::move_down] - levels[Control::move_up], dead_zone);
}

Stick right_stick(const ControlLevels& levels, float dead_zone) {
  return outside_dead_zone(levels[Control::aim_right] - levels[Control::aim_left],
                           levels[Control::aim_down] - levels[Control::aim_up], dead_zone);
}

PadState to_pad_state(const ControlLevels& levels, float dead_zone) {
  const Stick left = left_stick(levels, dead_zone);
  const Stick right = right_stick(levels, dead_zone);
  PadState pad{.left_x = stick_byte(left.x),
               .left_y = stick_byte(left.y),
               .right_x = stick_byte(right.x),
               .right_y = stick_byte(right.y),
               .left_trigger = trigger_byte(levels[Control::left_trigger]),
               .right_trigger = trigger_byte(levels[Control::right_trigger])};
  for (std::size_t index = 0; index <= index_of(Control::right); ++index) {
    if (levels.values[index] >= press_level) pad.buttons |= button_bit(static_cast<Button>(index));
  }
  return pad;
}

}  // namespace tickhall::detail
