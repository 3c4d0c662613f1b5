// Particles, which exist only in the client.
#pragma once

#include <unordered_map>
#include <vector>

#include <tickhall/random.hpp>

#include "render/scene.hpp"

namespace tickhall::detail {

class Particles {
 public:
  /// No more are made while this many live.
  static constexpr std::size_t max_particles = 16384;

  void burst(const Burst& burst);

  /// Ages the particles and runs the emitters of both worlds. `effects` may be null.
  void advance(const World& world, const World* effects, float seconds);

  void append_to(std::vector<Blob>& blobs) const;
  void clear();

 private:
  /// Its place at any age follows from these, so nothing depends on the frame rate.
  struct Particle {
    Vec3 origin;
    Vec3 velocity;
    Vec3 scatter;
    float gravity = 0;
    float size = 0;
    float age = 0;
    float lifetime = 0;
    Colour colour;
    bool glowing = false;
  };

  struct Stream {
    Vec3 last_position;
    /// The fraction of a particle that is due.
    float owed = 0;
    bool alive = true;
  };

  void add(const Burst& like, float age);
  void run(const Emitter& emitter, const Stance& place, Stream& stream, float seconds);

  std::vector<Particle> particles_;
  std::unordered_map<std::uint64_t, Stream> streams_;
  Rng rng_;
};

}  // namespace tickhall::detail
