// Typing one line, on a real keyboard or on one shown on the screen.
#pragma once

#include <string>
#include <vector>

#include "ui/ui_input.hpp"

namespace tickhall::detail {

class TextEntry {
 public:
  enum class Outcome : std::uint8_t { typing, done, cancelled };

  struct Prompt {
    std::string title;
    std::string text;
    std::size_t max_bytes = 64;
    bool secret = false;
    bool keys_shown = true;
  };

  struct Keycap {
    std::string label;
    Rect area;
    int column = 0;
    int row = 0;
    bool selected = false;
  };

  struct Layout {
    Rect panel;
    Rect field;
    std::vector<Keycap> keys;
  };

  explicit TextEntry(Prompt prompt) : prompt_(std::move(prompt)) {}

  Outcome update(const UiInput& input);
  /// Adds what is printable, as far as it fits.
  void type(std::string_view text);

  const Prompt& prompt() const { return prompt_; }
  const std::string& title() const { return prompt_.title; }
  const std::string& text() const { return prompt_.text; }
  std::string shown_text() const;
  Layout lay_out(Vec2 screen) const;

 private:
  void move(GridSteps steps);
  Outcome press_selected();
  void erase();

  Prompt prompt_;
  int column_ = 0;
  int row_ = 0;
  bool shifted_ = false;
};

/// A dot for each character of a password.
std::string masked(std::string_view secret);

}  // namespace tickhall::detail
