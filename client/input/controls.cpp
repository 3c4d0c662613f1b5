#include "input/controls.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace tickhall::detail {
namespace {

struct ControlText {
  std::string_view name;
  std::string_view label;
};

constexpr std::array<ControlText, control_count> control_texts{{
    {"a", "A"},
    {"b", "B"},
    {"x", "X"},
    {"y", "Y"},
    {"back", "Back"},
    {"guide", "Guide"},
    {"start", "Start"},
    {"leftstick", "Left stick click"},
    {"rightstick", "Right stick click"},
    {"leftshoulder", "Left shoulder"},
    {"rightshoulder", "Right shoulder"},
    {"dpup", "D-pad up"},
    {"dpdown", "D-pad down"},
    {"dpleft", "D-pad left"},
    {"dpright", "D-pad right"},
    {"misc1", "Share"},
    {"paddle1", "Paddle 1"},
    {"paddle2", "Paddle 2"},
    {"paddle3", "Paddle 3"},
    {"paddle4", "Paddle 4"},
    {"touchpad", "Touchpad"},
    {"-leftx", "Left stick left"},
    {"+leftx", "Left stick right"},
    {"-lefty", "Left stick up"},
    {"+lefty", "Left stick down"},
    {"-rightx", "Right stick left"},
    {"+rightx", "Right stick right"},
    {"-righty", "Right stick up"},
    {"+righty", "Right stick down"},
    {"lefttrigger", "Left trigger"},
    {"righttrigger", "Right trigger"},
}};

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

std::string_view control_name(Control control) { return control_texts[index_of(control)].name; }
std::string_view control_label(Control control) { return control_texts[index_of(control)].label; }

std::optional<Control> control_named(std::string_view name) {
  for (std::size_t index = 0; index < control_count; ++index) {
    if (equal_ignoring_case(name, control_texts[index].name)) return static_cast<Control>(index);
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
  static_assert(index_of(Control::right) == static_cast<std::size_t>(Button::right));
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
