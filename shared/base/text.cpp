#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include <fmt/format.h>

namespace tickhall::detail {
namespace {

char32_t decode_sequence(std::string_view sequence) {
  constexpr std::array<unsigned, 5> lead_mask{0, 0x7F, 0x1F, 0x0F, 0x07};
  char32_t point = static_cast<unsigned char>(sequence[0]) & lead_mask[sequence.size()];
  for (const char next : sequence.substr(1)) point = point << 6 | (static_cast<unsigned char>(next) & 0x3FU);
  return point;
}

void append_utf8(std::string& out, char32_t point) {
  constexpr std::array<unsigned, 4> lead{0, 0xC0, 0xE0, 0xF0};
  const int trailing = int{point >= 0x80} + int{point >= 0x800} + int{point >= 0x10000};
  out += static_cast<char>(lead[trailing] | point >> (6 * trailing));
  for (int left = trailing - 1; left >= 0; --left) out += static_cast<char>(0x80 | (point >> (6 * left) & 0x3F));
}

bool is_control(char32_t point) {
  return point < 0x20 || (point >= 0x7F && point < 0xA0) || (point >= 0x2028 && point <= 0x202E) ||
         (point >= 0x2066 && point <= 0x2069);
}

std::string from_utf16(std::string_view bytes, bool little_endian) {
  const auto unit = [&](std::size_t at) -> char32_t {
    return static_cast<unsigned char>(bytes[at + (little_endian ? 0 : 1)]) |
           static_cast<unsigned char>(bytes[at + (little_endian ? 1 : 0)]) << 8;
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t point = unit(at);
    if ((point & 0xFC00) == 0xD800 && at + 3 < bytes.size() && (unit(at + 2) & 0xFC00) == 0xDC00) {
      at += 2;
      point = 0x10000 + ((point & 0x3FF) << 10 | (unit(at) & 0x3FF));
    }
    append_utf8(text, point);
  }
  return text;
}

char lower_letter(char letter) { return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + 32) : letter; }

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 0; i < b.size(); ++i) {
      const std::size_t replaced = diagonal + (lower_letter(letter) == lower_letter(b[i]) ? 0 : 1);
      diagonal = row[i + 1];
      row[i + 1] = std::min({replaced, row[i] + 1, diagonal + 1});
    }
  }
  return row.back();
}

}  // namespace

std::size_t utf8_sequence_length(std::string_view text) {
  if (text.empty()) return 0;
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return 1;
  const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xC0) != 0x80) return 0;
  }
  constexpr std::array<char32_t, 5> smallest{0, 0, 0x80, 0x800, 0x10000};
  const char32_t point = decode_sequence(text.substr(0, length));
  const bool surrogate = point >= 0xD800 && point <= 0xDFFF;
  return point < smallest[length] || point > 0x10FFFF || surrogate ? 0 : length;
}

std::string_view first_sequence(std::string_view text) {
  return text.substr(0, std::max<std::size_t>(utf8_sequence_length(text), 1));
}

char32_t first_character(std::string_view text) {
  const std::size_t length = utf8_sequence_length(text);
  return length == 0 ? 0 : decode_sequence(text.substr(0, length));
}

std::string_view utf8_prefix(std::string_view text, std::size_t max_bytes) {
  text = text.substr(0, max_bytes);
  std::size_t end = 0;
  while (const std::size_t length = utf8_sequence_length(text.substr(end))) end += length;
  return text.substr(0, end);
}

bool is_printable(std::string_view text) {
  while (!text.empty()) {
    const std::size_t length = utf8_sequence_length(text);
    if (length == 0 || is_control(decode_sequence(text.substr(0, length)))) return false;
    text.remove_prefix(length);
  }
  return true;
}

std::string quote(std::string_view text) {
  constexpr std::size_t max_bytes = 200;
  std::string out = "\"";
  while (!text.empty() && out.size() <= max_bytes) {
    const std::string_view sequence = first_sequence(text);
    if (sequence == "\"" || sequence == "\\") out += '\\';
    if (is_printable(sequence)) {
      out += sequence;
    } else {
      for (const char byte : sequence) out += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
    }
    text.remove_prefix(sequence.size());
  }
  return out + (text.empty() ? "\"" : "...\"");
}

std::string one_line(std::string_view text) { return is_printable(text) ? std::string(text) : quote(text); }

std::string json_string(std::string_view text) {
  std::string out = "\"";
  while (!text.empty()) {
    const std::size_t length = utf8_sequence_length(text);
    const auto first = static_cast<unsigned char>(text[0]);
    if (length == 0) {
      out += "\\ufffd";
    } else if (first < 0x20 || first == 0x7F) {
      out += first == '\n' ? "\\n" : fmt::format("\\u{:04x}", first);
    } else {
      out.append(first == '"' || first == '\\' ? "\\" : "").append(text.substr(0, length));
    }
    text.remove_prefix(length == 0 ? 1 : length);
  }
  return out + '"';
}

std::string normalise_text(std::string_view file) {
  std::string converted;
  if (file.starts_with("\xFF\xFE") || file.starts_with("\xFE\xFF")) {
    converted = from_utf16(file.substr(2), file[0] == '\xFF');
    file = converted;
  }
  while (file.starts_with("\xEF\xBB\xBF")) file.remove_prefix(3);
  std::string text;
  text.reserve(file.size());
  for (std::size_t at = 0; at < file.size(); ++at) {
    if (file.substr(at, 2) != "\r\n") text += file[at] == '\r' ? '\n' : file[at];
  }
  return text;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string to_lower(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), lower_letter);
  return lower;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lower_letter, lower_letter);
}

std::string suggest(std::string_view unknown, std::span<const std::string> choices) {
  if (choices.empty()) return "";
  unknown = unknown.substr(0, 100);
  const auto distance = [&](const std::string& choice) { return edit_distance(unknown, choice); };
  const std::string& nearest = *std::ranges::min_element(choices, {}, distance);
  constexpr std::size_t most_listed = 12;
  if (distance(nearest) <= 1 + unknown.size() / 3) return fmt::format("; did you mean {}?", quote(nearest));
  if (choices.size() > most_listed) return fmt::format("; the nearest is {}", quote(nearest));
  std::string list = "; the choices are ";
  for (const std::string& choice : choices) list += (&choice == choices.data() ? "" : ", ") + choice;
  return list;
}

}  // namespace tickhall::detail
