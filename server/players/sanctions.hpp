// The players whom the host has banned or silenced, by id.
#pragma once

#include <cstdint>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <tickhall/error.hpp>

namespace tickhall::detail {

inline constexpr std::string_view sanctions_file = "players.txt";

enum class Sanction : std::uint8_t { banned, silenced };

std::string_view name_of(Sanction sanction);

/// Any thread may call it. A sanction holds for all the seats of a client.
class Sanctions {
 public:
  bool holds(Sanction sanction, std::string_view id) const;
  /// Returns whether that changed anything.
  bool set(Sanction sanction, std::string_view id, bool imposed);
  std::vector<std::string> list(Sanction sanction) const;

  /// A line is "banned ID" or "silenced ID". An error starts with its number.
  Status read(std::string_view text);
  std::string to_text() const;

 private:
  mutable std::mutex mutex_;
  std::set<std::pair<Sanction, std::string>> imposed_;
};

}  // namespace tickhall::detail
