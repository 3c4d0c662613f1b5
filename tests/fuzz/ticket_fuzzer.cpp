// Any token gives a one-line error or a player's id, also when its signature is good.
#include <sodium.h>

#include "base/text.hpp"
#include "fuzz/damage.hpp"
#include "players/tickets.hpp"
#include "protocol/player_key.hpp"

namespace {

std::string to_base64url(tickhall::ByteView bytes) {
  std::string text(2 * bytes.size() + 4, ' ');
  return sodium_bin2base64(text.data(), text.size(), bytes.data(), bytes.size(),
                           sodium_base64_VARIANT_URLSAFE_NO_PADDING);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tickhall;
  using namespace tickhall::detail;
  static const ServerIdentity studio;
  FuzzedDataProvider input(data, size);
  const auto damaged = [&](std::string_view text) { return test::damaged(Bytes(text.begin(), text.end()), input); };
  std::string token = to_base64url(damaged(R"({"alg":"EdDSA"})")) + ".";
  token += to_base64url(damaged(R"({"sub":"ann","room":"main","exp":20,"nbf":5})"));
  token += "." + to_base64url(studio.sign(bytes_of(token)));
  const Result<Ticket> ticket = read_ticket(text_of(damaged(token)), studio.key(), 10);
  invariant(ticket ? is_player_id(ticket->player) : is_printable(ticket.error().message),
            "a ticket gives an id or a line");
  return 0;
}
