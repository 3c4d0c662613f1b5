// The pages around a connection: choosing a server, waiting for it, and why it ended.
#include <fmt/format.h>

#include "base/text.hpp"
#include "ui/screens.hpp"

namespace tickhall::detail {
namespace {

std::string_view ending_title(EndReason reason) {
  switch (reason) {
    case EndReason::wrong_version:
      return "Different versions";
    case EndReason::no_such_room:
      return "No such room";
    case EndReason::wrong_password:
      return "Password needed";
    case EndReason::bad_ticket:
      return "Ticket refused";
    case EndReason::bad_name:
      return "Name not accepted";
    case EndReason::full:
      return "No room left";
    case EndReason::banned:
      return "Banned";
    case EndReason::draining:
      return "Closed to new players";
    case EndReason::kicked:
      return "Removed by the host";
    case EndReason::replaced:
      return "Playing elsewhere";
    case EndReason::restarting:
      return "The server went down";
    case EndReason::room_closed:
      return "Room closed";
    case EndReason::game_failed:
      return "The game failed";
    case EndReason::protocol_error:
      return "Connection fault";
    case EndReason::too_many_messages:
      return "Too much traffic";
    case EndReason::timed_out:
      return "Connection lost";
    case EndReason::unreachable:
      return "Cannot reach the server";
    case EndReason::key_changed:
      return "The server's key has changed";
    case EndReason::left:
    case EndReason::unknown:
      break;
  }
  return "Disconnected";
}

std::string found_summary(const Advertisement& about) {
  return fmt::format("{}{} \u00B7 {}/{}", about.needs_password ? "locked \u00B7 " : "", about.game, about.players,
                     about.max_players);
}

}  // namespace

void ClientScreens::join(std::string address, std::string room) {
  // One server's password is not for another to see.
  if (address != form_.address) form_.password.clear();
  form_.address = std::move(address);
  form_.room = std::move(room);
  request_ = {ScreenRequest::Kind::connect};
}

MenuRow ClientScreens::field_row(const std::string& label, std::string JoinForm::* field, bool then_connect) {
  const bool secret = field == &JoinForm::password;
  const std::size_t max_bytes = field == &JoinForm::name ? 32 : field == &JoinForm::room ? 64 : 255;
  const auto use = [=, this](const std::string& text) {
    if (field == &JoinForm::address && trim(text) != form_.address) form_.password.clear();
    if (secret || !trim(text).empty()) form_.*field = secret ? text : std::string(trim(text));
    if (field == &JoinForm::name) settings_.name = form_.name;
    if (then_connect) request_ = {ScreenRequest::Kind::connect};
  };
  return {.kind = MenuRow::Kind::field,
          .label = label,
          .value = secret ? masked(form_.*field) : form_.*field,
          .activate = [=, this] { ask({label, form_.*field, max_bytes, secret}, use); }};
}

std::vector<MenuRow> ClientScreens::server_rows() {
  std::vector<MenuRow> rows;
  // The recent ones come first, so that a server that answers late moves nothing under the cursor.
  if (!settings_.recent.empty()) rows.push_back({MenuRow::Kind::heading, "RECENT"});
  for (const RecentServer& server : settings_.recent) {
    rows.push_back({.label = server.address,
                    .value = server.room == "main" ? server.game : server.game + " \u00B7 " + server.room,
                    .activate = [this, server] { join(server.address, server.room); }});
  }
  rows.push_back({MenuRow::Kind::heading, "ON THIS NETWORK"});
  for (const FoundServer& server : facts_.found) {
    const std::string address = server.address.to_string();
    const std::string& name = server.advertisement.name;
    const auto namesakes =
        std::ranges::count_if(facts_.found, [&](const FoundServer& other) { return other.advertisement.name == name; });
    rows.push_back({.label = name.empty() || namesakes > 1 ? address : name,
                    .value = found_summary(server.advertisement),
                    .activate = [this, address] { join(address, "main"); }});
  }
  if (facts_.found.empty()) rows.push_back({MenuRow::Kind::note, "No server has answered yet."});
  return rows;
}

MenuPage ClientScreens::connect_page() {
  MenuPage page{.tone = MenuPage::Tone::home, .title = "Tickhall"};
  page.columns[0] = {
      field_row("Address", &JoinForm::address, false),
      field_row("Name", &JoinForm::name, false),
      field_row("Room", &JoinForm::room, false),
      field_row("Password", &JoinForm::password, false),
      {.kind = MenuRow::Kind::primary, .label = "Connect", .activate = requesting(ScreenRequest::Kind::connect)},
      {.kind = MenuRow::Kind::choice,
       .label = "Join to",
       .value = form_.spectate ? "Watch" : "Play",
       .adjust = [this](int) { form_.spectate = !form_.spectate; }},
      {.label = "Settings", .activate = [this] { push(Screen::settings); }},
      {.label = "Quit", .activate = requesting(ScreenRequest::Kind::quit)},
  };
  page.columns[1] = server_rows();
  return page;
}

MenuPage ClientScreens::connecting_page() {
  MenuPage page{.tone = MenuPage::Tone::busy,
                .title = "Connecting",
                .body = wrap_body(facts_.quick ? fmt::format("To a room with a free seat at {}.", form_.address)
                                               : fmt::format("To room {} at {}.", form_.room, form_.address)),
                .cancel = requesting(ScreenRequest::Kind::disconnect)};
  page.columns[0] = {{.label = "Cancel", .activate = page.cancel}};
  if (!facts_.loaded) return page;
  page.title = "Fetching the game's art";
  page.columns[0].push_back(
      {.kind = MenuRow::Kind::progress, .value = fmt::format("{:.0f}%", 100 * *facts_.loaded), .fill = *facts_.loaded});
  std::swap(page.columns[0][0], page.columns[0][1]);
  return page;
}

MenuPage ClientScreens::ended_page() {
  MenuPage page{.tone = MenuPage::Tone::warning,
                .title = std::string(ending_title(ending_.reason)),
                .body = wrap_body(as_sentence(ending_.message())),
                .cancel = requesting(ScreenRequest::Kind::disconnect)};
  std::vector<MenuRow>& rows = page.columns[0];
  const EndReason reason = ending_.reason;
  // The usual messages for these three point to flags.
  if (reason == EndReason::wrong_password) {
    page.body = {form_.password.empty() ? "This room has a password." : "That was not this room's password."};
    rows.push_back(field_row("Password", &JoinForm::password, true));
  } else if (reason == EndReason::bad_name) {
    page.body = {"The server does not accept this name. Choose another."};
    rows.push_back(field_row("Name", &JoinForm::name, true));
  } else if (reason == EndReason::no_such_room) {
    page.body = {"The server has no room of this name. Ask its host for one."};
    rows.push_back(field_row("Room", &JoinForm::room, true));
  } else if (reason != EndReason::key_changed && reason != EndReason::banned && reason != EndReason::wrong_version) {
    rows.push_back({.label = "Try again", .activate = requesting(ScreenRequest::Kind::connect)});
  }
  rows.push_back({.label = "Choose another server", .activate = page.cancel});
  // Never first, so that a hasty press does not accept an impostor.
  if (reason == EndReason::key_changed && !facts_.key_pinned) {
    rows.push_back({.label = "The host changed it: forget the old key and connect",
                    .activate = requesting(ScreenRequest::Kind::forget_key_and_connect)});
  }
  rows.push_back({.label = "Quit", .activate = requesting(ScreenRequest::Kind::quit)});
  return page;
}

}  // namespace tickhall::detail
