#include "ui/settings.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "ui/settings_json.hpp"

namespace tickhall::detail {
namespace {

constexpr std::array<std::string_view, 3> graphics_names{"automatic", "fast", "best"};

Error bad_setting(std::string_view key, std::string_view wanted) {
  return {fmt::format("{} must be {}", quote(key), wanted)};
}

Status read_setting(const SettingsJson& value, std::string_view key, bool& out) {
  if (!value.is_boolean()) return bad_setting(key, "true or false");
  out = value.get<bool>();
  return {};
}

Status read_setting(const SettingsJson& value, std::string_view key, std::string& out) {
  if (!value.is_string() || !is_printable(value.get_ref<const std::string&>()))
    return bad_setting(key, "a line of text");
  out = value.get<std::string>();
  return {};
}

Status read_percent(const SettingsJson& value, std::string_view key, int most, int& out) {
  const double number = value.is_number() ? value.get<double>() : -1;
  if (number < 0 || number > most || number != std::floor(number)) {
    return bad_setting(key, fmt::format("a whole percentage from 0 to {}", most));
  }
  out = static_cast<int>(number);
  return {};
}

Status read_dead_zone(const SettingsJson& value, float& out) {
  int percent = 0;
  Status status = read_percent(value, "dead_zone", static_cast<int>(Bindings::max_dead_zone * 100), percent);
  out = static_cast<float>(percent) / 100;
  return status;
}

Status read_graphics(const SettingsJson& value, GraphicsSetting& out) {
  const std::string name = value.is_string() ? to_lower(trim(value.get_ref<const std::string&>())) : "";
  const auto* found = std::ranges::find(graphics_names, name);
  if (found == graphics_names.end()) return bad_setting("graphics", R"("automatic", "fast" or "best")");
  out = static_cast<GraphicsSetting>(found - graphics_names.begin());
  return {};
}

Status read_bindings(const SettingsJson& map, const std::string& key, Bindings& bindings) {
  if (!map.is_object()) return bad_setting(key, "an object of controls");
  for (const auto& [name, value] : map.items()) {
    const std::optional<Control> control = control_named(name);
    if (!control || std::ranges::find(game_controls, *control) == game_controls.end()) {
      return Error{fmt::format("{} in {} is not one of a game's controls", quote(name), quote(key))};
    }
    const std::string text = value.is_string() ? value.get<std::string>() : "";
    const std::optional<Control> source = control_named(text);
    if (key == "keys" && is_bindable(key_named(text))) {
      bindings.bind(*control, key_named(text));
    } else if (key == "pad" && source && !opens_menu(*source)) {
      bindings.bind(*control, *source);
    } else {
      return bad_setting(fmt::format("{}.{}", key, name),
                         key == "keys" ? R"(a key such as "Space")" : R"(a pad control such as "a" or "-leftx")");
    }
  }
  return {};
}

Status read_game_keys(const SettingsJson& games, ClientSettings& settings) {
  if (!games.is_object()) return bad_setting("game_keys", "an object of games");
  for (const auto& [game, keys] : games.items()) {
    Bindings checked;
    if (Status status = read_bindings(keys, "keys", checked); !status) return status;
    for (const auto& [name, key] : keys.items())
      settings.game_keys[game][*control_named(name)] = key_named(key.get<std::string>());
  }
  return {};
}

Bindings with_default_keys(Bindings bindings, std::span<const NamedAction> actions) {
  for (const NamedAction& action : actions) {
    const std::optional<Control> control = control_named(action.control);
    if (control && is_bindable(key_named(action.key))) bindings.bind(*control, key_named(action.key));
  }
  return bindings;
}

Status read_recent(const SettingsJson& list, std::vector<RecentServer>& recent) {
  if (!list.is_array()) return bad_setting("recent", "a list");
  for (const SettingsJson& item : list) {
    if (!item.is_object() || !item.contains("address")) return bad_setting("recent", "objects with an address");
    RecentServer server{.room = "main"};
    for (const auto& [key, out] :
         {std::pair{"address", &server.address}, {"room", &server.room}, {"game", &server.game}}) {
      if (!item.contains(key)) continue;
      if (Status status = read_setting(item[key], key, *out); !status) return status;
    }
    if (recent.size() < ClientSettings::max_recent) recent.push_back(std::move(server));
  }
  return {};
}

Status read_entry(const std::string& key, const SettingsJson& value, ClientSettings& settings) {
  if (key == "name") return read_setting(value, key, settings.name);
  if (key == "volume") return read_percent(value, key, 100, settings.volume);
  if (key == "music_volume") return read_percent(value, key, 100, settings.music_volume);
  if (key == "rumble") return read_setting(value, key, settings.rumble);
  if (key == "full_screen") return read_setting(value, key, settings.full_screen);
  if (key == "network_graph") return read_setting(value, key, settings.network_graph);
  if (key == "graphics") return read_graphics(value, settings.graphics);
  if (key == "dead_zone") return read_dead_zone(value, settings.bindings.dead_zone);
  if (key == "keys" || key == "pad") return read_bindings(value, key, settings.bindings);
  if (key == "recent") return read_recent(value, settings.recent);
  if (key == "mouse_sensitivity")
    return read_percent(value, key, ClientSettings::max_sensitivity, settings.mouse_sensitivity);
  if (key == "stick_sensitivity")
    return read_percent(value, key, ClientSettings::max_sensitivity, settings.stick_sensitivity);
  if (key == "invert_mouse") return read_setting(value, key, settings.invert_mouse);
  if (key == "invert_stick") return read_setting(value, key, settings.invert_stick);
  if (key == "game_keys") return read_game_keys(value, settings);
  if (key == "version") return {};
  const std::vector<std::string> keys{
      "version",           "name",         "volume",       "rumble",    "full_screen", "network_graph",
      "graphics",          "dead_zone",    "keys",         "pad",       "recent",      "mouse_sensitivity",
      "stick_sensitivity", "invert_mouse", "invert_stick", "game_keys", "music_volume"};
  return Error{fmt::format("unknown key {}{}", quote(key), suggest(key, keys))};
}

}  // namespace

void ClientSettings::remember(RecentServer server) {
  std::erase_if(recent,
                [&](const RecentServer& old) { return old.address == server.address && old.room == server.room; });
  recent.insert(recent.begin(), std::move(server));
  if (recent.size() > max_recent) recent.pop_back();
}

Bindings ClientSettings::bindings_for(const std::string& game, std::span<const NamedAction> actions) const {
  Bindings own = with_default_keys(bindings, actions);
  if (const auto changed = game_keys.find(game); changed != game_keys.end() && !actions.empty()) {
    for (const auto& [control, key] : changed->second) own.bind(control, key);
  }
  return own;
}

void ClientSettings::bind_key(const std::string& game, std::span<const NamedAction> actions, Control control, Key key) {
  if (actions.empty()) return bindings.bind(control, key);
  const Bindings usual = with_default_keys(bindings, actions);
  Bindings own = bindings_for(game, actions);
  own.bind(control, key);
  game_keys.erase(game);
  for (const Control one : game_controls) {
    if (own.keys[one] != usual.keys[one]) game_keys[game][one] = own.keys[one];
  }
}

Result<ClientSettings> parse_client_settings(std::string_view text) {
  const Result<SettingsJson> root = parse_settings_json(text);
  if (!root) return root.error();
  if (root->contains("version") && (*root)["version"] != 1 && (*root)["version"] != ClientSettings::version) {
    return Error{
        fmt::format("its version is not 1 or {}, which are those that this client reads", ClientSettings::version)};
  }
  ClientSettings settings;
  for (const auto& [key, value] : root->items()) {
    if (const Status status = read_entry(to_lower(key), value, settings); !status) return status.error();
  }
  return settings;
}

std::string format_client_settings(const ClientSettings& settings) {
  SettingsJson root;
  root["version"] = ClientSettings::version;
  root["name"] = settings.name;
  root["volume"] = settings.volume;
  if (settings.music_volume != ClientSettings().music_volume) root["music_volume"] = settings.music_volume;
  root["rumble"] = settings.rumble;
  root["full_screen"] = settings.full_screen;
  root["network_graph"] = settings.network_graph;
  root["graphics"] = graphics_names[static_cast<std::size_t>(settings.graphics)];
  root["dead_zone"] = std::lround(settings.bindings.dead_zone * 100);
  for (const Control control : game_controls) {
    const std::string name(control_name(control));
    root["keys"][name] = key_name(settings.bindings.keys[control]);
    root["pad"][name] = control_name(settings.bindings.pad[control]);
  }
  root["mouse_sensitivity"] = settings.mouse_sensitivity;
  root["stick_sensitivity"] = settings.stick_sensitivity;
  root["invert_mouse"] = settings.invert_mouse;
  root["invert_stick"] = settings.invert_stick;
  for (const auto& [game, keys] : settings.game_keys) {
    for (const auto& [control, key] : keys) root["game_keys"][game][control_name(control)] = key_name(key);
  }
  root["recent"] = SettingsJson::array();
  for (const RecentServer& server : settings.recent) {
    root["recent"].push_back({{"address", server.address}, {"room", server.room}, {"game", server.game}});
  }
  return root.dump(2, ' ', false, SettingsJson::error_handler_t::replace) + '\n';
}

Result<ClientSettings> load_client_settings(const std::filesystem::path& path) {
  if (std::error_code code; !std::filesystem::exists(path, code)) return ClientSettings{};
  const Result<Bytes> bytes = read_file(path, ClientSettings::max_file_bytes);
  if (!bytes) return bytes.error();
  if (bytes->empty()) return ClientSettings{};
  Result<ClientSettings> settings = parse_client_settings(text_of(*bytes));
  if (!settings)
    return Error{fmt::format("settings file {}: {}", quote(path.generic_string()), settings.error().message)};
  return settings;
}

Status save_client_settings(const std::filesystem::path& path, const ClientSettings& settings) {
  // If this fails so does the writing, with a message that names the file.
  std::error_code ignored;
  std::filesystem::create_directories(path.parent_path(), ignored);
  return replace_file(path, bytes_of(format_client_settings(settings)));
}

}  // namespace tickhall::detail
