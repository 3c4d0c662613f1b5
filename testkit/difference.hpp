// Compares what a client holds with what the server had.
#pragma once

#include <string>

#include "replica/replica.hpp"

namespace tickhall::detail {

/// Each gives the first difference in words, or nothing. Components for an owner or a team are compared only where
/// the client has them.
std::string describe_difference(const EntityView& server, const EntityView& client);
std::string describe_difference(const Frame& server, const Replica& client);

}  // namespace tickhall::detail
