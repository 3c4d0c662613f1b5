// What a bot does beyond its pad: it aims, points and sends commands, knowing only the game's descriptors.
#pragma once

#include <tickhall/client.hpp>
#include <tickhall/random.hpp>

#include "base/clock.hpp"

namespace tickhall::detail {

class Whims {
 public:
  explicit Whims(std::uint64_t seed) : random_{seed} {}

  /// Call it once a frame. It adds an aim and a pointer to `pad` if the avatar has them, and now and then sends a
  /// command.
  void act(Client& client, int slot, PadState& pad, Instant now);

 private:
  Rng random_;
  Instant next_;
  Instant next_command_;
  float yaw_ = 0;
  std::optional<PadState::Ray> ray_;
};

}  // namespace tickhall::detail
