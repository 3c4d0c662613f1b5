// What the client remembers between runs, and the JSON file that holds it. Passwords are never stored.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <tickhall/error.hpp>

#include "input/bindings.hpp"

namespace tickhall::detail {

struct RecentServer {
  std::string address;
  std::string room;
  std::string game;

  friend bool operator==(const RecentServer&, const RecentServer&) = default;
};

enum class GraphicsSetting : std::uint8_t { automatic, fast, best };

struct ClientSettings {
  static constexpr int version = 1;
  static constexpr std::size_t max_recent = 5;
  static constexpr std::size_t max_file_bytes = 64 * 1024;

  std::string name = "player";
  int volume = 80;  ///< Percent.
  bool rumble = true;
  bool full_screen = false;
  bool network_graph = false;
  GraphicsSetting graphics = GraphicsSetting::automatic;
  Bindings bindings;
  std::vector<RecentServer> recent;  ///< Newest first.

  void remember(RecentServer server);

  friend bool operator==(const ClientSettings&, const ClientSettings&) = default;
};

/// What is absent keeps its default. An error names the key.
Result<ClientSettings> parse_client_settings(std::string_view text);
std::string format_client_settings(const ClientSettings& settings);

/// A missing file gives the defaults.
Result<ClientSettings> load_client_settings(const std::filesystem::path& path);
Status save_client_settings(const std::filesystem::path& path, const ClientSettings& settings);

}  // namespace tickhall::detail
