// How ships steer, jump, bump and score.
#include <algorithm>

#include <tickhall/motion.hpp>

#include "parts.hpp"

namespace tickhall::runway {
namespace {

/// A tap clears the longest gap at cruising speed, just; a held jump clears it with half as much again to spare.
constexpr float jump_speed = 11.5F;
constexpr float lift_acceleration = 24;
constexpr float lift_seconds = 0.25F;
/// A jump counts this long after an edge, and this long before a landing.
constexpr float late_jump_seconds = 0.1F;
constexpr float early_jump_seconds = 0.13F;
/// A player sees the edge late by their lag, which is forgiven too, up to this.
constexpr float most_lag_seconds = 0.15F;
/// Metres a second.
constexpr float shove = 7;

Throttle throttle_of(const Input& input) {
  // A stick that is only a little below level is steering, not braking.
  if (held(input, Button::down) || input.left.y < -0.75F || input.left_trigger > 0.3F) return Throttle::brake;
  return held(input, Button::x) || input.right_trigger > 0.3F ? Throttle::boost : Throttle::cruise;
}

std::uint32_t lag_of(const Input& input, const Time& time) {
  if (input.view_tick == Tick{}) return 0;
  return static_cast<std::uint32_t>(
      std::clamp<std::int64_t>(time.tick - input.view_tick, 0, time.ticks(most_lag_seconds)));
}

void drive(Query<Ship, Motion, Velocity, const Input> ships) {
  ships.each([](Ship& ship, Motion& motion, Velocity& velocity, const Input& input) {
    ship.throttle = throttle_of(input);
    motion.drift.z = -speed_of(ship.throttle);
    velocity = steer(motion, input, velocity);
  });
}

void jump(Query<Ship, Velocity, const Input> ships, const Time& time, Emit<Jumped> jumped) {
  ships.each([&](Entity entity, Ship& ship, Velocity& velocity, const Input& input) {
    if (ship.grounded) ship.footing = 1 + time.ticks(late_jump_seconds) + lag_of(input, time);
    if (pressed(input, Button::a)) ship.wish = 1 + time.ticks(early_jump_seconds);
    if (ship.footing > 0 && ship.wish > 0) {
      velocity.y = std::max(velocity.y, jump_speed);
      ship.footing = ship.wish = 0;
      ship.lift = time.ticks(lift_seconds);
      jumped({entity});
    }
    if (!held(input, Button::a)) ship.lift = 0;
    if (ship.lift > 0) velocity.y += lift_acceleration * time.step;
    for (std::uint32_t* left : {&ship.footing, &ship.wish, &ship.lift}) *left -= std::min(*left, 1U);
  });
}

/// Steering soon swallows a real bounce, so ships that touch are also shoved apart.
void bump(Events<Contact> contacts, Query<Velocity, With<Ship>> ships) {
  for (const Contact& contact : contacts) {
    if (!ships.contains(contact.entity) || !ships.contains(contact.other)) continue;
    ships.edit<Velocity>(contact.entity)->x += shove * contact.normal.x;
  }
}

void score_air_time(Query<Ship, Player, const Position> ships, const Physics& physics) {
  ships.each([&](Ship& ship, Player& player, const Position& position) {
    const Vec3 below = position.vec() - Vec3(0, ship_radius + 0.12F, 0);
    ship.grounded = physics.cast({.from = position.vec(), .to = below, .mask = deck_group}).has_value();
    if (!ship.grounded) player.score += points_for(ship.throttle);
  });
}

}  // namespace

void add_ships(Game& game) {
  game.add_system(Phase::movement, "drive", drive);
  game.add_system(Phase::movement, "jump", jump);
  game.add_system(Phase::physics, "bump", bump);
  game.add_system(Phase::scoring, "score_air_time", score_air_time);
}

}  // namespace tickhall::runway
