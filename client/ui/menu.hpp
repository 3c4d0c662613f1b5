// A page of rows: where each lies on the screen, and how pad, keyboard and mouse work them.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "ui/ui_input.hpp"

namespace tickhall::detail {

struct MenuRow {
  enum class Kind : std::uint8_t { action, primary, field, choice, slider, binding, heading, note, progress };

  Kind kind = Kind::action;
  std::string label;
  std::string value;  ///< At the right edge.
  std::string key;    ///< A binding's key, beside the pad control in `value`.
  float fill = 0;     ///< Of a slider or of progress, from 0 to 1.
  std::function<void()> activate;
  std::function<void(int)> adjust;  ///< Called with -1 or 1.

  bool selectable() const { return activate || adjust; }
};

struct MenuPage {
  enum class Tone : std::uint8_t { plain, home, busy, warning };

  Tone tone = Tone::plain;
  std::string title;
  std::vector<std::string> body;
  /// The second is empty except on a wide page.
  std::array<std::vector<MenuRow>, 2> columns;
  std::function<void()> cancel;
};

struct MenuCursor {
  int column = 0;
  int row = 0;
  std::array<int, 2> first_shown{};
};

struct MenuLayout {
  static constexpr float padding = 28;
  static constexpr float body_line = 25;

  struct Placed {
    int column = 0;
    int row = 0;
    Rect area;
  };

  Rect panel;
  float body_top = 0;
  int rows_shown = 0;
  std::array<Rect, 2> columns;
  std::vector<Placed> rows;
};

MenuLayout lay_out_menu(const MenuPage& page, const MenuCursor& cursor, Vec2 screen);

/// The part of a choice or a slider that shows its value. A click on its left half lowers that.
Rect adjuster_area(const Rect& row);

/// Puts the cursor on a row that can be chosen, and scrolls to it.
void settle_cursor(const MenuPage& page, MenuCursor& cursor, Vec2 screen);

/// Moves the cursor, and returns what the player chose to do, if anything.
std::function<void()> operate_menu(const MenuPage& page, MenuCursor& cursor, const UiInput& input);

/// An error message with a capital and a full stop.
std::string as_sentence(std::string text);

/// Breaks text into lines that fit a page's body.
std::vector<std::string> wrap_body(std::string_view text);

}  // namespace tickhall::detail
