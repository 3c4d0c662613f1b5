// Finds out who a client is, from its key or its ticket.
#pragma once

#include <optional>

#include "config/settings.hpp"
#include "room/room.hpp"

namespace tickhall::detail {

/// Fills in `facts`, or returns the refusal. For quick play with a ticket, `hello` gets that ticket's room.
std::optional<Ending> check_credentials(const Settings& settings, const Introduction& introduction, Hello& hello,
                                        ClientFacts& facts);

}  // namespace tickhall::detail
