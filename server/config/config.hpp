// Gathers a server's settings from its TOML file, its environment and its flags, in rising order of precedence.
#pragma once

#include "cli/command.hpp"
#include "config/settings.hpp"
#include "platform/platform.hpp"

namespace tickhall::detail {

struct ConfigFile {
  struct RoomTable {
    std::string name;
    std::vector<Assignment> assignments;
  };

  std::vector<Assignment> assignments;
  std::vector<RoomTable> rooms;
};

/// `path` is named in errors, and relative paths in the file start from its folder.
Result<ConfigFile> parse_config(std::string_view text, const std::filesystem::path& path);

struct SettingSources {
  std::vector<std::string> games;  ///< The first is the default. Without any, every name passes.
  std::string config_path;         ///< If empty, TICKHALL_CONFIG names the file.
  Environment environment;
  std::vector<Assignment> flags;
};

/// These flags only note what is given in `sources`, which must outlive them.
Flag config_flag(SettingSources& sources);
Flag setting_flag(const Setting& setting, SettingSources& sources);

Result<Settings> load_settings(SettingSources sources);

/// A line for each TICKHALL_ variable that means nothing. They are not errors, because other tools may use that prefix
/// too.
std::vector<std::string> unknown_variables(const Environment& environment);

}  // namespace tickhall::detail
