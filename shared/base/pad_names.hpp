// SDL's names for the parts of a gamepad, which pad scripts, settings files and `replay why` all use.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace tickhall::detail {

/// In SDL's order. A Button is an index here; games never see those after the D-pad.
inline constexpr auto button_names = std::to_array<std::string_view>({"a",
                                                                      "b",
                                                                      "x",
                                                                      "y",
                                                                      "back",
                                                                      "guide",
                                                                      "start",
                                                                      "leftstick",
                                                                      "rightstick",
                                                                      "leftshoulder",
                                                                      "rightshoulder",
                                                                      "dpup",
                                                                      "dpdown",
                                                                      "dpleft",
                                                                      "dpright",
                                                                      "misc1",
                                                                      "paddle1",
                                                                      "paddle2",
                                                                      "paddle3",
                                                                      "paddle4",
                                                                      "touchpad"});

/// In SDL's order: the sticks' axes, then the triggers.
inline constexpr auto axis_names =
    std::to_array<std::string_view>({"leftx", "lefty", "rightx", "righty", "lefttrigger", "righttrigger"});
inline constexpr int stick_axis_count = 4;

inline constexpr auto mouse_key_names = std::to_array<std::string_view>(
    {"Mouse Left", "Mouse Middle", "Mouse Right", "Mouse 4", "Mouse 5", "Wheel Up", "Wheel Down"});

/// The keys that a game may choose, since nearly every keyboard has them: by their character, and by SDL's name.
inline constexpr std::string_view character_keys = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-=[];',./`\\";
inline constexpr auto word_keys = std::to_array<std::string_view>(
    {"Space",    "Return",     "Tab",         "Backspace", "CapsLock",   "Up",       "Down",
     "Left",     "Right",      "Insert",      "Delete",    "Home",       "End",      "PageUp",
     "PageDown", "Left Shift", "Right Shift", "Left Ctrl", "Right Ctrl", "Left Alt", "Right Alt"});

inline constexpr std::size_t max_action_name_size = 24;

/// What a game calls one of them.
struct NamedAction {
  std::string control;
  std::string name;
  std::string key;  ///< SDL's name of its default key, or empty.
};

}  // namespace tickhall::detail
