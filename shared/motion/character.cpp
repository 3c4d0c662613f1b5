#include "motion/character.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <tickhall/motion.hpp>

namespace tickhall::detail::motion {
namespace {

/// Full heights a second.
constexpr double crouching_speed = 3;
/// Metres a second. A gentler touch, as on a stair, is no landing.
constexpr double least_landing_speed = 2;

class CharacterTick {
 public:
  CharacterTick(const Walker& walker, const Controls& controls, const Scenery& scenery, CharacterState& state,
                std::vector<Bump>* bumps)
      : walker_(walker),
        settings_(*walker.character),
        controls_(settings_.controlled ? controls : Controls{.aim = controls.aim}),
        scenery_(scenery),
        state_(state),
        now_{static_cast<std::uint32_t>(scenery.tick())},
        seconds_(1.0 / scenery.rate()),
        mover_(scenery, walker.entity, Build::of(settings_, within(state.stature, 0, 1)),
               within(state.position, farthest), bumps),
        velocity_(within(state.velocity, fastest)),
        borrowed_(within(state.borrowed, fastest)) {}

  Stride run() {
    ride();
    state_.crushed = !mover_.separate();
    crouch();
    steer_velocity();
    jump();
    if (settings_.steering == Steering::side) keep_to_plane();
    move();
    state_.position = mover_.centre();
    state_.velocity = velocity_;
    state_.borrowed = borrowed_;
    return stride_;
  }

 private:
  Tick after(double seconds) const { return now_ + ticks_in(seconds, scenery_.rate()); }
  bool dashing() const { return now_ <= state_.dash_end; }
  double gravity() const { return within(settings_.gravity, -fastest, fastest); }

  void ride() {
    const Obstacle* ground = state_.grounded ? scenery_.find(state_.ground) : nullptr;
    if (ground == nullptr) return;
    const Whereabouts& where = ground->whereabouts;
    const Pose now = where.at(now_.value, scenery_.rate());
    const Pose before = where.path ? where.at(now_.value - 1.0, scenery_.rate()) : ground_pose(state_);
    const Vector way = within(before.carry(mover_.feet(), now) - mover_.feet(), fastest * seconds_);
    mover_.slide(way, ground->entity);
    // A rotation replicates in coarse steps, so only a path's tells a speed.
    borrowed_ = within((where.path ? way : now.position - before.position) / seconds_, fastest);
    state_.ground_velocity = where.path ? Vector(0) : borrowed_;
  }

  void crouch() {
    state_.crouch_held = controls_.holds(settings_.crouch, state_.crouch_held);
    const Build full = Build::of(settings_, 1);
    const double wanted =
        state_.crouch_held ? within(settings_.crouch_height, 2 * full.radius, full.height) : full.height;
    const double most = crouching_speed * full.height * seconds_;
    if (std::abs(wanted - mover_.height()) < 1e-4) return;
    mover_.resize(mover_.height() + std::clamp(wanted - mover_.height(), -most, most));
    state_.stature = static_cast<float>(mover_.height() / full.height);
  }

  void steer_velocity() {
    const Vector steered = controls_.steered(settings_.steering);
    if (glm::length(steered) > 0.1 && (settings_.steering != Steering::aim || controls_.aim == nullptr))
      state_.facing = glm::normalize(Vec2(steered.x, steered.z));
    if (dashing()) return;
    const bool after_dash = state_.dash_end != Tick{} && now_ == state_.dash_end + 1;
    if (after_dash) velocity_.y = std::min(velocity_.y, 0.0);

    if (walker_.motion != nullptr) {
      Motion motion = *walker_.motion;
      motion.drift = walker_.drift.value_or(motion.drift);
      motion.across *= static_cast<float>(walker_.pace);
      motion.along *= static_cast<float>(walker_.pace);
      velocity_ = within(steer(motion, controls_.input, velocity_), fastest);
      return;
    }
    const bool crouching = state_.grounded && state_.stature < 0.95F;
    const Vector wanted =
        steered * within((crouching ? settings_.crouch_speed : settings_.speed) * walker_.pace, 0, fastest) +
        level(within(walker_.drift.value_or(Vec3(0)), fastest));
    const Vector gap = wanted - level(velocity_);
    const double most =
        within(settings_.acceleration, 0, 1e6) * seconds_ * (state_.grounded ? 1 : within(settings_.air_control, 0, 1));
    velocity_ += after_dash || glm::length(gap) <= most ? gap : glm::normalize(gap) * most;
  }

  void jump() {
    const bool was_held = std::exchange(state_.jump_held, controls_.holds(settings_.jump, state_.jump_held));
    const bool pressed = state_.jump_held && !was_held;
    if (pressed) state_.early_jump_end = after(settings_.early_jump);
    state_.soaring = state_.soaring && state_.jump_held && velocity_.y > 0;
    const bool has_footing = state_.grounded || now_ <= state_.late_jump_end;
    if (now_ > state_.early_jump_end || dashing() || !(settings_.jump_height > 0)) return;
    if (!has_footing && (!pressed || state_.air_jumps >= settings_.air_jumps)) return;
    if (!has_footing) ++state_.air_jumps;
    velocity_.y = std::max(velocity_.y, std::sqrt(2 * std::abs(gravity()) * within(settings_.jump_height, 0, 1000)));
    state_.early_jump_end = state_.late_jump_end = {};
    state_.soaring = state_.jump_held;
    state_.grounded = false;
    stride_.jumped = true;
  }

  void keep_to_plane() {
    velocity_.z = borrowed_.z = 0;
    state_.facing = {state_.facing.x < 0 ? -1 : 1, 0};
  }

  void move() {
    // A push upwards takes it off the ground, with no jump to forgive.
    const bool from_ground = state_.grounded && velocity_.y <= 0;
    // Half of the pull comes before the move and half after, which makes a jump's height the same at any tick rate.
    const bool soars =
        state_.soaring && settings_.held_jump_height > settings_.jump_height && settings_.jump_height > 0;
    const double pull = from_ground || dashing() ? 0
                                                 : gravity() * seconds_ / 2 *
                                                       (soars ? settings_.jump_height / settings_.held_jump_height : 1);
    const auto fall = [&] { velocity_.y = std::max(velocity_.y - pull, -within(settings_.fastest_fall, 0, fastest)); };
    fall();
    const double falling = -velocity_.y;
    const std::optional<Hit> ground = mover_.travel(velocity_, borrowed_, seconds_, from_ground);
    state_.grounded = ground.has_value();
    if (!ground) {
      fall();
      if (from_ground) state_.late_jump_end = after(settings_.late_jump);
      return;
    }
    stride_.landed = !from_ground && falling >= least_landing_speed;
    stand_on(*ground->obstacle, from_ground);
  }

  void stand_on(const Obstacle& ground, bool from_ground) {
    velocity_.y = 0;
    state_.air_jumps = 0;
    if (std::exchange(state_.ground, ground.entity) != ground.entity) state_.ground_velocity = Vec3(0);
    if (!from_ground) borrowed_ = Vector(0);
    const Pose pose = ground.whereabouts.path ? Pose{} : ground.whereabouts.at(now_.value, scenery_.rate());
    state_.ground_position = pose.position;
    state_.ground_turn = Vector(pose.rotation.x, pose.rotation.y, pose.rotation.z);
    state_.ground_turn_w = static_cast<float>(pose.rotation.w);
    if (ground.launch == Vec3(0)) return;
    const Vector launch = within(ground.launch, fastest);
    borrowed_ = level(launch);
    velocity_ = (borrowed_ == Vector(0) ? velocity_ : Vector(0)) + up * launch.y;
    state_.grounded = state_.soaring = false;
    state_.late_jump_end = state_.dash_end = {};
    stride_ = {.jumped = true};
  }

  const Walker& walker_;
  const Character& settings_;
  Controls controls_;
  const Scenery& scenery_;
  CharacterState& state_;
  Tick now_;
  double seconds_;
  Mover mover_;
  Vector velocity_;
  Vector borrowed_;
  Stride stride_;
};

}  // namespace

Stride step_character(const Walker& walker, const Controls& controls, const Scenery& scenery, CharacterState& state,
                      std::vector<Bump>* bumps) {
  return CharacterTick(walker, controls, scenery, state, bumps).run();
}

Quat facing_of(const CharacterState& state) {
  const Vector way = unit_or({state.facing.x, 0, state.facing.y}, {0, 0, -1});
  // Half way between -z and `way` lies the half angle.
  const Vector half = unit_or(way + Vector{0, 0, -1}, {1, 0, 0});
  return {static_cast<float>(-half.z), 0, static_cast<float>(-half.x), 0};
}

}  // namespace tickhall::detail::motion
