// A player's lasting id, and the best of all players' profiles. See docs/identity.md.
#pragma once

#include <cstddef>
#include <type_traits>

#include <tickhall/detail/identity.hpp>
#include <tickhall/detail/type_info.hpp>

namespace tickhall {

namespace detail {
Ranking ranking_of(const TypeInfo& type, std::size_t offset, int count);
}

/// As in `world.spawn(best_by(&Career::wins, 10))`, for a number in a `(profile)` component. At most 32.
template <class Component, class Number>
Ranking best_by(Number Component::* field, int count) {
  static_assert(std::is_arithmetic_v<Number> && !std::is_same_v<Number, bool>, "profiles are ranked by a number");
  const Component sample{};
  return detail::ranking_of(
      detail::type_info<Component>(),
      reinterpret_cast<const std::byte*>(&(sample.*field)) - reinterpret_cast<const std::byte*>(&sample), count);
}

}  // namespace tickhall
