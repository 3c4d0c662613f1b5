#include "players/sanctions.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "protocol/player_key.hpp"

namespace tickhall::detail {

std::string_view name_of(Sanction sanction) { return sanction == Sanction::banned ? "banned" : "silenced"; }

bool Sanctions::holds(Sanction sanction, std::string_view id) const {
  const std::scoped_lock lock(mutex_);
  return imposed_.contains({sanction, std::string(client_player_id(id))});
}

bool Sanctions::set(Sanction sanction, std::string_view id, bool imposed) {
  const std::pair entry(sanction, std::string(client_player_id(id)));
  const std::scoped_lock lock(mutex_);
  return imposed ? imposed_.insert(entry).second : imposed_.erase(entry) > 0;
}

std::vector<std::string> Sanctions::list(Sanction sanction) const {
  std::vector<std::string> ids;
  const std::scoped_lock lock(mutex_);
  for (const auto& [kind, id] : imposed_) {
    if (kind == sanction) ids.push_back(id);
  }
  return ids;
}

Status Sanctions::read(std::string_view text) {
  int number = 0;
  for (const std::string_view written : split(text, '\n')) {
    ++number;
    const std::string_view line = trim(written.substr(0, written.find('#')));
    if (line.empty()) continue;
    const std::string_view word = line.substr(0, line.find_first_of(" \t"));
    const std::string_view id = trim(line.substr(word.size()));
    const Sanction sanction = equal_ignoring_case(word, "banned") ? Sanction::banned : Sanction::silenced;
    if (!equal_ignoring_case(word, name_of(sanction)) || !is_player_id(id))
      return Error{fmt::format(R"({}: {} is not "banned ID" or "silenced ID")", number, quote(line))};
    set(sanction, id, true);
  }
  return {};
}

std::string Sanctions::to_text() const {
  std::string text = "# Tickhall players, version 1: banned ID, or silenced ID\n";
  const std::scoped_lock lock(mutex_);
  for (const auto& [sanction, id] : imposed_) text += fmt::format("{} {}\n", name_of(sanction), id);
  return text;
}

}  // namespace tickhall::detail
