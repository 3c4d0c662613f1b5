// Numbers and switches as people type them: with spaces around, a plus sign, or in any letter case.
#pragma once

#include <limits>
#include <string_view>

#include <tickhall/error.hpp>

namespace tickhall::detail {

/// For int, std::uint16_t, std::uint32_t, std::uint64_t, float and double. The error quotes `text` and gives the range.
template <class Number>
Result<Number> parse_number(std::string_view text, Number low = std::numeric_limits<Number>::lowest(),
                            Number high = std::numeric_limits<Number>::max());

/// True, yes, on or 1; false, no, off or 0.
Result<bool> parse_switch(std::string_view text);

/// Stores a result's value, or passes its error on.
template <class Value, class Out>
Status assign(Result<Value> result, Out& out) {
  if (!result) return result.error();
  out = *std::move(result);
  return {};
}

}  // namespace tickhall::detail
