#include "hall/credentials.hpp"

#include <utility>

#include "base/text.hpp"
#include "players/tickets.hpp"
#include "storage/match_files.hpp"

namespace tickhall::detail {

std::optional<Ending> check_credentials(const Settings& settings, const Introduction& introduction, Hello& hello,
                                        ClientFacts& facts) {
  if (!settings.ticket_key) {
    if (!hello.proof) return std::nullopt;
    const std::optional<std::string> id = proven_player_id(*hello.proof, introduction);
    if (!id) return Ending{EndReason::protocol_error, "the proof of the player's key is wrong"};
    facts.player_id = *id;
    return std::nullopt;
  }
  const Result<Ticket> ticket = read_ticket(hello.ticket, *settings.ticket_key, seconds_since_1970());
  if (!ticket) return Ending{EndReason::bad_ticket, ticket.error().message};
  if (std::exchange(hello.quick, false)) hello.room = ticket->room;
  if (!equal_ignoring_case(trim(ticket->room), hello.room.empty() ? "main" : trim(hello.room)))
    return Ending{EndReason::bad_ticket, "it is for another room, " + quote(ticket->room)};
  facts.player_id = ticket->player;
  facts.ticket_expired = ticket->expired;
  return std::nullopt;
}

}  // namespace tickhall::detail
