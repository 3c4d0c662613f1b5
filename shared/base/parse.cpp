#include "base/parse.hpp"

#include <charconv>
#include <cstdint>
#include <sstream>

#include <fmt/format.h>

#include "base/text.hpp"

namespace tickhall::detail {
namespace {

/// Whether all of `digits` is a number.
template <class Number>
bool read_digits(std::string_view digits, Number& value) {
  if constexpr (requires(const char* text) { std::from_chars(text, text, value); }) {
    const auto [end, problem] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return problem == std::errc() && end == digits.data() + digits.size();
  } else {
    // libc++ before version 20 has no from_chars for fractions.
    std::istringstream stream{std::string(digits)};
    stream.imbue(std::locale::classic());
    return stream >> value && stream.eof();
  }
}

}  // namespace

template <class Number>
Result<Number> parse_number(std::string_view text, Number low, Number high) {
  std::string_view digits = trim(text);
  if (digits.starts_with('+') && !digits.starts_with("+-")) digits.remove_prefix(1);
  Number value{};
  if (read_digits(digits, value) && value >= low && value <= high) return value;
  const char* const kind = std::is_integral_v<Number> ? "a whole number" : "a number";
  return Error{fmt::format("{} is not {} from {} to {}", quote(text), kind, low, high)};
}

template Result<int> parse_number(std::string_view, int, int);
template Result<std::int64_t> parse_number(std::string_view, std::int64_t, std::int64_t);
template Result<std::uint16_t> parse_number(std::string_view, std::uint16_t, std::uint16_t);
template Result<std::uint32_t> parse_number(std::string_view, std::uint32_t, std::uint32_t);
template Result<std::uint64_t> parse_number(std::string_view, std::uint64_t, std::uint64_t);
template Result<float> parse_number(std::string_view, float, float);
template Result<double> parse_number(std::string_view, double, double);

Result<bool> parse_switch(std::string_view text) {
  const std::string word = to_lower(trim(text));
  if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
  if (word == "false" || word == "no" || word == "off" || word == "0") return false;
  return Error{fmt::format("{} is neither true nor false", quote(text))};
}

}  // namespace tickhall::detail
