#include "bots/pilot.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tickhall::detail {
namespace {

/// A thumb takes about five frames from rest to the rim.
std::int8_t move_thumb(std::int8_t position, int target) {
  constexpr int step = 26;
  return static_cast<std::int8_t>(position + std::clamp(target - position, -step, step));
}

}  // namespace

const PadState& Pilot::pad_at(Instant now) {
  if (now >= next_stroke_) {
    choose_stroke();
    next_stroke_ = after(now, 0.3F, 1.5F);
  }
  if (now >= next_buttons_) choose_buttons(now);
  pad_.left_x = move_thumb(pad_.left_x, target_x_);
  pad_.left_y = move_thumb(pad_.left_y, target_y_);
  pad_.right_x = move_thumb(pad_.right_x, right_x_);
  pad_.right_y = move_thumb(pad_.right_y, right_y_);
  return pad_;
}

Instant Pilot::after(Instant now, float least_seconds, float most_seconds) {
  return now + std::chrono::duration_cast<Duration>(Seconds(random_.between(least_seconds, most_seconds)));
}

void Pilot::choose_stroke() {
  const float angle = random_.between(0, 2 * std::numbers::pi_v<float>);
  const float reach = random_.chance(0.15F) ? 0 : random_.between(80, 127);
  target_x_ = static_cast<int>(reach * std::cos(angle));
  target_y_ = static_cast<int>(reach * std::sin(angle));
  const bool rests = random_.chance(0.6F);
  right_x_ = rests ? 0 : static_cast<int>(random_.between(-127, 127));
  right_y_ = rests ? 0 : static_cast<int>(random_.between(-127, 127));
}

void Pilot::choose_buttons(Instant now) {
  if (pad_.buttons != 0 || pad_.left_trigger != 0 || pad_.right_trigger != 0) {
    pad_.buttons = pad_.left_trigger = pad_.right_trigger = 0;
    next_buttons_ = after(now, 0.4F, 2.0F);
    return;
  }
  // Back and Guide never reach a game, so their numbers stand for the triggers.
  const Button button = random_.chance(0.4F)
                            ? Button::a
                            : static_cast<Button>(random_.below(static_cast<std::uint32_t>(Button::right) + 1));
  if (button == Button::back || button == Button::guide) {
    (button == Button::back ? pad_.left_trigger : pad_.right_trigger) = 255;
  } else {
    pad_.buttons = button_bit(button);
  }
  next_buttons_ = after(now, 0.05F, 0.4F);
}

}  // namespace tickhall::detail
