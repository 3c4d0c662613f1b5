#include "render/look.hpp"

#include <algorithm>
#include <cmath>

#include <tickhall/character_data.hpp>

#include "render/colours.hpp"

namespace tickhall::detail {
namespace {

/// Also what ends a circle of attachments.
constexpr int max_attachments = 4;

double seconds_since(Tick start, const ShownMoment& moment) { return (moment.tick - start.value) / moment.tick_rate; }

Keyframe key_at(const Clip& clip, double seconds) {
  const double length = clip.keys.back().seconds;
  const auto time = static_cast<float>(clip.loops && length > 0 ? std::fmod(seconds, length) : seconds);
  const auto next = std::ranges::upper_bound(clip.keys, time, {}, &Keyframe::seconds);
  if (next == clip.keys.begin()) return *next;
  if (next == clip.keys.end()) return clip.keys.back();

  const Keyframe& last = *(next - 1);
  float share = (time - last.seconds) / (next->seconds - last.seconds);
  if (clip.eased) share = share * share * (3 - 2 * share);
  return {time, glm::mix(last.scale, next->scale, share), glm::mix(last.rotation, next->rotation, share),
          glm::mix(last.offset, next->offset, share), blend(last.colour, next->colour, share)};
}

std::optional<Stance> place_through(const World& world, Entity entity, int links) {
  const auto* rotation = world.get<Rotation>(entity);
  const Quat own = rotation ? rotation->value : turn_of(nullptr, world.get<Aim>(entity));
  if (const auto* attached = world.get<Attached>(entity)) {
    const auto parent = links > 0 ? place_through(world, attached->parent, links - 1) : std::nullopt;
    if (!parent) return {};
    if (const auto* aim = world.has<AlongAim>(entity) ? world.get<Aim>(attached->parent) : nullptr) {
      const Quat along = rotation_from_degrees({aim->pitch, aim->yaw, 0});
      return Stance{parent->position + eye_offset(world, attached->parent) + along * attached->offset, along * own};
    }
    if (!attached->turns) return Stance{parent->position + attached->offset, own};
    return Stance{parent->position + parent->rotation * attached->offset, parent->rotation * own};
  }
  const auto* position = world.get<Position>(entity);
  if (position == nullptr) return {};
  return Stance{position->vec(), own};
}

}  // namespace

Vec3 eye_offset(const World& world, Entity avatar) {
  const auto* camera = world.get<AimCamera>(avatar);
  const auto* posture = world.get<Posture>(avatar);
  return {0, camera != nullptr ? camera->height * (posture != nullptr ? posture->stature : 1) : 0, 0};
}

Quat rotation_from_degrees(Vec3 degrees) {
  if (degrees == Vec3{0}) return {1, 0, 0, 0};
  const Vec3 angles = glm::radians(degrees);
  return glm::angleAxis(angles.y, Vec3{0, 1, 0}) * glm::angleAxis(angles.x, Vec3{1, 0, 0}) *
         glm::angleAxis(angles.z, Vec3{0, 0, 1});
}

ClipPose sample_clip(const Clip& clip, double seconds) {
  seconds = seconds > 0 ? std::min(seconds, 1e9) : 0;
  ClipPose pose;
  if (!clip.frames.empty()) {
    const auto step = static_cast<std::size_t>(seconds * clip.frames_per_second);
    pose.frame = clip.frames[clip.loops ? step % clip.frames.size() : std::min(step, clip.frames.size() - 1)];
  }
  if (!clip.keys.empty()) pose.key = key_at(clip, seconds);
  return pose;
}

ClipPose pose_of(const World& world, Entity entity, const ShownMoment& moment) {
  const auto* animation = world.get<Animation>(entity);
  const Clip* clip = animation ? moment.assets->find<Clip>(animation->clip) : nullptr;
  return clip ? sample_clip(*clip, seconds_since(animation->start, moment) * animation->speed) : ClipPose{};
}

std::optional<Stance> place_of(const World& world, Entity entity) {
  return place_through(world, entity, max_attachments);
}

std::optional<Look> look_of(const World& world, Entity entity, const ShownMoment& moment) {
  const std::optional<Stance> place = place_of(world, entity);
  if (!place) return {};
  Look look{*place};
  if (const auto* scale = world.get<Scale>(entity)) look.scale = scale->vec();
  if (const auto* posture = world.get<Posture>(entity)) look.scale.y *= posture->stature;

  if (world.has<Animation>(entity)) {
    const ClipPose pose = pose_of(world, entity, moment);
    look.place = {place->position + place->rotation * pose.key.offset,
                  place->rotation * rotation_from_degrees(pose.key.rotation)};
    look.scale *= pose.key.scale;
    look.tint = pose.key.colour;
    look.frame = pose.frame;
  }
  if (const auto* flash = world.get<Flash>(entity); flash && flash->seconds > 0) {
    const auto share = static_cast<float>(seconds_since(flash->start, moment) / flash->seconds);
    if (share >= 0 && share < 1) look.flash = faded(flash->colour, 1 - share * share);
  }
  return look;
}

}  // namespace tickhall::detail
