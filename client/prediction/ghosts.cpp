#include "prediction/ghosts.hpp"

#include <algorithm>
#include <utility>

#include "prediction/drawn_world.hpp"

namespace tickhall::detail {
namespace {

constexpr std::size_t most_ghosts = 1024;
/// Seconds by which a real one may be late, and by which it may follow the word that it was launched.
constexpr double patience = 0.2;
constexpr double patience_once_confirmed = 0.1;
constexpr double fade_seconds = 0.2;
constexpr double shortest_handover = 0.1;
/// Of its speed, while the real one catches up.
constexpr double waiting_pace = 0.6;
constexpr double greatest_pace = 1.15;

/// Calls `add(component)` with each that draws a projectile.
void dress(const Missile& missile, auto add) {
  missile.model ? add(Model{missile.model, missile.colour})
                : add(Shape{missile.kind, missile.size, missile.colour, Finish::neon});
  if (missile.glow > 0) add(Glow{missile.glow, missile.glow_colour});
  if (const Puff& trail = missile.trail; trail.count > 0) {
    add(Emitter{trail.colour, static_cast<float>(trail.count), Vec3(0), Vec3(0, 0, -trail.speed), trail.spread,
                trail.size, trail.seconds, 0, trail.glowing});
  }
}

bool same_use(const Projectile& name, const auto& other) {
  return name.avatar == other.avatar && motion::UseKey::of(name) == motion::UseKey::of(other);
}

}  // namespace

motion::Flight Ghosts::Ghost::at(double seconds) const {
  motion::Flight flight = start;
  flight.advance(missile.gravity, seconds);
  return flight;
}

void Ghosts::launch(const Projectile& name, const Missile& missile, const motion::Flight& flight, Tick due) {
  if (ghosts_.size() == most_ghosts) return;
  const Entity stand_in = effects_.spawn(name, Position::of(flight.position), Rotation{flight.rotation()}, Scale{});
  dress(missile, [&](const auto& look) { effects_.add(stand_in, look); });
  ghosts_.push_back({name, missile, flight, stand_in, {}, due.value + patience * tick_rate_, flight.position});
}

void Ghosts::confirm(const ActionCue& cue, double shown_tick) {
  for (Ghost& ghost : ghosts_) {
    if (!same_use(ghost.name, cue)) continue;
    ghost.confirmed = true;
    ghost.deadline = shown_tick + patience_once_confirmed * tick_rate_;
  }
}

void Ghosts::meet_real_ones() {
  world_.each<const Projectile, const Position>([&](Entity entity, const Projectile& real, const Position& position) {
    for (Ghost& ghost : ghosts_) {
      if (ghost.real || !same_use(ghost.name, real) || ghost.name.number != real.number) continue;
      const motion::Vector velocity = ghost.start.velocity;
      ghost.real = entity;
      ghost.real_place = position.vec();
      ghost.real_age = motion::within(
          glm::dot(motion::Vector(position.vec()) - ghost.start.position, velocity) / glm::dot(velocity, velocity), 0,
          ghost.age);
      ghost.first_lead = ghost.age - ghost.real_age;
      ghost.change = 0;
      effects_.destroy(ghost.stand_in);
    }
  });
}

void Ghosts::fly(Ghost& ghost, const motion::Scenery& scenery, double seconds) const {
  if (ghost.stopped) return;
  const motion::Vector from = ghost.at(ghost.age).position;
  const std::optional<motion::Impact> impact = first_drawn_impact(
      world_, scenery, ghost.name.avatar, motion::ball(from, motion::within(ghost.missile.radius, 0, 100)),
      ghost.at(ghost.age + seconds).position - from);
  ghost.age += seconds * (impact ? impact->share : 1);
  ghost.stopped = impact || ghost.age >= ghost.missile.seconds;
}

/// These two return whether it goes on.
bool Ghosts::draw_stand_in(Ghost& ghost, double shown_tick, double seconds) {
  if (shown_tick > ghost.deadline) ghost.change += ghost.confirmed ? 1 : seconds / fade_seconds;
  if (ghost.change >= 1) {
    effects_.destroy(ghost.stand_in);
    return false;
  }
  const motion::Flight flight = ghost.at(ghost.age);
  ghost.drawn = flight.position;
  effects_.add(ghost.stand_in, Position::of(flight.position), Rotation{flight.rotation()},
               Scale::of(Vec3(static_cast<float>(1 - ghost.change))));
  return true;
}

bool Ghosts::draw_real(Ghost& ghost, double seconds, Overlay& overlay) const {
  const auto* position = world_.get<Position>(ghost.real);
  const double lead = std::max(ghost.age - ghost.real_age, 0.0);
  if (position == nullptr) return false;
  // It takes on whatever the real one does differently, such as a bounce.
  const motion::Vector real = position->vec();
  const motion::Flight own = ghost.at(ghost.age);
  const motion::Vector real_step = real - std::exchange(ghost.real_place, real);
  motion::Vector step = own.position + (real - ghost.at(ghost.age - lead).position) * ghost.change - ghost.drawn;
  const double longest = greatest_pace * std::max(glm::length(own.velocity) * seconds, glm::length(real_step));
  // The real one stands still from its last snapshot to its end, and must not pull the ghost back meanwhile.
  const bool held = glm::dot(step, own.velocity) < 0 && glm::dot(real_step, own.velocity) >= 0;
  if (ghost.change >= 1 && !held && glm::length(step) <= longest) return false;
  if (glm::length(step) > longest) step *= longest / glm::length(step);
  if (!held) ghost.drawn += step;
  overlay.put(ghost.real, Position::of(ghost.drawn));
  ghost.real_age += seconds;
  ghost.change =
      std::min(ghost.change + seconds / shortest_handover, lead > 0 ? 1 - lead / std::max(ghost.first_lead, lead) : 1);
  return true;
}

void Ghosts::dress_real_ones(const PastActions& actions, Overlay& overlay) {
  std::erase_if(looks_, [&](const auto& look) { return !world_.has<Projectile>(look.first); });
  world_.each<const Projectile, Not<Shape>, Not<Model>, Not<Sprite>>([&](Entity entity, const Projectile& projectile) {
    const Action* action = actions.find(projectile.avatar, projectile.action);
    // Its owner may be out of this client's sight.
    looks_.try_emplace(entity, action != nullptr ? action->projectile : Missile{});
  });
  for (const auto& [entity, missile] : looks_) {
    const Entity dressed = entity;
    if (!world_.has<Shape>(entity) && !world_.has<Model>(entity) && !world_.has<Sprite>(entity))
      dress(missile, [&](const auto& look) { overlay.put(dressed, look); });
  }
}

void Ghosts::advance(const motion::Scenery& scenery, double shown_tick, double seconds, Overlay& overlay) {
  if (ghosts_.empty()) return;
  for (Ghost& ghost : ghosts_)
    fly(ghost, scenery, seconds * (ghost.real && ghost.age > ghost.real_age ? waiting_pace : 1));
  meet_real_ones();
  std::size_t kept = 0;
  for (Ghost& ghost : ghosts_) {
    if (ghost.real ? draw_real(ghost, seconds, overlay) : draw_stand_in(ghost, shown_tick, seconds))
      ghosts_[kept++] = ghost;
  }
  ghosts_.resize(kept);
}

}  // namespace tickhall::detail
