// Where an entity is drawn and how it looks at one moment, with its attachment, animation and flash applied.
#pragma once

#include <optional>

#include <tickhall/components.hpp>
#include <tickhall/ecs.hpp>

#include "assets/pack.hpp"

namespace tickhall::detail {

class Figures;

/// What it takes to work out an animation.
struct ShownMoment {
  const AssetPack* assets = nullptr;
  double tick = 0;
  double tick_rate = 60;
  /// Without it, loaded models stand at rest.
  Figures* figures = nullptr;
};

struct Stance {
  Vec3 position{0, 0, 0};
  Quat rotation{1, 0, 0, 0};
};

/// A clip at one time.
struct ClipPose {
  Keyframe key;
  std::uint16_t frame = 0;
};

struct Look {
  Stance place;
  Vec3 scale{1, 1, 1};
  Colour tint{255, 255, 255, 255};
  /// Covers the entity by its alpha.
  Colour flash{0, 0, 0, 0};
  std::uint16_t frame = 0;

  glm::mat4 matrix() const { return art::Transform{place.position, place.rotation, scale}.matrix(); }
};

/// From an avatar's Position to its eyes.
Vec3 eye_offset(const World& world, Entity avatar);

/// Degrees about z, then x, then y.
Quat rotation_from_degrees(Vec3 degrees);

ClipPose sample_clip(const Clip& clip, double seconds);

/// The pose that changes nothing, if the entity has no Animation or its clip is unknown.
ClipPose pose_of(const World& world, Entity entity, const ShownMoment& moment);

/// Nothing for an entity without a Position, or one that is attached to such an entity or through too many others.
std::optional<Stance> place_of(const World& world, Entity entity);
/// Unlike place_of, it follows joints.
std::optional<Look> look_of(const World& world, Entity entity, const ShownMoment& moment);

/// Each node of the entity's model, in the model's space.
std::span<const glm::mat4> places_of(const World& world, Entity entity, const art::Model& model,
                                     const ShownMoment& moment);

}  // namespace tickhall::detail
