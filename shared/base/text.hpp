// Handling of text that people typed or saved.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tickhall::detail {

/// The length of the well-formed UTF-8 sequence that starts `text`, or 0 if there is none.
std::size_t utf8_sequence_length(std::string_view text);

/// The sequence that starts `text`, or its first byte if that starts none.
std::string_view first_sequence(std::string_view text);

/// The code point that starts `text`, or 0 if none does.
char32_t first_character(std::string_view text);

/// The longest start of `text` that is well-formed UTF-8 and at most `max_bytes` long.
std::string_view utf8_prefix(std::string_view text, std::size_t max_bytes);

/// Whether `text` is well-formed UTF-8 without control characters, line separators or direction overrides.
bool is_printable(std::string_view text);

/// `text` in double quotes for a log line or an error: escaped so that it stays one line, and cut after 200 bytes.
std::string quote(std::string_view text);

/// `text` itself if it is printable, and else quoted.
std::string one_line(std::string_view text);

/// `text` as a JSON string, with U+FFFD for bytes that are not UTF-8.
std::string json_string(std::string_view text);

/// A saved file as clean UTF-8: without a byte order mark, converted if that said UTF-16, with "\n" line ends.
std::string normalise_text(std::string_view file);

std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string to_lower(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);

/// For the end of an error about an unknown name: `; did you mean "x"?`, or else a short list of the choices.
std::string suggest(std::string_view unknown, std::span<const std::string> choices);

}  // namespace tickhall::detail
