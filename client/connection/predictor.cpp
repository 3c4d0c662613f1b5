#include "connection/predictor.hpp"

#include <algorithm>
#include <cmath>

#include <tickhall/ecs.hpp>
#include <tickhall/input.hpp>
#include <tickhall/motion.hpp>

namespace tickhall::detail {
namespace {

constexpr double max_replayed_seconds = 3;
/// The time constant with which an error fades.
constexpr double blend_seconds = 0.1;
/// Metres. Gliding further than this looks worse than a jump.
constexpr float max_blended_error = 4;

}  // namespace

Predictor::Predictor(const Replica& replica, World& world, int tick_rate)
    : replica_(replica),
      world_(world),
      tick_rate_(tick_rate),
      position_(*replica.schema()),
      state_(*replica.schema()),
      motion_(*replica.schema()),
      teleport_(*replica.schema()) {}

std::optional<Predictor::Known> Predictor::read(Entity avatar) const {
  const auto entity = avatar ? replica_.find(avatar) : std::nullopt;
  if (!entity) return std::nullopt;
  Known known{entity->tick()};
  teleport_.read(*entity, known.teleport);
  const bool steered = motion_.read(*entity, known.motion) && state_.read(*entity, known.state) &&
                       position_.read(*entity, known.position);
  return steered ? std::optional(known) : std::nullopt;
}

void Predictor::find_obstacles(Entity avatar, const Known& known, int steps) {
  const Motion& motion = known.motion;
  const float speed = glm::length(known.state.velocity) + glm::length(motion.drift) + glm::length(motion.across) +
                      glm::length(motion.along);
  const float reach = speed * static_cast<float>(steps) / static_cast<float>(tick_rate_) + 2 * motion.radius;
  obstacles_.clear();
  world_.each<const Position, const Solid>([&](Entity entity, const Position& centre, const Solid& box) {
    const Vec3 gap = glm::abs(centre.vec() - known.position.vec()) - glm::abs(box.size) * 0.5F;
    if (entity != avatar && std::max({gap.x, gap.y, gap.z}) <= reach) obstacles_.push_back({centre, box});
  });
}

void Predictor::replay(const Known& known, int steps, const PadLog& pads, int slot) {
  const float step_seconds = 1.0F / static_cast<float>(tick_rate_);
  Vec3 position = known.position.vec();
  Vec3 velocity = known.state.velocity;
  path_.assign(1, position);
  last_step_ = velocity * step_seconds;
  for (int step = 1; step <= steps; ++step) {
    velocity = steer(known.motion, input_from(pads.at(slot, known.tick + step)), velocity);
    position += velocity * step_seconds;
    for (const auto& [centre, box] : obstacles_) slide(position, velocity, known.motion.radius, centre, box);
    path_.push_back(position);
  }
}

Vec3 Predictor::on_path(double ticks) const {
  // On a quick link, what is known is newer than the previous frame. To stand still there would look like an error.
  if (ticks < 0) return path_.front() + last_step_ * static_cast<float>(ticks);
  const double clamped = std::clamp(ticks, 0.0, static_cast<double>(path_.size() - 1));
  const auto before = static_cast<std::size_t>(clamped);
  const Vec3 after = path_[std::min(before + 1, path_.size() - 1)];
  return path_[before] + (after - path_[before]) * static_cast<float>(clamped - static_cast<double>(before));
}

void Predictor::follow(Track& track, Entity avatar, const Known& known, double time) const {
  Vec3 error(0);
  if (track.avatar == avatar && track.teleports == known.teleport.count) {
    // What is now known of the previous frame's moment, against what was shown for it.
    error = track.error + track.predicted - on_path(track.time - known.tick.value);
    error *= Vec3(known.motion.predict_x, known.motion.predict_y, known.motion.predict_z);
    if (!(glm::length(error) <= max_blended_error)) error = Vec3(0);
    error *= static_cast<float>(std::exp(-std::abs(time - track.time) / tick_rate_ / blend_seconds));
  }
  track = {avatar, known.teleport.count, time, on_path(time - known.tick.value), error};
}

void Predictor::apply(const Seating& seating, const PadLog& pads, double time) {
  for (std::size_t slot = 0; slot < tracks_.size(); ++slot) {
    const Entity avatar = seating.slots[slot].avatar;
    Track& track = tracks_[slot];
    const auto known = world_.has<Position>(avatar) ? read(avatar) : std::nullopt;
    if (!known) {
      track = {};
      continue;
    }
    const int steps =
        static_cast<int>(std::ceil(std::clamp(time - known->tick.value, 0.0, max_replayed_seconds * tick_rate_)));
    find_obstacles(avatar, *known, steps);
    replay(*known, steps, pads, static_cast<int>(slot));
    follow(track, avatar, *known, std::max<double>(time, known->tick.value));

    const Vec3 place = track.predicted + track.error;
    if (!std::isfinite(place.x + place.y + place.z)) continue;
    Position& shown = *world_.edit<Position>(avatar);
    track.overwritten = shown;
    if (known->motion.predict_x) shown.x = place.x;
    if (known->motion.predict_y) shown.y = place.y;
    if (known->motion.predict_z) shown.z = place.z;
  }
}

void Predictor::withdraw() {
  for (Track& track : tracks_) {
    if (!track.overwritten) continue;
    if (auto* position = world_.edit<Position>(track.avatar)) *position = *track.overwritten;
    track.overwritten.reset();
  }
}

float Predictor::correction() const {
  float largest = 0;
  for (const Track& track : tracks_) largest = std::max(largest, glm::length(track.error));
  return largest;
}

}  // namespace tickhall::detail
