#include "ui/launch_file.hpp"

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "ui/settings_json.hpp"

namespace tickhall::detail {
namespace {

Status read_launch_text(const SettingsJson& value, std::string_view key, std::string& out) {
  if (!value.is_string() || !is_printable(value.get<std::string>()))
    return Error{fmt::format("{} must be one line of text", key)};
  out = value.get<std::string>();
  return {};
}

Status read_start(const SettingsJson& value, std::vector<std::string>& out) {
  if (!value.is_array() || value.empty()) {
    return Error{R"(start must list a program and its flags, such as ["tickhall-server", "--game", "waves"])"};
  }
  for (const SettingsJson& word : value) {
    if (word.is_number()) {
      out.push_back(word.dump());
    } else if (Status read = read_launch_text(word, "each part of start", out.emplace_back()); !read) {
      return read;
    }
  }
  return {};
}

Status read_launch_entry(const std::string& key, const SettingsJson& value, LaunchFile& file) {
  if (key == "server") return read_launch_text(value, key, file.server);
  if (key == "server_key") return read_launch_text(value, key, file.server_key);
  if (key == "room") return read_launch_text(value, key, file.room);
  if (key == "start") return read_start(value, file.start);
  if (key == "version") return {};
  const std::vector<std::string> keys{"version", "server", "server_key", "room", "start"};
  return Error{fmt::format("unknown key {}{}", quote(key), suggest(key, keys))};
}

}  // namespace

Result<LaunchFile> parse_launch_file(std::string_view text) {
  const Result<SettingsJson> root = parse_settings_json(text);
  if (!root) return root.error();
  if (root->contains("version") && (*root)["version"] != LaunchFile::version) {
    return Error{fmt::format("its version is not {}, which is the one that this client reads", LaunchFile::version)};
  }
  LaunchFile file;
  for (const auto& [key, value] : root->items()) {
    if (const Status status = read_launch_entry(to_lower(key), value, file); !status) return status.error();
  }
  if (file.server.empty() == file.start.empty()) return Error{"it must have either server or start"};
  return file;
}

Result<LaunchFile> load_launch_file(const std::filesystem::path& path) {
  const Result<Bytes> bytes = read_file(path, LaunchFile::max_file_bytes);
  if (!bytes) return bytes.error();
  Result<LaunchFile> file = parse_launch_file(text_of(*bytes));
  if (!file) return Error{fmt::format("launch file {}: {}", quote(path.generic_string()), file.error().message)};
  return file;
}

}  // namespace tickhall::detail
