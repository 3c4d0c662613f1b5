#include "base/text.hpp"
#include "render/canvas.hpp"

namespace tickhall::detail {
namespace {

/// The end of the word that goes on at or after `from`. A mark such as "[Throw grenade]" is one word.
std::size_t end_of_word(std::string_view text, std::size_t from, bool marks) {
  std::size_t at = std::min(text.find_first_not_of(' ', from), text.size());
  for (; at < text.size() && text[at] != ' '; ++at) {
    if (const std::size_t close = marks && text[at] == '[' ? text.find(']', at) : text.npos; close != text.npos)
      at = close;
  }
  return at;
}

}  // namespace

std::vector<std::string_view> Canvas::wrap(std::string_view text, const TextStyle& style, float width) {
  const auto fits = [&](std::size_t end) { return measure(text.substr(0, end), style) <= width; };
  std::vector<std::string_view> lines;
  while (!text.empty() && !fits(text.size())) {
    std::size_t end = 0;
    while (fits(end_of_word(text, end, style.buttons))) end = end_of_word(text, end, style.buttons);
    if (end == 0) {
      end = first_sequence(text).size();
      while (end < text.size() && fits(end + first_sequence(text.substr(end)).size()))
        end += first_sequence(text.substr(end)).size();
    }
    lines.push_back(text.substr(0, end));
    text.remove_prefix(std::min(text.find_first_not_of(' ', end), text.size()));
  }
  if (!text.empty() || lines.empty()) lines.push_back(text);
  return lines;
}

}  // namespace tickhall::detail
