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

/// TOML's whole numbers end at 2^63, and a seed goes to 2^64. So long ones are put in quotes before it is parsed.
/// `open_quote` is that of the string in which the line starts, and becomes that of the one in which it ends.
std::string quote_long_numbers(std::string_view line, char& open_quote) {
  constexpr std::size_t fewest_digits = 19;
  std::string out;
  std::size_t at = 0;
  for (; at < line.size() && (open_quote != 0 || line[at] != '#'); ++at) {
    const char letter = line[at];
    out += letter;
    if (open_quote == '"' && letter == '\\' && at + 1 < line.size()) out += line[++at];
    if (letter == '"' || letter == '\'')
      open_quote = open_quote == 0 ? letter : open_quote == letter ? '\0' : open_quote;
    if (open_quote != 0 || letter != '=') continue;
    const std::string_view value = line.substr(at + 1, line.find_first_of(",}#", at) - at - 1);
    if (trim(value).size() < fewest_digits || trim(value).find_first_not_of("0123456789") != std::string_view::npos)
      continue;
    out += fmt::format("'{}'", trim(value));
    at += value.size();
  }
  return out.append(line.substr(at));
}

class ConfigReader {
 public:
  ConfigReader(std::filesystem::path path, std::span<const std::string> lines)
      : path_(std::move(path)), lines_(lines) {}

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
    if (setting->is_list() && node.is_array()) {
      std::string joined;
      for (const toml::node& entry : *node.as_array()) joined += scalar_text(entry).value_or("[]") + ",";
      out.push_back({setting, joined, origin(line_of(key), setting->key())});
      return {};
    }
    return add(setting, "", node, out);
  }

  Status add(const Setting* setting, const std::string& prefix, const toml::node& node,
             std::vector<Assignment>& out) const {
    const std::size_t line = node.source().begin.line;
    std::optional<std::string> text = scalar_text(node);
    if (!text) return error_at(line, fmt::format("{} takes a text, a number, true or false", setting->key()));
    // An option may be a number or a text, and only 2.0 cannot serve as both.
    const bool is_fraction = node.is_floating_point() && text->find('.') != std::string::npos;
    if (node.is_number() && (setting->is_text() || (setting->name == "set" && is_fraction))) text = as_written(node);
    if (setting->name == "set" && is_fraction) std::erase(*text, '_');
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

  /// A password of 1.10 is not 1.1.
  std::string as_written(const toml::node& number) const {
    const toml::source_position start = number.source().begin;
    std::string_view rest = lines_[start.line - 1];
    for (std::size_t column = 1; column < start.column; ++column) rest.remove_prefix(first_sequence(rest).size());
    return std::string(rest.substr(0, rest.find_first_of(" \t,]}#")));
  }

  static std::size_t line_of(const toml::key& key) { return key.source().begin.line; }

  std::filesystem::path path_;
  std::span<const std::string> lines_;
};

}  // namespace

Result<ConfigFile> parse_config(std::string_view text, const std::filesystem::path& path) {
  std::vector<std::string> lines;
  std::string widened;
  char open_quote = 0;
  for (const std::string_view line : split(text, '\n'))
    widened += lines.emplace_back(quote_long_numbers(line, open_quote)) + '\n';
  const ConfigReader reader(path, lines);
  for (std::size_t index = 0; index < lines.size(); ++index) {
    if (std::ranges::count(lines[index], '.') > max_dots_on_a_line) return reader.error_at(index + 1, "too many dots");
  }
  try {
    return reader.read(toml::parse(widened));
  } catch (const toml::parse_error& problem) {
    return reader.error_at(problem.source().begin.line, one_line(problem.description()));
  }
}

}  // namespace tickhall::detail
