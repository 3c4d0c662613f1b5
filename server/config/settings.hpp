// What a host can set, and the one table of settings behind flags, variables, TOML keys and the admin API.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <tickhall/end_reason.hpp>
#include <tickhall/error.hpp>

#include "base/address.hpp"
#include "base/clock.hpp"
#include "log/log.hpp"
#include "net/identity.hpp"
#include "net/server_limits.hpp"

namespace tickhall::detail {

struct HostedRoomSettings {
  std::string name = "main";
  std::string game;
  std::filesystem::path level;
  std::map<std::string, std::string> options;
  /// Where each option was set. Only the game can tell that one is wrong, long after the settings are read.
  std::map<std::string, std::string> option_origins;
  std::optional<std::uint64_t> seed;  ///< Random if absent.
  int tick_rate = 60;
  int snapshot_rate = 0;  ///< 0 leaves it to the game.
  int max_clients = 256;
  std::string password;
  std::optional<int> budget;  ///< In kbit/s; 0 means no limit.
  int grace_seconds = 60;
  bool keep_awake = false;
  bool recorded = true;
  bool saved = true;
  std::optional<bool> listed;
  /// Under `watch`: the file in which that leaves a line for the players.
  std::filesystem::path watched;

  /// Under `watch` a failed game is soon back, so its players wait for it.
  EndReason failure_reason() const { return watched.empty() ? EndReason::game_failed : EndReason::restarting; }
  bool is_listed() const { return listed.value_or(name == "main"); }
};

struct Settings {
  std::vector<std::string> games;     ///< The choices for `game`; not itself a setting.
  std::vector<std::string> warnings;  ///< About the sources, for the log.

  HostedRoomSettings room;                ///< What every room starts from. Its `max_clients` is also the server's.
  std::vector<HostedRoomSettings> rooms;  ///< The rooms that exist from the start, `main` first.

  std::string name = "Tickhall";
  Address bind{IpAddress::v4(0, 0, 0, 0), default_port};
  bool discovery = true;
  ServerLimits limits;
  int download_megabits = 200;
  std::optional<ServerKey> ticket_key;

  std::optional<HostAndPort> web;
  std::filesystem::path web_files;
  std::optional<HostAndPort> public_address;  ///< Port 0 means the game's own.
  std::vector<IpRange> trusted_proxies;

  int workers = 0;  ///< 0 means one for each core.
  int max_rooms = 256;
  bool on_demand = false;
  std::optional<int> rooms_per_address;  ///< 0 means no limit. If absent, a share of those that are free.
  Seconds room_timeout{300};

  std::filesystem::path record;
  int record_cap = 0;  ///< In MB; 0 means no cap.
  int record_seconds = 3600;
  std::filesystem::path state;
  int save_seconds = 5;

  std::optional<HostAndPort> http;
  std::string admin_token;
  bool agones = false;
  LogFormat log_format = LogFormat::text;
  LogLevel log_level = LogLevel::info;
  std::optional<Seconds> duration;
  std::filesystem::path report;
};

struct Setting {
  enum class Scope { room, server };

  std::string_view name;        ///< As a flag, without the dashes in front.
  std::string_view value_name;  ///< Empty for a switch, which also takes true or false.
  Scope scope;
  std::string_view group;
  std::string_view help;
  Status (*apply)(Settings& settings, std::string_view value);

  std::string key() const;
  std::string variable() const;
  bool is_path() const { return value_name == "FILE" || value_name == "DIR"; }
  bool is_list() const { return value_name.ends_with(",..."); }
  bool is_text() const { return value_name == "TEXT" || value_name == "NAME" || is_path(); }
};

std::span<const Setting> all_settings();

/// Ignores letter case, and takes "-" and "_" alike. The error suggests the nearest key.
Result<const Setting*> find_setting(std::string_view key);

/// One value that a host gave, and the words that lead them back to it.
struct Assignment {
  const Setting* setting = nullptr;
  std::string value;
  std::string origin;
};

Status apply_assignments(Settings& settings, std::span<const Assignment> assignments);

/// A room that starts from `settings.room`. One that plays another game inherits neither the level nor the options.
Result<HostedRoomSettings> derive_room(const Settings& settings, std::string_view name,
                                       std::span<const Assignment> assignments);

/// Room names end up in file names, URLs and metric labels, so they are kept plain. Letters become lower case.
Result<std::string> parse_room_name(std::string_view name);

}  // namespace tickhall::detail
