#include "ui/ui_input.hpp"

namespace tickhall::detail {

int Repeater::step(bool back, bool forward, float seconds) {
  constexpr float first_delay = 0.35F;
  constexpr float interval = 0.07F;
  const int wanted = int{forward} - int{back};
  if (wanted != direction || wanted == 0) {
    *this = {.direction = wanted, .next = first_delay};
    return wanted;
  }
  held += seconds;
  if (held < next) return 0;
  next = held + interval;
  return direction;
}

UiInput UiInputReader::read(InputFrame frame, Vec2 screen, float seconds) {
  const ControlLevels pads = frame.any_pad();
  const auto held = [&](Control control, Key key = SDL_SCANCODE_UNKNOWN) {
    return pads[control] >= press_level || (key != SDL_SCANCODE_UNKNOWN && frame.keys_down[key]);
  };
  UiInput input{.screen = screen, .seconds = seconds};
  input.arrows = {
      arrows_right_.step(held(Control::left, SDL_SCANCODE_LEFT), held(Control::right, SDL_SCANCODE_RIGHT), seconds),
      arrows_down_.step(held(Control::up, SDL_SCANCODE_UP), held(Control::down, SDL_SCANCODE_DOWN), seconds)};
  input.stick = {stick_right_.step(held(Control::move_left), held(Control::move_right), seconds),
                 stick_down_.step(held(Control::move_up), held(Control::move_down), seconds)};
  input.shoulders = shoulders_.step(held(Control::left_shoulder, SDL_SCANCODE_COMMA),
                                    held(Control::right_shoulder, SDL_SCANCODE_PERIOD), seconds);
  input.held_seconds = arrows_down_.held;
  input.raw = std::move(frame);

  const bool pad_used = std::ranges::any_of(input.raw.pads, [](const PadReading& pad) { return pad.pressed.any(); });
  const bool desk_used = input.raw.keys_pressed.any() || input.raw.mouse.clicked || input.pointer_moved();
  if (pad_used || desk_used) uses_pad_ = pad_used;
  idle_seconds_ = pad_used || desk_used ? 0 : idle_seconds_ + seconds;
  return input;
}

}  // namespace tickhall::detail
