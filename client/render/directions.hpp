// Which way each part of a line runs, by the Unicode bidirectional algorithm.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tickhall::detail {

/// As far as shaping needs to know. All but the first run from right to left.
enum class Script : std::uint8_t { left_to_right, hebrew, arabic };

struct Directed {
  Script script = Script::left_to_right;
  int level = 0;  ///< Neighbours of one level run on from each other.
  int place = 0;  ///< Counted from the left.
};

/// One for each character. The line as a whole runs as its first letter does.
std::vector<Directed> directions_of(const std::u32string& line);

}  // namespace tickhall::detail
