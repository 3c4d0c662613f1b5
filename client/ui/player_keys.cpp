#include "ui/player_keys.hpp"

#include "base/files.hpp"
#include "base/text.hpp"
#include "protocol/player_key.hpp"

namespace tickhall::detail {
namespace {

constexpr std::string_view player_secret_label = "tickhall-player-1 ";
constexpr std::size_t max_key_file = 4096;

enum class KeyChoice : std::uint8_t { same_name, at_rest };

bool suits(KeyChoice choice, const std::filesystem::path& folder, const std::string& name) {
  std::error_code ignored;
  if (choice == KeyChoice::at_rest) return !std::filesystem::exists(folder / "playing", ignored);
  const Result<std::string> last = read_text_file(folder / "name", max_key_file);
  return last && trim(*last) == trim(name);
}

}  // namespace

Result<std::unique_ptr<PlayerKey>> PlayerKey::take(const std::filesystem::path& players, const std::string& name) {
  for (const KeyChoice choice : {KeyChoice::same_name, KeyChoice::at_rest}) {
    for (int number = 1; number <= most_at_once; ++number) {
      const std::filesystem::path folder = players / std::to_string(number);
      if (!suits(choice, folder, name)) continue;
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
