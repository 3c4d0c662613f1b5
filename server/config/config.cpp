#include "config/config.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/env_file.hpp"

namespace tickhall::detail {
namespace {

constexpr std::size_t max_config_bytes = 1 << 20;
constexpr std::string_view config_variable = "TICKHALL_CONFIG";

/// Kubernetes describes each Service in variables, so one named tickhall gives TICKHALL_PORT=udp://10.0.0.5:7777.
bool describes_service(std::string_view name, std::string_view value) {
  const bool is_link = value.starts_with("udp://") || value.starts_with("tcp://") || value.starts_with("sctp://");
  return (name.ends_with("_PORT") && is_link) || name.find("_PORT_") != std::string_view::npos ||
         name.ends_with("_SERVICE_HOST") || name.ends_with("_SERVICE_PORT");
}

/// An empty variable counts as unset, which lets a compose file pass on variables that nobody gave. One that a flag
/// beats is not even read.
std::vector<Assignment> variable_assignments(const Environment& environment, const std::vector<Assignment>& flags) {
  std::vector<Assignment> assignments;
  for (const Setting& setting : all_settings()) {
    const auto found = environment.find(setting.variable());
    if (found == environment.end() || found->second.empty() || describes_service(found->first, found->second)) continue;
    if (setting.name != "set") {
      if (std::ranges::count(flags, &setting, &Assignment::setting) == 0)
        assignments.push_back({&setting, found->second, found->first});
      continue;
    }
    for (const std::string_view pair : split(found->second, ',')) {
      if (!trim(pair).empty()) assignments.push_back({&setting, std::string(pair), found->first});
    }
  }
  return assignments;
}

Result<ConfigFile> read_config(const SettingSources& sources) {
  std::string path = sources.config_path;
  const auto variable = sources.environment.find(config_variable);
  if (path.empty() && variable != sources.environment.end()) path = variable->second;
  if (path.empty()) return ConfigFile{};
  const Result<std::string> text = read_text_file(path, max_config_bytes);
  if (!text) return text.error();
  return parse_config(*text, path);
}

/// Flags and variables describe `main`, so there they beat the room's own table too.
Status add_rooms(Settings& settings, ConfigFile file, const std::vector<Assignment>& overrides) {
  if (std::ranges::count(file.rooms, "main", &ConfigFile::RoomTable::name) == 0) file.rooms.push_back({"main"});
  const auto main_table = std::ranges::find(file.rooms, "main", &ConfigFile::RoomTable::name);
  std::rotate(file.rooms.begin(), main_table, main_table + 1);
  for (const Assignment& assignment : overrides) {
    if (assignment.setting->scope == Setting::Scope::room) file.rooms.front().assignments.push_back(assignment);
  }
  if (std::ssize(file.rooms) > settings.max_rooms) {
    return Error{fmt::format("the config has {} rooms, but max_rooms is {}", file.rooms.size(), settings.max_rooms)};
  }
  for (const ConfigFile::RoomTable& table : file.rooms) {
    Result<HostedRoomSettings> room = derive_room(settings, table.name, table.assignments);
    if (!room) return room.error();
    settings.rooms.push_back(*std::move(room));
  }
  return {};
}

}  // namespace

Flag config_flag(SettingSources& sources) {
  return {"config", "FILE.toml", "Read settings from this file", into(sources.config_path)};
}

Flag setting_flag(const Setting& setting, SettingSources& sources) {
  const auto note = [&setting, &sources](std::string_view value) {
    const auto earlier = std::ranges::find(sources.flags, &setting, &Assignment::setting);
    if (setting.is_list() && earlier != sources.flags.end()) {
      earlier->value += fmt::format(",{}", value);
      return Status();
    }
    sources.flags.push_back({&setting, std::string(value), fmt::format("--{}", setting.name)});
    return Status();
  };
  return {std::string(setting.name), std::string(setting.value_name), std::string(setting.help), note,
          std::string(setting.group)};
}

Result<Settings> load_settings(SettingSources sources) {
  std::vector<std::string> warnings;
  if (const Status applied = apply_env_file(sources.environment, warnings); !applied) return applied.error();
  std::ranges::copy(unknown_variables(sources.environment), std::back_inserter(warnings));
  Result<ConfigFile> file = read_config(sources);
  if (!file) return file.error();
  std::vector<Assignment> overrides = variable_assignments(sources.environment, sources.flags);
  overrides.insert(overrides.end(), sources.flags.begin(), sources.flags.end());

  Settings settings{.games = sources.games, .warnings = std::move(warnings)};
  if (!settings.games.empty()) settings.room.game = settings.games.front();
  Status status = apply_assignments(settings, file->assignments);
  if (status) status = apply_assignments(settings, overrides);
  if (status) status = add_rooms(settings, *std::move(file), overrides);
  if (!status) return status.error();
  return settings;
}

std::vector<std::string> unknown_variables(const Environment& environment) {
  std::vector<std::string> known{std::string(config_variable), std::string(env_file_variable)};
  for (const Setting& setting : all_settings()) known.push_back(setting.variable());
  std::vector<std::string> lines;
  for (const auto& [name, value] : environment) {
    if (!name.starts_with("TICKHALL_") || std::ranges::count(known, name) > 0 || describes_service(name, value))
      continue;
    lines.push_back(fmt::format("ignoring the unknown variable {}{}", quote(name), suggest(name, known)));
  }
  return lines;
}

}  // namespace tickhall::detail
