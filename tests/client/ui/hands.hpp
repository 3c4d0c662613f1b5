// Makes the frames of input that a person at a pad, keyboard or mouse would.
#pragma once

#include "ui/ui_input.hpp"

namespace tickhall::detail {

class Hands {
 public:
  UiInput idle(float seconds = frame) { return read({}, seconds); }

  UiInput hold(Control control, float seconds = frame, bool fresh = false) {
    PadReading pad{DeviceId{1}};
    pad.levels[control] = 1;
    pad.pressed[index_of(control)] = fresh;
    return read({.pads = {pad}}, seconds);
  }

  UiInput press(Control control) {
    idle();
    return hold(control, frame, true);
  }

  UiInput press(Key key) {
    idle();
    InputFrame input{.key_strokes = {key}};
    input.keys_down[key] = input.keys_pressed[key] = true;
    return read(input, frame);
  }

  UiInput type(const std::string& text) { return read({.typed = text}, frame); }
  UiInput mouse(MouseReading reading) { return read({.mouse = reading}, frame); }

  /// `along` is the share of the area's width.
  UiInput click(const Rect& area, float along = 0.5F) {
    return mouse({.x = area.x + area.width * along, .y = area.y + area.height / 2, .clicked = true, .left_down = true});
  }

  static constexpr float frame = 1.0F / 60;
  static constexpr Vec2 screen{1280, 720};

 private:
  UiInput read(InputFrame input, float seconds) { return reader_.read(std::move(input), screen, seconds); }

  UiInputReader reader_;
};

}  // namespace tickhall::detail
