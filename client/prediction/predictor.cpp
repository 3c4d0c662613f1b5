#include "prediction/predictor.hpp"

#include <algorithm>
#include <cmath>

#include <tickhall/input.hpp>
#include <tickhall/motion.hpp>

#include "prediction/drawn_world.hpp"

namespace tickhall::detail {
namespace {

using motion::Vector;

constexpr double max_replayed_seconds = 3;
/// In one replay. It then stops short, so that no level can freeze a client.
constexpr std::uint64_t max_pieces_tried = 100'000;
/// The time constant with which an error fades.
constexpr double blend_seconds = 0.1;
/// Metres. Gliding further than this looks worse than a jump.
constexpr double max_blended_error = 4;

template <class T>
const T* pointer_to(const std::optional<T>& value) {
  return value ? &*value : nullptr;
}

bool stand_alike(const CharacterState& one, const CharacterState& other) {
  return one.ground == other.ground && one.grounded == other.grounded;
}

}  // namespace

Predictor::Predictor(const Replica& replica, const World& world, int tick_rate)
    : replica_(replica), world_(world), tick_rate_(tick_rate), readers_(*replica.schema()) {}

template <class T>
std::optional<T> Predictor::part(const EntityView& entity) const {
  T value;
  return readers_.ComponentReader<T>::read(entity, value) ? std::optional(value) : std::nullopt;
}

std::optional<Predictor::Known> Predictor::read(Entity avatar) const {
  const auto entity = world_.has<Position>(avatar) ? replica_.find(avatar) : std::nullopt;
  const auto position = entity ? part<Position>(*entity) : std::nullopt;
  if (!position) return std::nullopt;
  Known known{entity->tick(),
              part<Teleport>(*entity).value_or(Teleport{}).count,
              std::nullopt,
              part<Motion>(*entity),
              part<Actions>(*entity),
              part<Aim>(*entity),
              {{position->vec()},
               part<ActionState>(*entity).value_or(ActionState{}),
               part<Counters>(*entity).value_or(Counters{})}};
  if (const auto state = part<CharacterState>(*entity)) {
    known.character = part<Character>(*entity);
    known.state.body = *state;
  } else if (const auto steered = part<MotionState>(*entity)) {
    known.state.body.velocity = steered->velocity;
  } else {
    known.motion.reset();
  }
  return known.character || known.motion || known.actions ? std::optional(known) : std::nullopt;
}

void Predictor::survey(const Avatars& avatars, motion::Scenery& scenery, const AssetPack& assets) const {
  FixedArray<CharacterState, max_seats_per_connection> bodies;
  for (const Entity avatar : avatars) {
    const auto entity = avatar ? replica_.find(avatar) : std::nullopt;
    if (const auto state = entity ? part<CharacterState>(*entity) : std::nullopt) bodies.push_back(*state);
  }
  scenery.follow(world_, assets, [&](Entity entity, const motion::Box& reach, motion::Whereabouts& where) {
    const auto is_near = [&](const CharacterState& body) {
      constexpr double near_metres = 12;
      constexpr double near_seconds = 0.5;
      return motion::Sweep(motion::Box{body.position, body.position}.widened(near_metres),
                           Vector(body.velocity) * near_seconds)
          .meets(reach);
    };
    const auto newest = std::ranges::any_of(bodies, is_near) ? replica_.find(entity) : std::nullopt;
    if (!newest || !world_.has<Collider>(entity)) return;
    const std::optional<Rotation> rotation = part<Rotation>(*newest);
    const std::optional<Path> path = part<Path>(*newest);
    where = motion::Whereabouts::of(part<Position>(*newest).value_or(Position::of(where.position)),
                                    pointer_to(rotation), pointer_to(path));
    // Of what moves without a path, a client knows the speed only under its own feet.
    const auto* rider = std::ranges::find(bodies, entity, &CharacterState::ground);
    if (path || rider == bodies.end() || rider->ground_velocity == Vec3(0)) return;
    where.velocity = rider->ground_velocity;
    where.since = newest->tick();
  });
}

void Predictor::find_obstacles(Entity avatar, const Known& known, std::size_t steps) {
  const Motion& motion = *known.motion;
  const CharacterState& body = known.state.body;
  const float speed =
      glm::length(body.velocity) + glm::length(motion.drift) + glm::length(motion.across) + glm::length(motion.along);
  const float reach = speed * static_cast<float>(steps) / static_cast<float>(tick_rate_) + 2 * motion.radius;
  obstacles_.clear();
  world_.each<const Position, const Solid>([&](Entity entity, const Position& centre, const Solid& box) {
    const Vec3 gap = glm::abs(centre.vec() - body.position) - glm::abs(box.size) * 0.5F;
    if (entity != avatar && std::max({gap.x, gap.y, gap.z}) <= reach) obstacles_.push_back({centre, box});
  });
}

Predictor::Known Predictor::replay(int slot, Entity avatar, Known known, double time, const PadSource& pads,
                                   motion::Scenery& scenery) {
  pads_.resize(static_cast<std::size_t>(std::ceil(time - known.tick.value)));
  pads(slot, known.tick + 1, pads_);
  Known shown = known;
  const bool only_steers = known.motion && !known.character;
  if (only_steers) find_obstacles(avatar, known, pads_.size());
  const motion::Actor actor{avatar, pointer_to(known.character), pointer_to(known.motion), pointer_to(known.actions)};
  CharacterState& body = known.state.body;
  const auto note_step = [&](Tick tick) {
    const motion::Obstacle* ground = scenery.find(body.ground);
    path_.push_back({body, ground != nullptr ? ground->whereabouts.at(tick.value, tick_rate_).position : Vector(0)});
  };
  path_.clear();
  note_step(known.tick);
  const std::uint64_t tried_before = scenery.pieces_tried();
  for (Tick tick = known.tick; const PadState& pad : pads_) {
    if (scenery.pieces_tried() - tried_before > max_pieces_tried) break;
    scenery.set_time((++tick).value, tick_rate_);
    if (known.aim) known.aim = aim_after(*known.aim, pad);
    const Pointer pointer = pointer_from(pad);
    const motion::Controls controls{input_from(pad), pointer_to(known.aim), &pointer};
    if (only_steers) {
      body.velocity = steer(*known.motion, controls.input, body.velocity);
      body.position += body.velocity / static_cast<float>(tick_rate_);
      for (const auto& [centre, box] : obstacles_)
        slide(body.position, body.velocity, known.motion->radius, centre, box);
    }
    for (const motion::Use& use : motion::step_actor(actor, controls, scenery, known.state, nullptr)) {
      // A release could still come in the tick that has only begun, and take back a repeat.
      if (use.key.repeat == 0 || tick.value <= time)
        uses_.push_back({avatar, use, known.actions->list[use.key.action], tick});
    }
    note_step(tick);
    if (tick.value > time) continue;
    shown.tick = tick;
    shown.aim = known.aim;
    shown.state = known.state;
  }
  return shown;
}

/// `ticks` is whole, and counts from the known one.
Predictor::Step Predictor::step_at(double ticks) const {
  return path_[static_cast<std::size_t>(std::clamp(ticks, 0.0, static_cast<double>(path_.size() - 1)))];
}

/// Ground that moves without a path is drawn in the past, so its rider is drawn where it is on that.
Vector Predictor::shift_of(const Step& step) const {
  const CharacterState& body = step.body;
  if (!world_.has<Collider>(body.ground) || !world_.has<Position>(body.ground) || world_.has<Path>(body.ground))
    return Vector(0);
  const motion::Pose drawn = drawn_pose(world_, body.ground);
  return body.grounded ? motion::ground_pose(body).carry(body.position, drawn) - Vector(body.position)
                       : drawn.position - step.ground_position;
}

Vector Predictor::follow(Track& track, Entity avatar, const Known& known, const Known& predicted, double time) const {
  const auto place_of = [&](const Step& step) { return Vector(step.body.position) + shift_of(step); };
  const double ticks = std::floor(time) - known.tick.value;
  const Step step = step_at(ticks);
  Vector error(0);
  if (track.avatar == avatar && track.predicted.teleports == known.teleports) {
    // What is now known of the previous frame's tick, against what was shown for it.
    const Step then = step_at(static_cast<double>(track.predicted.tick - known.tick));
    error = track.error + place_of(track.step) - place_of(then);
    if (!stand_alike(then.body, step.body)) error += shift_of(then) - shift_of(step);
    if (!known.character) error *= Vector(known.motion->predict_x, known.motion->predict_y, known.motion->predict_z);
    if (!(glm::length(error) <= max_blended_error)) error = Vector(0);
    error *= std::exp(-std::abs(time - track.time) / tick_rate_ / blend_seconds);
  }
  track = {avatar, time, predicted, step, error};
  const Step next = step_at(ticks + 1);
  const Vector onwards = stand_alike(step.body, next.body) ? place_of(next) - place_of(step)
                                                           : Vector(next.body.position - step.body.position);
  return place_of(step) + onwards * (time - std::floor(time)) + error;
}

void Predictor::draw(Entity avatar, const Known& known, Vector place, double ticks, Overlay& overlay) {
  if (!(glm::length(place) <= motion::farthest)) return;
  moved_.push_back(avatar);
  if (!known.character) {
    const glm::bvec3 axes{known.motion->predict_x, known.motion->predict_y, known.motion->predict_z};
    return overlay.put(avatar, Position::of(glm::mix(world_.get<Position>(avatar)->vec(), Vec3(place), axes)));
  }
  const CharacterState before = step_at(std::floor(ticks)).body;
  const CharacterState after = step_at(std::ceil(ticks)).body;
  overlay.put(avatar, Position::of(place));
  overlay.put(avatar,
              Posture{after.grounded, after.crushed,
                      glm::mix(before.stature, after.stature, static_cast<float>(glm::fract(ticks))), after.ground});
  if (known.character->turns && !known.aim) overlay.put(avatar, Rotation{motion::facing_of(after)});
}

void Predictor::apply(const Avatars& avatars, const PadSource& pads, double time, motion::Scenery& scenery,
                      Overlay& overlay) {
  uses_.clear();
  moved_.clear();
  for (int slot = 0; slot < max_seats_per_connection; ++slot) {
    const Entity avatar = avatars.at(slot);
    Track& track = tracks_.at(slot);
    const std::optional<Known> known = read(avatar);
    const bool moves = known && (known->character || known->motion);
    if (!moves) track = {};
    if (!known) continue;
    const double ticks = std::clamp(time - known->tick.value, 0.0, max_replayed_seconds * tick_rate_);
    // On a quick link the server's word overtakes what was shown, which is then taken on to the same tick.
    if (const std::int64_t behind = known->tick - track.predicted.tick; track.avatar == avatar && behind > 0) {
      const std::size_t listed = uses_.size();
      if (behind > tick_rate_) track.predicted = *known;
      track.predicted = replay(slot, avatar, track.predicted, known->tick.value, pads, scenery);
      track.step = path_.back();
      uses_.resize(listed);
    }
    const Known predicted = replay(slot, avatar, *known, known->tick.value + ticks, pads, scenery);
    if (moves)
      draw(avatar, *known, follow(track, avatar, *known, predicted, known->tick.value + ticks), ticks, overlay);
  }
}

bool Predictor::was_denied(Entity avatar, motion::UseKey key, Tick due) const {
  constexpr double latest_input_seconds = 0.1;
  const auto entity = replica_.find(avatar);
  if (!entity || entity->tick() < due + motion::ticks_in(latest_input_seconds, tick_rate_)) return false;
  const ActionState state = part<ActionState>(*entity).value_or(ActionState{});
  if (key.action < state.list.size() && motion::is_past(state.list[key.action], key)) return false;
  return std::ranges::none_of(uses_,
                              [&](const PredictedUse& use) { return use.avatar == avatar && use.use.key == key; });
}

float Predictor::correction() const {
  double largest = 0;
  for (const Track& track : tracks_) largest = std::max(largest, glm::length(track.error));
  return static_cast<float>(largest);
}

}  // namespace tickhall::detail
