// Lag compensation: rays and shapes against the world as one player saw it. See docs/shooting.md.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <tickhall/character_data.hpp>
#include <tickhall/ecs.hpp>

namespace tickhall {

namespace detail {
struct Playground;
}

inline namespace engine {

struct Sighting {
  Entity entity;
  /// The place in its Hitboxes; 0 for a Collider.
  std::uint8_t part = 0;
  Vec3 point{0, 0, 0};
  Vec3 normal{0, 0, 0};
  /// Along the ray; or from the shape's middle to the entity's Position.
  float distance = 0;
};

/// A system parameter, taken as `const Rewind&`, in a game that has called add_characters. It finds each entity with
/// Hitboxes where `viewer` saw it, and never `viewer` itself. For one without a seat, or none, that is the present.
class Rewind {
 public:
  static constexpr Kind tickhall_kind = Kind::resource;

  Rewind();
  Rewind(Rewind&&) noexcept;
  Rewind& operator=(Rewind&&) noexcept;
  ~Rewind();

  /// Where the server had that avatar's eyes in the moment that it saw; without an AimCamera, its Position.
  Vec3 eyes(Entity viewer) const;

  /// The first hit shape or Collider within `range` metres. A seated player's rays are recorded for the replay viewer.
  std::optional<Sighting> cast(Entity viewer, Vec3 from, Vec3 direction, float range) const;

  /// Each entity with a hit shape that `shape` touches, the nearest first. Walls do not count: ask `in_sight`.
  std::vector<Sighting> overlap(Entity viewer, const HitShape& shape, Vec3 position,
                                Quat rotation = {1, 0, 0, 0}) const;

  /// Whether no Collider without Hitboxes is between two points.
  bool in_sight(Vec3 from, Vec3 to) const;

 private:
  friend detail::Playground& playground_of(const Rewind& rewind) { return *rewind.playground_; }

  std::unique_ptr<detail::Playground> playground_;
};

}  // namespace engine
}  // namespace tickhall
