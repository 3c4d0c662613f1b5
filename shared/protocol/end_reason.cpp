#include <array>
#include <cstddef>

#include <tickhall/end_reason.hpp>

namespace tickhall {
namespace {

struct Wording {
  std::string_view name;
  std::string_view cause;
  std::string_view fix;
};

constexpr auto wordings = std::to_array<Wording>({
    {"unknown", "the server ended the connection", ""},
    {"left", "left the match", ""},
    {"wrong_version", "the server speaks another protocol version", "use the same release on both sides"},
    {"no_such_room", "the server has no such room", "check --room"},
    {"wrong_password", "the password is wrong or missing", "check --password"},
    {"bad_name", "the server does not accept this name", "choose another with --name"},
    {"full", "the server is full", "try again later"},
    {"banned", "this address or player is banned from the server", ""},
    {"draining", "the server takes no new players", "try again later"},
    {"kicked", "kicked by the host", ""},
    {"replaced", "another connection took over these seats", ""},
    {"restarting", "the server shut down", ""},
    {"room_closed", "the room was closed", ""},
    {"game_failed", "the game failed on the server", "its log has the cause"},
    {"protocol_error", "a message broke the protocol", ""},
    {"too_many_messages", "this client sent too many messages", ""},
    {"timed_out", "the connection was lost", ""},
    {"unreachable", "cannot reach the server", ""},
    {"key_changed", "the server is not trusted", ""},
    {"bad_ticket", "the ticket is refused", "give a good one with --ticket, and its room with --room"},
});
static_assert(wordings.size() == static_cast<std::size_t>(EndReason::bad_ticket) + 1);

const Wording& wording_of(EndReason reason) {
  const auto index = static_cast<std::size_t>(reason);
  return wordings[index < wordings.size() ? index : 0];
}

}  // namespace

std::string_view name_of(EndReason reason) { return wording_of(reason).name; }

std::string Ending::message() const {
  const Wording& wording = wording_of(reason);
  std::string text(wording.cause);
  if (!detail.empty()) text.append(": ").append(detail);
  if (!wording.fix.empty()) text.append("; ").append(wording.fix);
  return text;
}

}  // namespace tickhall
