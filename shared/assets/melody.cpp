#include <cmath>

#include <tickhall/assets.hpp>
#include <tickhall/error.hpp>

#include "base/text.hpp"

namespace tickhall {
namespace {

float hertz_of(std::string_view name) {
  // A letter's place here is its semitone above C.
  constexpr std::string_view letters = "c d ef g a b";
  const std::size_t letter = letters.find(detail::to_lower(name.substr(0, 1)));
  const bool altered = name.size() == 3 && (name[1] == '#' || name[1] == 'b');
  if (letter == std::string_view::npos || (name.size() != 2 && !altered) || name.back() < '0' || name.back() > '8') {
    throw UsageError("melody: " + detail::quote(name) + " is not a note; write one like C4, F#3 or Bb5, or - or .");
  }
  int semitone = 12 * (name.back() - '0') + static_cast<int>(letter);
  if (altered) semitone += name[1] == '#' ? 1 : -1;
  constexpr int concert_a = 57;
  return 440 * std::exp2(static_cast<float>(semitone - concert_a) / 12);
}

}  // namespace

std::vector<Note> melody(std::string_view notes, const Note& voice) {
  constexpr std::string_view gaps = " \t\r\n|";
  std::vector<Note> result;
  bool sounding = false;
  int step = 0;
  for (std::size_t at = notes.find_first_not_of(gaps); at != std::string_view::npos; ++step) {
    const std::size_t end = notes.find_first_of(gaps, at);
    const std::string_view word = notes.substr(at, end - at);
    at = notes.find_first_not_of(gaps, end);

    if (word == "-") {
      if (sounding) result.back().seconds += voice.seconds;
      continue;
    }
    sounding = word != ".";
    if (!sounding) continue;
    Note& note = result.emplace_back(voice);
    note.hertz = hertz_of(word);
    note.start += static_cast<float>(step) * voice.seconds;
  }
  return result;
}

}  // namespace tickhall
