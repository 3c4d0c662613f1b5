// Plays a world's sounds on the default device.
#pragma once

#include <memory>
#include <span>

#include <tickhall/error.hpp>
#include <tickhall/presentation.hpp>

namespace tickhall {
class World;
}

namespace tickhall::detail {

struct AssetPack;

/// Where a view hears from: its Eye's `position` and `focus`.
struct Ear {
  Vec3 camera{0, 0, 1};
  Vec3 focus{0, 0, 0};
};

class Audio {
 public:
  /// Starts SDL's audio. Fails without a device, and a client then plays on in silence.
  static Result<std::unique_ptr<Audio>> open();
  ~Audio();

  /// `assets` may be null. Stops what is playing.
  void set_assets(const std::shared_ptr<const AssetPack>& assets);

  /// Both from 0 to 1. Music is played at their product.
  void set_volume(float volume, float music = 1);

  /// Call once a frame: says who listens from where, and starts and stops the world's SoundLoops.
  void advance(const World& world, std::span<const Entity> avatars, std::span<const Ear> ears);

  void play(const Sound& sound);

  /// Stops everything, for a pause or a seek. Loops start again at the next `advance`.
  void silence();

 private:
  struct State;
  explicit Audio(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace tickhall::detail
