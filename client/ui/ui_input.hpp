// A frame's input as the client's own screens read it: never remapped, with held directions repeating.
#pragma once

#include "input/input_frame.hpp"
#include "render/geometry.hpp"

namespace tickhall::detail {

/// Each is -1, 0 or 1.
struct GridSteps {
  int right = 0;
  int down = 0;
};

struct UiInput {
  InputFrame raw;  ///< With the mouse in points.
  Vec2 screen{1280, 720};
  float seconds = 0;  ///< Since the last frame.
  GridSteps arrows;   ///< The d-pad and the arrow keys.
  GridSteps stick;    ///< The left stick.
  int shoulders = 0;  ///< The shoulder buttons, and the comma and full stop keys.
  /// How long up or down has been held, for speeding through long lists.
  float held_seconds = 0;

  Vec2 pointer() const { return {raw.mouse.x, raw.mouse.y}; }
  bool pointer_moved() const { return raw.mouse.moved || raw.mouse.moved_x != 0 || raw.mouse.moved_y != 0; }
  bool clicked(const Rect& area) const { return raw.mouse.clicked && area.contains(pointer()); }
  bool key(Key code) const { return raw.keys_pressed[code]; }

  GridSteps steps() const { return arrows.right != 0 || arrows.down != 0 ? arrows : stick; }
  bool enter() const { return key(SDL_SCANCODE_RETURN) || key(SDL_SCANCODE_KP_ENTER); }
  bool accept() const { return raw.pressed(Control::a) || enter() || key(SDL_SCANCODE_SPACE); }
  bool menu() const { return raw.pressed(Control::back) || raw.pressed(Control::guide) || key(SDL_SCANCODE_ESCAPE); }
  bool cancel() const { return raw.pressed(Control::b) || menu(); }
};

/// Turns a pair of opposite buttons into steps of -1 or 1, which repeat while one is held.
struct Repeater {
  int direction = 0;
  float held = 0;
  float next = 0;

  int step(bool back, bool forward, float seconds);
};

class UiInputReader {
 public:
  UiInput read(InputFrame frame, Vec2 screen, float seconds);

  /// Whether a pad was touched more recently than the keyboard or the mouse. Hints name its buttons then.
  bool uses_pad() const { return uses_pad_; }
  float idle_seconds() const { return idle_seconds_; }

 private:
  Repeater arrows_right_, arrows_down_, stick_right_, stick_down_, shoulders_;
  bool uses_pad_ = false;
  float idle_seconds_ = 0;
};

}  // namespace tickhall::detail
