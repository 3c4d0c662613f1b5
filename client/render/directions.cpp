#include "render/directions.hpp"

#include <numeric>

#include <fribidi.h>

namespace tickhall::detail {

std::vector<Directed> directions_of(const std::u32string& line) {
  if (line.empty()) return {};
  const auto length = static_cast<FriBidiStrIndex>(line.size());
  const std::vector<FriBidiChar> characters(line.begin(), line.end());
  std::vector<FriBidiCharType> types(line.size());
  std::vector<FriBidiBracketType> brackets(line.size());
  std::vector<FriBidiLevel> levels(line.size());
  std::vector<FriBidiStrIndex> from_left(line.size());
  std::iota(from_left.begin(), from_left.end(), 0);
  fribidi_get_bidi_types(characters.data(), length, types.data());
  fribidi_get_bracket_types(characters.data(), length, types.data(), brackets.data());
  FriBidiParType base = FRIBIDI_PAR_ON;
  // Both fail only for want of memory, and the line then runs from left to right.
  const bool ordered =
      fribidi_get_par_embedding_levels_ex(types.data(), brackets.data(), length, &base, levels.data()) != 0 &&
      fribidi_reorder_line(0, types.data(), length, 0, base, levels.data(), nullptr, from_left.data()) != 0;

  std::vector<Directed> directions(line.size());
  // Marks and punctuation are shaped with the letters before them.
  Script backwards = Script::hebrew;
  for (std::size_t index = 0; index < line.size(); ++index) {
    if (types[index] == FRIBIDI_TYPE_AL) backwards = Script::arabic;
    if (types[index] == FRIBIDI_TYPE_RTL) backwards = Script::hebrew;
    directions[index].level = ordered ? levels[index] : 0;
    directions[index].script = directions[index].level % 2 != 0 ? backwards : Script::left_to_right;
    directions[from_left[index]].place = static_cast<int>(index);
  }
  return directions;
}

}  // namespace tickhall::detail
