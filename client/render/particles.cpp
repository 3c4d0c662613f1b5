#include "render/particles.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "render/colours.hpp"

namespace tickhall::detail {

void Particles::add(const Burst& like, float age) {
  const float height = rng_.between(-1, 1);
  const float angle = rng_.between(0, glm::two_pi<float>());
  const float ring = std::sqrt(1 - height * height);
  const Vec3 direction{ring * std::cos(angle), height, ring * std::sin(angle)};
  constexpr float longest = 10;
  particles_.push_back({like.position, like.velocity, direction * like.spread * rng_.between(0.3F, 1), like.gravity,
                        like.size * rng_.between(0.7F, 1.2F), age,
                        std::clamp(like.seconds, 0.01F, longest) * rng_.between(0.6F, 1), like.colour, like.glowing});
}

void Particles::burst(const Burst& burst) {
  for (int i = 0; i < burst.count && particles_.size() < max_particles; ++i) add(burst, 0);
}

void Particles::run(const Emitter& emitter, const Stance& place, Stream& stream, float seconds) {
  const Vec3 position = place.position + place.rotation * emitter.offset;
  Vec3 before = std::exchange(stream.last_position, position);
  constexpr float teleport_metres = 20;
  if (glm::distance(before, position) > teleport_metres) before = position;

  Burst like{.colour = emitter.colour,
             .velocity = place.rotation * emitter.velocity,
             .spread = emitter.spread,
             .size = emitter.size,
             .seconds = emitter.seconds,
             .gravity = emitter.gravity,
             .glowing = emitter.glowing};
  constexpr float highest_rate = 2000;
  const float due = std::clamp(emitter.rate, 0.0F, highest_rate) * seconds;
  if (!(due > 0)) return;
  // Each is born where the emitter was at its time, which keeps a fast trail unbroken.
  for (stream.owed += due; stream.owed >= 1 && particles_.size() < max_particles;) {
    const float ago = --stream.owed / due;
    like.position = glm::mix(position, before, ago);
    add(like, ago * seconds);
  }
  stream.owed = glm::fract(stream.owed);
}

void Particles::advance(const World& world, const World* effects, float seconds) {
  for (Particle& particle : particles_) particle.age += seconds;
  for (auto& [id, stream] : streams_) stream.alive = false;
  const auto run_all = [&](const World& source, std::uint64_t mark) {
    source.each<const Emitter>([&](Entity entity, const Emitter& emitter) {
      const std::optional<Stance> place = place_of(source, entity);
      if (!place) return;
      const Stream fresh{place->position + place->rotation * emitter.offset};
      Stream& stream = streams_.try_emplace(entity.id | mark, fresh).first->second;
      stream.alive = true;
      run(emitter, *place, stream, seconds);
    });
  };
  run_all(world, 0);
  // No id has this bit.
  if (effects != nullptr) run_all(*effects, std::uint64_t{1} << 63);
  std::erase_if(streams_, [](const auto& entry) { return !entry.second.alive; });
  std::erase_if(particles_, [](const Particle& particle) { return particle.age >= particle.lifetime; });
}

void Particles::append_to(std::vector<Blob>& blobs) const {
  for (const Particle& particle : particles_) {
    const float age = particle.age;
    const float spent = age / particle.lifetime;
    // The scatter slows to a stop as the particle dies.
    Vec3 position = particle.origin + particle.velocity * age + particle.scatter * age * (1 - spent / 2);
    position.y -= particle.gravity * age * age / 2;
    const float growth = particle.glowing ? 1 - 0.7F * spent : 0.7F + 0.6F * spent;
    blobs.push_back({position, particle.size * growth / 2, faded(particle.colour, 1 - spent * spent),
                     particle.glowing ? Blob::Kind::spark : Blob::Kind::dust});
  }
}

void Particles::clear() {
  particles_.clear();
  streams_.clear();
}

}  // namespace tickhall::detail
