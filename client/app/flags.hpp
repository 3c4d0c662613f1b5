// The command line of tickhall-client.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <tickhall/client.hpp>

#include "base/address.hpp"
#include "cli/command.hpp"

namespace tickhall::detail {

struct ClientFlags {
  /// An empty server opens the connect screen, and an empty name is the one in the settings.
  ClientOptions client{.server = "", .name = ""};
  std::vector<Address> search;
  /// The launch file in use, and the server to start for it with its flags.
  std::filesystem::path launch;
  std::vector<std::string> start;

  std::filesystem::path replay;
  std::filesystem::path ghost;
  std::filesystem::path view;
  std::string clip;
  double seek = 0;
  int shot = 0;
  std::string follow;
  bool inspect = false;

  bool guest = false;
  bool headless = false;
  int width = 1280;
  int height = 720;
  std::optional<double> duration;
  std::filesystem::path settings;
  std::filesystem::path cache;
  int cache_megabytes = 2000;
  std::filesystem::path pad_script;
  std::filesystem::path screenshot;
  std::filesystem::path dump;
  std::filesystem::path trace;

  /// Whether the command line names what to join, in which case the pad script's clock waits for that.
  bool joins_at_once() const { return !client.server.empty() || !start.empty() || !replay.empty() || !view.empty(); }
};

/// Its flags write to `flags`.
CommandSyntax client_syntax(ClientFlags& flags);

/// Takes the server's address, or else the launch file, and refuses flags that do not go together.
Status complete_flags(ClientFlags& flags, const ParsedCommand& parsed);

}  // namespace tickhall::detail
