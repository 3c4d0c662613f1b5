// Turns what a call throws into an error.
#pragma once

#include <tickhall/error.hpp>

#include "base/text.hpp"

namespace tickhall::detail {

/// `action` returns a Status or a Result.
auto catching(const auto& action) -> decltype(action()) {
  try {
    return action();
  } catch (const std::exception& thrown) {
    return Error{one_line(thrown.what())};
  } catch (...) {
    return Error{"the game threw something that is not a std::exception"};
  }
}

}  // namespace tickhall::detail
