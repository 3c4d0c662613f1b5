#include "app/trace.hpp"

#include <algorithm>
#include <cerrno>

#include <fmt/core.h>

#include <tickhall/components.hpp>
#include <tickhall/ecs.hpp>

#include "base/text.hpp"
#include "schema/json.hpp"

namespace tickhall::detail {

Result<Trace> Trace::create(const std::filesystem::path& path) {
  Trace trace(path);
  if (!trace.file_) return trace.failure();
  return trace;
}

Status Trace::write(double seconds, const ShownMatch& match) {
  std::vector<Entity> avatars;
  match.world.each<const Player, const Position>(
      [&](Entity entity, const Player&, const Position&) { avatars.push_back(entity); });
  std::ranges::sort(avatars);

  std::string line = fmt::format(R"({{"t": {:.4f}, "tick": {:.3f}, "players": [)", seconds, match.tick);
  for (const Entity avatar : avatars) {
    const Player& player = *match.world.get<Player>(avatar);
    const Position& position = *match.world.get<Position>(avatar);
    const bool local = std::ranges::find(match.local_avatars, avatar) != match.local_avatars.end();
    line += avatar == avatars.front() ? R"({"name": )" : R"(, {"name": )";
    append_json_string(line, player.name.view());
    line += fmt::format(R"(, "local": {}, "x": {}, "y": {}, "z": {}, "id": {}, "score": {}}})", local, position.x,
                        position.y, position.z, avatar.id, player.score);
  }
  file_ << line << "]}\n" << std::flush;
  return file_ ? Status{} : failure();
}

Error Trace::failure() const {
  return {fmt::format("cannot write {}: {}", quote(path_.string()), std::generic_category().message(errno))};
}

}  // namespace tickhall::detail
