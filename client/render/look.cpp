#include "render/look.hpp"

#include <algorithm>
#include <cmath>

#include <tickhall/character_data.hpp>

#include "render/art/figures.hpp"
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

std::optional<Look> look_through(const World& world, Entity entity, const ShownMoment& moment, int links);

/// Nothing unless the entity is on a joint that its parent has. It is scaled as its parent's model is.
std::optional<Look> joint_of(const World& world, Entity entity, const ShownMoment& moment, int links) {
  const auto* on = world.get<OnJoint>(entity);
  const auto* attached = on != nullptr && links > 0 ? world.get<Attached>(entity) : nullptr;
  const auto* bearer = attached != nullptr ? world.get<Model>(attached->parent) : nullptr;
  const auto* model = bearer != nullptr ? moment.assets->find_loaded<art::Model>(bearer->asset) : nullptr;
  const std::optional<std::size_t> node = model != nullptr ? model->find_node(on->joint) : std::nullopt;
  const std::optional<Look> parent = node ? look_through(world, attached->parent, moment, links - 1) : std::nullopt;
  if (!parent) return {};
  const auto joint = art::Transform::of(parent->matrix() * places_of(world, attached->parent, *model, moment)[*node]);
  const Quat turn = attached->turns ? joint.rotation : Quat(1, 0, 0, 0);
  const auto* own = world.get<Rotation>(entity);
  return Look{{joint.position + turn * attached->offset, own != nullptr ? turn * own->value : turn},
              Vec3(std::abs(parent->scale.x * model->nodes[0].rest.scale.x))};
}

/// With a `moment`, it follows joints.
std::optional<Stance> place_through(const World& world, Entity entity, const ShownMoment* moment, int links) {
  if (const std::optional<Look> joint = moment != nullptr ? joint_of(world, entity, *moment, links) : std::nullopt)
    return joint->place;
  const auto* rotation = world.get<Rotation>(entity);
  const Quat own = rotation ? rotation->value : turn_of(nullptr, world.get<Aim>(entity));
  if (const auto* attached = world.get<Attached>(entity)) {
    const auto parent = links > 0 ? place_through(world, attached->parent, moment, links - 1) : std::nullopt;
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

std::optional<Look> look_through(const World& world, Entity entity, const ShownMoment& moment, int links) {
  const std::optional<Look> joint = joint_of(world, entity, moment, links);
  const std::optional<Stance> place = joint ? joint->place : place_through(world, entity, &moment, links);
  if (!place) return {};
  Look look = joint.value_or(Look{*place});
  if (const auto* scale = world.get<Scale>(entity)) look.scale *= scale->vec();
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
  return place_through(world, entity, nullptr, max_attachments);
}

std::optional<Look> look_of(const World& world, Entity entity, const ShownMoment& moment) {
  return look_through(world, entity, moment, max_attachments);
}

std::span<const glm::mat4> places_of(const World& world, Entity entity, const art::Model& model,
                                     const ShownMoment& moment) {
  return moment.figures != nullptr ? moment.figures->places(world, entity, model, moment) : model.at_rest;
}

}  // namespace tickhall::detail
