// Decides which of a world's sounds this client hears, how loud and from which side.
#pragma once

#include <map>
#include <optional>

#include "audio/audio.hpp"
#include "audio/mixer.hpp"

namespace tickhall::detail {

/// Its voices point at sounds that it owns.
class Soundscape {
 public:
  /// Synthesises every sound, and decodes the short ones, now, so that none is late. `assets` may be null.
  explicit Soundscape(std::shared_ptr<const AssetPack> assets = {});

  void listen(std::span<const Entity> avatars, std::span<const Ear> ears);

  /// Nothing for a sound that is unknown, too far away or meant for someone else.
  std::optional<Voice> voice_for(const Sound& sound) const;

  /// The world's audible loops, loudest first.
  std::vector<Voice> loops(const World& world) const;

 private:
  Vec2 gain_at(Vec3 position, float range) const;

  std::shared_ptr<const AssetPack> assets_;
  std::map<std::uint32_t, SampledSound> prepared_;
  std::vector<Entity> avatars_;
  std::vector<Ear> ears_;
};

}  // namespace tickhall::detail
