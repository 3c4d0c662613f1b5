// System parameters that list what has happened since the system last ran, each entity at most once:
//
//   for (const auto& [entity, loot] : removed) ...
//
// They take a query's terms, except Optional, and only read. To write, take a Query as well.
#pragma once

#include <tickhall/detail/reaction.hpp>

namespace tickhall {

/// Entities that have come to match the terms.
template <class... Terms>
struct Added : detail::Reaction<detail::Watch::Reports::added, detail::Fetched<Terms...>> {};

/// Entities that matched throughout, and of whose fetched components another system has changed at least one.
template <class... Terms>
struct Changed : detail::Reaction<detail::Watch::Reports::changed, detail::Fetched<Terms...>> {};

/// Entities that have stopped matching or were destroyed, with the values that they last had.
template <class... Terms>
struct Removed : detail::Reaction<detail::Watch::Reports::removed, detail::Fetched<Terms...>> {};

}  // namespace tickhall
