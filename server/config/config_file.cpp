// Reads the TOML file into assignments that remember their lines.
#include <algorithm>

#include <fmt/format.h>
#include <toml++/toml.h>

#include "base/text.hpp"
#include "config/config.hpp"

namespace tickhall::detail {
namespace {

/// toml++ bounds the nesting of values, but recurses once for each part of a dotted key.
constexpr std::ptrdiff_t max_dots_on_a_line = 200;

class ConfigReader {
 public:
  explicit ConfigReader(std::filesystem::path path) : path_(std::move(path)) {}

  Result<ConfigFile> read(const toml::table& root) const {
    ConfigFile file;
    for (const auto& [key, node] : root) {
      const bool is_rooms = equal_ignoring_case(key.str(), "rooms") || equal_ignoring_case(key.str(), "room");
      const Status status = is_rooms ? read_rooms(key, node, file) : read_key(key, node, file.assignments);
      if (!status) return status.error();
    }
    return file;
  }

  Error error_at(std::size_t line, std::string_view message) const { return {origin(line, message)}; }

 private:
  std::string origin(std::size_t line, std::string_view what) const {
    return fmt::format("{}:{}: {}", path_.string(), line, what);
  }

  Status read_rooms(const toml::key& rooms_key, const toml::node& rooms, ConfigFile& file) const {
    constexpr std::string_view hint = "write each room as a table of its own, such as [rooms.arena]";
    if (!rooms.is_table()) return error_at(line_of(rooms_key), hint);
    for (const auto& [key, node] : *rooms.as_table()) {
      if (!node.is_table()) return error_at(line_of(key), hint);
      const Result<std::string> name = parse_room_name(key.str());
      if (!name) return error_at(line_of(key), name.error().message);
      if (std::ranges::count(file.rooms, *name, &ConfigFile::RoomTable::name) > 0) {
        return error_at(line_of(key), fmt::format("there are two rooms named {}", *name));
      }
      file.rooms.push_back({*name});
      for (const auto& [room_key, value] : *node.as_table()) {
        if (Status status = read_key(room_key, value, file.rooms.back().assignments); !status) return status;
      }
    }
    return {};
  }

  Status read_key(const toml::key& key, const toml::node& node, std::vector<Assignment>& out) const {
    const Result<const Setting*> found = find_setting(key.str());
    if (!found) return error_at(line_of(key), found.error().message);
    const Setting* const setting = *found;
    if (std::ranges::count(out, setting, &Assignment::setting) > 0) {
      return error_at(line_of(key), fmt::format("{} is set twice", setting->key()));
    }
    if (setting->name == "set" && node.is_table()) {
      for (const auto& [option, value] : *node.as_table()) {
        if (Status status = add(setting, std::string(option.str()) + "=", value, out); !status) return status;
      }
      return {};
    }
    if (setting->name == "set" && node.is_array()) {
      for (const toml::node& pair : *node.as_array()) {
        if (Status status = add(setting, "", pair, out); !status) return status;
      }
      return {};
    }
    return add(setting, "", node, out);
  }

  Status add(const Setting* setting, const std::string& prefix, const toml::node& node,
             std::vector<Assignment>& out) const {
    const std::size_t line = node.source().begin.line;
    std::optional<std::string> text = scalar_text(node);
    if (!text) return error_at(line, fmt::format("{} takes a text, a number, true or false", setting->key()));
    if (setting->is_path() && !text->empty()) text = (path_.parent_path() / *text).string();
    out.push_back({setting, prefix + *text, origin(line, setting->key())});
    return {};
  }

  static std::optional<std::string> scalar_text(const toml::node& node) {
    if (const auto* text = node.as_string()) return text->get();
    if (const auto* whole = node.as_integer()) return std::to_string(whole->get());
    if (const auto* number = node.as_floating_point()) return fmt::format("{}", number->get());
    if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
    return std::nullopt;
  }

  static std::size_t line_of(const toml::key& key) { return key.source().begin.line; }

  std::filesystem::path path_;
};

}  // namespace

Result<ConfigFile> parse_config(std::string_view text, const std::filesystem::path& path) {
  const ConfigReader reader(path);
  const std::vector<std::string_view> lines = split(text, '\n');
  for (std::size_t index = 0; index < lines.size(); ++index) {
    if (std::ranges::count(lines[index], '.') > max_dots_on_a_line) return reader.error_at(index + 1, "too many dots");
  }
  try {
    return reader.read(toml::parse(text));
  } catch (const toml::parse_error& problem) {
    return reader.error_at(problem.source().begin.line, one_line(problem.description()));
  }
}

}  // namespace tickhall::detail
