// Everything that the player did during one frame. Plain data, so menus and seats are tested without devices.
#pragma once

#include <algorithm>
#include <bitset>
#include <cstdint>
#include <string>
#include <vector>

#include <SDL_scancode.h>

#include "input/controls.hpp"

namespace tickhall::detail {

/// A place on the keyboard, whatever letter the layout prints on it.
using Key = SDL_Scancode;
using KeySet = std::bitset<SDL_NUM_SCANCODES>;

/// The mouse's buttons and its wheel count as keys, under numbers that SDL leaves unused.
enum class MouseKey : std::uint8_t { left, middle, right, fourth, fifth, wheel_up, wheel_down };
inline constexpr int first_mouse_key = 500;
constexpr Key key_of(MouseKey key) { return static_cast<Key>(first_mouse_key + static_cast<int>(key)); }

/// Pads count from 1. A pad that is unplugged and plugged in again has the same id as before.
enum class DeviceId : std::uint32_t { keyboard = 0, awaited = 0xFFFFFFFF };

/// A plugged-in pad, before any remapping.
struct PadReading {
  DeviceId id{};
  ControlLevels levels;
  ControlSet pressed;  ///< What went down in this frame.
};

/// In the window's own units, from its top left corner.
struct MouseReading {
  float x = 0;
  float y = 0;
  float moved_x = 0;
  float moved_y = 0;
  float wheel = 0;  ///< Notches away from the user.
  bool moved = false;
  bool clicked = false;
  bool left_down = false;
  bool right_down = false;
  bool finger = false;  ///< It is a finger that last worked it.
  /// The mouse's own counts, or a finger's travel in the same terms. Unlike the rest they are never scaled.
  float look_x = 0;
  float look_y = 0;
};

struct InputFrame {
  std::vector<PadReading> pads;
  KeySet keys_down;
  KeySet keys_pressed;           ///< What went down in this frame.
  std::vector<Key> key_strokes;  ///< In order, with the system's auto-repeat: for menus and typing.
  std::string typed;             ///< UTF-8, including what was pasted.
  MouseReading mouse;
  bool quit = false;  ///< The window was closed, or the process was asked to end.

  bool pressed(Control control) const {
    return std::ranges::any_of(pads, [&](const PadReading& pad) { return pad.pressed[index_of(control)]; });
  }
  bool struck(Key key) const { return std::ranges::find(key_strokes, key) != key_strokes.end(); }

  /// All pads as one, for screens that any of them may work.
  ControlLevels any_pad() const {
    ControlLevels levels;
    for (const PadReading& pad : pads) {
      std::ranges::transform(levels.values, pad.levels.values, levels.values.begin(), std::ranges::max);
    }
    return levels;
  }
};

}  // namespace tickhall::detail
