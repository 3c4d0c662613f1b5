// What the client remembers between runs, and the JSON file that holds it. Passwords are never stored.
#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tickhall/error.hpp>

#include "base/pad_names.hpp"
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
  static constexpr int version = 2;
  static constexpr std::size_t max_recent = 5;
  static constexpr std::size_t max_file_bytes = 256 * 1024;
  static constexpr int max_sensitivity = 400;

  std::string name = "player";
  int volume = 80;         ///< Percent.
  int music_volume = 100;  ///< Percent of that.
  bool rumble = true;
  bool full_screen = false;
  bool network_graph = false;
  GraphicsSetting graphics = GraphicsSetting::automatic;
  Bindings bindings;
  std::vector<RecentServer> recent;  ///< Newest first.

  int mouse_sensitivity = 100;  ///< Percent; for a finger too.
  int stick_sensitivity = 100;
  bool invert_mouse = false;
  bool invert_stick = false;
  /// The keys that the player has changed in each game that names its actions.
  std::map<std::string, std::map<Control, Key>> game_keys;

  void remember(RecentServer server);

  /// `bindings`, with a game's own default keys and then the player's changes to those.
  Bindings bindings_for(const std::string& game, std::span<const NamedAction> actions) const;
  /// For that game alone if it names actions, and else for all that do not.
  void bind_key(const std::string& game, std::span<const NamedAction> actions, Control control, Key key);

  friend bool operator==(const ClientSettings&, const ClientSettings&) = default;
};

/// What is absent keeps its default. An error names the key.
Result<ClientSettings> parse_client_settings(std::string_view text);
std::string format_client_settings(const ClientSettings& settings);

/// A missing file gives the defaults.
Result<ClientSettings> load_client_settings(const std::filesystem::path& path);
Status save_client_settings(const std::filesystem::path& path, const ClientSettings& settings);

}  // namespace tickhall::detail
