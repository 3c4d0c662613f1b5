#include "config/settings.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"
#include "platform/platform.hpp"
#include "players/tickets.hpp"
#include "room/settings.hpp"

namespace tickhall::detail {
namespace {

constexpr std::size_t max_room_name = 32;
constexpr std::size_t min_token_length = 16;
constexpr std::uint16_t default_http_port = 8080;
constexpr std::uint16_t default_web_port = 8000;
constexpr double longest_seconds = 1e9;

template <class Number>
Status read_number(std::string_view text, Number& out, Number low, Number high) {
  return assign(parse_number(text, low, high), out);
}

Status read_seconds(std::string_view text, Seconds& out) {
  double value = 0;
  Status status = read_number(text, value, 0.0, longest_seconds);
  out = Seconds(value);
  return status;
}

Status read_switch(std::string_view text, bool& out) { return assign(parse_switch(text), out); }

Result<std::size_t> find_choice(std::string_view text, std::string_view what, const std::vector<std::string>& choices) {
  const auto found =
      std::ranges::find_if(choices, [&](const auto& one) { return equal_ignoring_case(one, trim(text)); });
  if (found != choices.end()) return static_cast<std::size_t>(found - choices.begin());
  return Error{fmt::format("unknown {} {}{}", what, quote(text), suggest(text, choices))};
}

template <class Enum>
Status read_enum(std::string_view text, Enum& out, std::string_view what, const std::vector<std::string>& names) {
  const Result<std::size_t> index = find_choice(text, what, names);
  if (!index) return index.error();
  out = static_cast<Enum>(*index);
  return {};
}

/// Its error does not repeat the text, which may be a secret.
Status read_text(std::string_view text, std::string& out, std::size_t max_bytes) {
  if (text.size() > max_bytes || !is_printable(text)) {
    return Error{fmt::format("it must be printable UTF-8 of at most {} bytes", max_bytes)};
  }
  out = text;
  return {};
}

Status read_path(std::string_view text, std::filesystem::path& out) {
  if (!is_printable(text)) return Error{fmt::format("{} is not a path", quote(text))};
  out = text;
  return {};
}

Status read_game(Settings& settings, std::string_view text) {
  if (settings.games.empty()) return read_text(trim(text), settings.room.game, 128);
  const Result<std::size_t> index = find_choice(text, "game", settings.games);
  if (!index) return index.error();
  settings.room.game = settings.games[*index];
  return {};
}

Status read_option(Settings& settings, std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos || trim(text.substr(0, equals)).empty()) {
    return Error{fmt::format("{} is not KEY=VALUE", quote(text))};
  }
  settings.room.options[to_lower(trim(text.substr(0, equals)))] = trim(text.substr(equals + 1));
  return {};
}

Status read_name(Settings& settings, std::string_view text) {
  return trim(text).empty() ? Error{"a name cannot be blank"} : read_text(trim(text), settings.name, 48);
}

Status read_bind(Settings& settings, std::string_view text) {
  const Result<IpAddress> address =
      IpAddress::parse(equal_ignoring_case(trim(text), "localhost") ? "127.0.0.1" : trim(text));
  if (!address) return address.error();
  settings.bind.ip = *address;
  return {};
}

Status read_budget(Settings& settings, std::string_view text) {
  int& budget = settings.room.budget.emplace();
  return trim(text) == "0" ? Status() : read_number(text, budget, min_budget_kilobits, 10'000'000);
}

/// `usual` fills in the part that is left out.
Status read_listener(std::string_view text, std::optional<HostAndPort>& out, const HostAndPort& usual) {
  std::string_view address = trim(text);
  if (address.starts_with("http://")) address.remove_prefix(7);
  if (address.ends_with('/')) address.remove_suffix(1);
  if (equal_ignoring_case(address, "off")) {
    out.reset();
    return {};
  }
  const std::string_view port = address.substr(address.starts_with(':') ? 1 : 0);
  const bool port_only = port.find_first_not_of("0123456789") == std::string_view::npos;
  const Result<HostAndPort> parsed =
      HostAndPort::parse(port_only ? fmt::format("{}:{}", usual.host, port) : address, usual.port);
  if (!parsed) return Error{fmt::format("{} is not ADDRESS:PORT such as {}", quote(text), usual.to_string())};
  out = *parsed;
  return {};
}

Status read_proxies(Settings& settings, std::string_view text) {
  settings.trusted_proxies.clear();
  for (const std::string_view entry : split(text, ',')) {
    if (trim(entry).empty()) continue;
    const Result<IpRange> range = IpRange::parse(entry);
    if (!range) return range.error();
    settings.trusted_proxies.push_back(*range);
  }
  return {};
}

Status read_token(Settings& settings, std::string_view text) {
  const std::string_view token = trim(text);
  if (!token.empty() && token.size() < min_token_length) {
    return Error{
        fmt::format("a token needs at least {} characters; make one with: openssl rand -hex 16", min_token_length)};
  }
  return read_text(token, settings.admin_token, 256);
}

Status read_token_file(Settings& settings, std::string_view path) {
  const Result<std::string> text = read_text_file(path, 4096);
  return text ? read_token(settings, *text) : text.error();
}

Status read_ticket_key(Settings& settings, std::string_view path) {
  const Result<std::string> text = read_text_file(path, std::size_t{64} << 10);
  if (!text) return text.error();
  const Status read = assign(parse_ticket_key(*text), settings.ticket_key);
  return read ? read : Error{fmt::format("cannot use {}: {}", quote(path), read.error().message)};
}

constexpr std::string_view match_group = "Match";
constexpr std::string_view network_group = "Network";
constexpr std::string_view web_group = "Browsers";
constexpr std::string_view rooms_group = "Rooms";
constexpr std::string_view storage_group = "Storage";
constexpr std::string_view operating_group = "Operating";
constexpr auto per_room = Setting::Scope::room;
constexpr auto per_server = Setting::Scope::server;
using Text = std::string_view;

constexpr auto setting_table = std::to_array<Setting>({
    {"game", "NAME", per_room, match_group, "The game to play", read_game},
    {"level", "FILE", per_room, match_group, "A level for a game that takes one",
     [](Settings& s, Text v) { return read_path(v, s.room.level); }},
    {"set", "KEY=VALUE", per_room, match_group, "One of the game's options; may be repeated", read_option},
    {"seed", "N", per_room, match_group, "Seeds the game's random numbers (default: random)",
     [](Settings& s, Text v) {
       return read_number<std::uint64_t>(v, s.room.seed.emplace(), 0, std::numeric_limits<std::uint64_t>::max());
     }},
    {"tick-rate", "HZ", per_room, match_group, "Simulation steps a second (default 60)",
     [](Settings& s, Text v) { return read_number(v, s.room.tick_rate, 1, 240); }},
    {"snapshot-rate", "HZ", per_room, match_group, "Snapshots a second (default: every tick, or what the game prefers)",
     [](Settings& s, Text v) { return read_number(v, s.room.snapshot_rate, 0, 240); }},
    {"password", "TEXT", per_room, match_group, "What players must give to join",
     [](Settings& s, Text v) { return read_text(v, s.room.password, 128); }},
    {"grace", "SECONDS", per_room, match_group, "How long a lost player's seat is held (default 60)",
     [](Settings& s, Text v) { return read_number(v, s.room.grace_seconds, 0, 86400); }},
    {"keep-awake", "", per_room, match_group, "Play on while nobody is there",
     [](Settings& s, Text v) { return read_switch(v, s.room.keep_awake); }},

    {"bind", "ADDRESS", per_server, network_group, "The address to listen on (default 0.0.0.0; :: adds IPv6)",
     read_bind},
    {"port", "PORT", per_server, network_group, "The UDP port; 0 takes a free one (default 7777)",
     [](Settings& s, Text v) { return read_number<std::uint16_t>(v, s.bind.port, 0, 65535); }},
    {"max-clients", "N", per_room, network_group, "The most connections (default 256)",
     [](Settings& s, Text v) { return read_number(v, s.room.max_clients, 1, 4000); }},
    {"budget", "KBIT_PER_S", per_room, network_group, "The most that a client is sent; 0 is no limit", read_budget},
    {"download-rate", "MBIT_PER_S", per_server, network_group,
     "The most that all downloads of assets take together (default 200)",
     [](Settings& s, Text v) { return read_number(v, s.download_megabits, 1, 100'000); }},
    {"ticket-key", "FILE", per_server, network_group,
     "Admit only holders of a ticket signed by this public key, in PEM", read_ticket_key},
    {"max-per-address", "N", per_server, network_group, "The most connections from one address; 0 is no limit",
     [](Settings& s, Text v) { return read_number(v, s.limits.connections_per_address, 0, 4000); }},
    {"joins-per-second", "N", per_server, network_group, "New connections a second from one address (default 250)",
     [](Settings& s, Text v) { return read_number(v, s.limits.handshakes_per_second_per_address, 0, 100'000); }},
    {"messages-per-second", "N", per_server, network_group, "The most messages that a client may send (default 2000)",
     [](Settings& s, Text v) { return read_number(v, s.limits.messages_per_second, 0, 1'000'000); }},
    {"bytes-per-second", "N", per_server, network_group, "The most bytes that a client may send (default 524288)",
     [](Settings& s, Text v) { return read_number(v, s.limits.bytes_per_second, 0, 1'000'000'000); }},
    {"name", "TEXT", per_server, network_group, "The server's name in LAN lists and on its page", read_name},
    {"discovery", "", per_server, network_group, "Answer LAN searches (default true)",
     [](Settings& s, Text v) { return read_switch(v, s.discovery); }},

    {"web", "ADDRESS:PORT", per_server, web_group, "Serve the browser client to players there",
     [](Settings& s, Text v) { return read_listener(v, s.web, {"0.0.0.0", default_web_port}); }},
    {"public-address", "HOST[:PORT]", per_server, web_group,
     "Where browsers send UDP (default: the page's host, --port)",
     [](Settings& s, Text v) { return assign(HostAndPort::parse(v, 0), s.public_address); }},
    {"trusted-proxy", "ADDRESS,...", per_server, web_group, "Believe X-Forwarded-For from these, such as 10.0.0.0/8",
     read_proxies},
    {"listed", "", per_room, web_group, "Offer the room on the page and to quick play (default: only main)",
     [](Settings& s, Text v) { return read_switch(v, s.room.listed.emplace()); }},
    {"web-files", "DIR", per_server, web_group, "The browser client's folder, if it is not the installed one",
     [](Settings& s, Text v) { return read_path(v, s.web_files); }},

    {"on-demand", "", per_server, rooms_group, "Make a room when a player asks for a new name",
     [](Settings& s, Text v) { return read_switch(v, s.on_demand); }},
    {"room-timeout", "SECONDS", per_server, rooms_group, "How long an on-demand room may sleep (default 300)",
     [](Settings& s, Text v) { return read_seconds(v, s.room_timeout); }},
    {"max-rooms", "N", per_server, rooms_group, "The most rooms (default 256)",
     [](Settings& s, Text v) { return read_number(v, s.max_rooms, 1, 4000); }},
    {"rooms-per-address", "N", per_server, rooms_group,
     "The most on-demand rooms that one address opens; 0 is no limit (default: 4 in 5 of those free)",
     [](Settings& s, Text v) { return read_number(v, s.rooms_per_address.emplace(), 0, 4000); }},
    {"workers", "N", per_server, rooms_group, "Threads that run rooms (default: one a core, at least 2)",
     [](Settings& s, Text v) { return read_number(v, s.workers, 0, 256); }},

    {"record", "DIR", per_server, storage_group, "Record every match into this folder",
     [](Settings& s, Text v) { return read_path(v, s.record); }},
    {"record-cap", "MB", per_server, storage_group, "Remove the oldest recordings above this; 0 is no cap",
     [](Settings& s, Text v) { return read_number(v, s.record_cap, 0, 1'000'000'000); }},
    {"record-length", "SECONDS", per_server, storage_group, "Start a new file after this much play (default 3600)",
     [](Settings& s, Text v) { return read_number(v, s.record_seconds, 1, 86400); }},
    {"recorded", "", per_room, storage_group, "False keeps a room out of --record",
     [](Settings& s, Text v) { return read_switch(v, s.room.recorded); }},
    {"state", "DIR", per_server, storage_group, "Keep saves, profiles, bans and the identity key in this folder",
     [](Settings& s, Text v) { return read_path(v, s.state); }},
    {"save-interval", "SECONDS", per_server, storage_group, "Time between saves (default 5)",
     [](Settings& s, Text v) { return read_number(v, s.save_seconds, 1, 86400); }},
    {"saved", "", per_room, storage_group, "False keeps a room out of --state",
     [](Settings& s, Text v) { return read_switch(v, s.room.saved); }},

    {"http", "ADDRESS:PORT", per_server, operating_group, "Serve health, metrics, status and the admin API",
     [](Settings& s, Text v) { return read_listener(v, s.http, {"127.0.0.1", default_http_port}); }},
    {"admin-token", "TEXT", per_server, operating_group, "Turns the admin API on; 16 characters or more", read_token},
    {"admin-token-file", "FILE", per_server, operating_group, "Read the admin token from a file", read_token_file},
    {"agones", "", per_server, operating_group, "Report to the Agones sidecar",
     [](Settings& s, Text v) { return read_switch(v, s.agones); }},
    {"log-format", "FORMAT", per_server, operating_group, "text (default) or json",
     [](Settings& s, Text v) { return read_enum(v, s.log_format, "log format", {"text", "json"}); }},
    {"log-level", "LEVEL", per_server, operating_group, "debug, info (default), warning or error",
     [](Settings& s, Text v) { return read_enum(v, s.log_level, "log level", {"debug", "info", "warning", "error"}); }},
    {"duration", "SECONDS", per_server, operating_group, "Stop after this long",
     [](Settings& s, Text v) { return read_seconds(v, s.duration.emplace()); }},
    {"report", "FILE", per_server, operating_group, "Write tick times and traffic as JSON on exit",
     [](Settings& s, Text v) { return read_path(v, s.report); }},
    {"watched", "FILE", per_server, operating_group,
     "Set by watch: show players this file's line, take another level as an edit, and stop if a room fails",
     [](Settings& s, Text v) { return read_path(v, s.room.watched); }},
});

std::string with_underscores(std::string text) {
  std::ranges::replace(text, '-', '_');
  return text;
}

}  // namespace

std::string Setting::key() const { return with_underscores(std::string(name)); }

std::string Setting::variable() const {
  std::string upper = key();
  for (char& letter : upper) letter = letter == '_' ? letter : static_cast<char>(letter - 'a' + 'A');
  return "TICKHALL_" + upper;
}

std::span<const Setting> all_settings() { return setting_table; }

Result<const Setting*> find_setting(std::string_view key) {
  const std::string wanted = with_underscores(to_lower(key));
  std::vector<std::string> keys;
  for (const Setting& setting : setting_table) {
    if (keys.emplace_back(setting.key()) == wanted) return &setting;
  }
  return Error{fmt::format("unknown key {}{}", quote(key), suggest(wanted, keys))};
}

Status apply_assignments(Settings& settings, std::span<const Assignment> assignments) {
  for (const Assignment& assignment : assignments) {
    if (const Status status = assignment.setting->apply(settings, assignment.value); !status) {
      return Error{fmt::format("{}: {}", assignment.origin, status.error().message)};
    }
    if (assignment.setting->name == "set") {
      settings.room.option_origins[to_lower(trim(split(assignment.value, '=').front()))] = assignment.origin;
    }
  }
  return {};
}

Result<HostedRoomSettings> derive_room(const Settings& settings, std::string_view name,
                                       std::span<const Assignment> assignments) {
  const Result<std::string> plain_name = parse_room_name(name);
  if (!plain_name) return plain_name.error();
  for (const Assignment& assignment : assignments) {
    if (assignment.setting->scope == Setting::Scope::room) continue;
    return Error{fmt::format("{}: this is set for the whole server, not for a room", assignment.origin)};
  }

  Settings derived{.games = settings.games, .room = settings.room};
  Status status = apply_assignments(derived, assignments);
  if (status && derived.room.game != settings.room.game) {
    derived.room.level.clear();
    derived.room.options.clear();
    status = apply_assignments(derived, assignments);
  }
  if (!status) return status.error();
  if (derived.room.snapshot_rate > derived.room.tick_rate) {
    return Error{fmt::format("room {}: the snapshot rate, {}, is above the tick rate, {}", *plain_name,
                             derived.room.snapshot_rate, derived.room.tick_rate)};
  }
  derived.room.name = *plain_name;
  return derived.room;
}

Result<std::string> parse_room_name(std::string_view name) {
  std::string lower = to_lower(trim(name));
  const bool plain = lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") == std::string::npos;
  if (is_device_name(lower))
    return Error{fmt::format("{} cannot be a room: it names a device on this system", quote(name))};
  if (plain && !lower.empty() && lower.size() <= max_room_name && lower[0] != '-') return lower;
  return Error{fmt::format("{} is not a room name: use up to {} letters, digits, - and _", quote(name), max_room_name)};
}

}  // namespace tickhall::detail
