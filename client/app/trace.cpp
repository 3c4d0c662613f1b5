#include "app/trace.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <tickhall/character_data.hpp>
#include <tickhall/ecs.hpp>

#include "base/files.hpp"
#include "base/text.hpp"
#include "render/local_controls.hpp"

namespace tickhall::detail {

std::string trace_line(double seconds, const ShownMatch& match, std::span<const Sound> sounds) {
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
    line += json_string(player.name.view());
    line += fmt::format(R"(, "local": {}, "x": {}, "y": {}, "z": {}, "id": {}, "score": {})", local, position.x,
                        position.y, position.z, avatar.id, player.score);
    const LocalControls::Seated* seated = match.controls != nullptr ? match.controls->of(avatar) : nullptr;
    // Adding 0 turns -0 into 0.
    if (seated != nullptr && seated->aim)
      line += fmt::format(R"(, "yaw": {}, "pitch": {})", seated->aim->x + 0.0F, seated->aim->y + 0.0F);
    line += '}';
  }
  std::vector<std::uint32_t> hashes;
  for (const Sound& sound : sounds) hashes.push_back(sound.sound.hash);
  return line + fmt::format(R"(], "correction": {}, "sounds": [{}], "flashes": {}, "beams": {}, "projectiles": {}}})"
                            "\n",
                            match.correction, fmt::join(hashes, ", "), match.effects.count<Glow, Not<Projectile>>(),
                            match.effects.count<Beam>(),
                            match.world.count<Projectile>() + match.effects.count<Projectile>());
}

Result<Trace> Trace::create(const std::filesystem::path& path) {
  Trace trace(path);
  if (!trace.file_) return file_error("write", path);
  return trace;
}

Status Trace::write(double seconds, const ShownMatch& match) {
  if (!sounds_) sounds_ = match.world.listen<Sound>();
  file_ << trace_line(seconds, match, sounds_->read()) << std::flush;
  return file_ ? Status{} : file_error("write", path_);
}

}  // namespace tickhall::detail
