// Finds the fonts to draw with. Each system's build has one of the font_files_*.cpp.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace tickhall::detail {

struct FontFile {
  bool bold = false;
  std::string path;
  int index = 0;  ///< Of the face within the file.
  /// Spares opening the file to find that it lacks a character. Empty where only opening it tells.
  std::function<bool(char32_t character)> has;
};

/// The best first.
std::vector<FontFile> find_font_files();

/// What to tell a user who has none.
std::string advice_on_fonts();

}  // namespace tickhall::detail
