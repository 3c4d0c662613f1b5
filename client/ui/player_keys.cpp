#include "ui/player_keys.hpp"

#include <optional>
#include <set>

#include "base/files.hpp"
#include "base/text.hpp"
#include "protocol/player_key.hpp"

namespace tickhall::detail {
namespace {

constexpr std::string_view player_secret_label = "tickhall-player-1 ";
constexpr std::size_t max_key_file = 4096;

/// In order of preference.
enum class KeyChoice : std::uint8_t { killed_with_this_name, this_name, renamed, unused, at_rest };

std::optional<std::string> last_name_in(const std::filesystem::path& folder) {
  const Result<std::string> name = read_text_file(folder / "name", max_key_file);
  return name ? std::optional<std::string>(trim(*name)) : std::nullopt;
}

bool has_several_names(const std::filesystem::path& players) {
  std::set<std::string> names;
  for (int number = 1; number <= PlayerKey::most_at_once; ++number) {
    if (const std::optional<std::string> name = last_name_in(players / std::to_string(number))) names.insert(*name);
  }
  return names.size() > 1;
}

bool suits(KeyChoice choice, const std::filesystem::path& folder, std::string_view name) {
  std::error_code ignored;
  const bool at_rest = !std::filesystem::exists(folder / "playing", ignored);
  if (choice == KeyChoice::killed_with_this_name) return !at_rest && last_name_in(folder) == name;
  if (choice == KeyChoice::this_name) return last_name_in(folder) == name;
  return at_rest && (choice != KeyChoice::unused || !last_name_in(folder));
}

}  // namespace

Result<std::unique_ptr<PlayerKey>> PlayerKey::take(const std::filesystem::path& players, const std::string& name) {
  using enum KeyChoice;
  for (const KeyChoice choice : {killed_with_this_name, this_name, renamed, unused, at_rest}) {
    if (choice == renamed && has_several_names(players)) continue;
    for (int number = 1; number <= most_at_once; ++number) {
      const std::filesystem::path folder = players / std::to_string(number);
      if (!suits(choice, folder, trim(name))) continue;
      std::error_code code;
      std::filesystem::create_directories(folder, code);
      if (code) return file_error("make", folder, code);
      std::unique_ptr<PlayerKey> key(new PlayerKey);
      if (!key->lock_.acquire(folder)) continue;
      if (const Status read = key->read_or_make_secret(folder); !read) return read.error();
      key->folder_ = folder;
      key->rename(name);
      // Without it, another client may take this key after a crash. That is no reason not to play.
      static_cast<void>(write_file(folder / "playing", {}));
      return key;
    }
  }
  return Error{"all the keys in " + quote(players.generic_string()) + " are in use"};
}

Status PlayerKey::read_or_make_secret(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / "secret";
  if (std::error_code unknown; !std::filesystem::exists(file, unknown) && !unknown) {
    secret_ = new_player_secret();
    return replace_file(file, bytes_of(std::string(player_secret_label) + secret_ + "\n"), Readers::owner_only);
  }
  const Result<std::string> text = read_text_file(file, max_key_file);
  if (!text) return text.error();
  const std::string_view line = trim(*text);
  if (line.starts_with(player_secret_label)) secret_ = trim(line.substr(player_secret_label.size()));
  if (secret_.size() == new_player_secret().size()) return {};
  return Error{quote(file.generic_string()) + " is not a player's secret; restore it, or remove it to be a new player"};
}

void PlayerKey::rename(const std::string& name) const {
  static_cast<void>(write_file(folder_ / "name", bytes_of(name)));
}

PlayerKey::~PlayerKey() {
  std::error_code ignored;
  if (!folder_.empty()) std::filesystem::remove(folder_ / "playing", ignored);
}

}  // namespace tickhall::detail
