// How ships steer, jump, bump and score.
#include "parts.hpp"

namespace tickhall::runway {
namespace {

/// Metres a second.
constexpr float shove = 7;

/// A tap clears the longest gap at cruising speed, just; a held jump clears it with half as much again to spare.
constexpr Character hull{.radius = ship_radius,
                         .height = 2 * ship_radius,
                         .gravity = gravity,
                         .jump_height = 1.65F,
                         .held_jump_height = 2.9F,
                         .early_jump = 0.13F,
                         .step = 0.2F,
                         .mass = 2,
                         .turns = false};
constexpr Motion steering{.across = {sideways_speed, 0, 0},
                          .drift = {0, 0, -speed_of(Throttle::cruise)},
                          .response = {0.2F, 0, forward_response}};

/// The brake is listed later, so it wins.
constexpr std::size_t boost = 0;
constexpr std::size_t brake = 1;
constexpr Actions ship_actions{{
    {.control = On::x, .other_control = On::right_trigger, .drift = {0, 0, -speed_of(Throttle::boost)}},
    {.control = On::down, .other_control = On::left_trigger, .drift = {0, 0, -speed_of(Throttle::brake)}},
    {.control = On::jump, .sound = AssetId("jump"), .volume = 0.6F, .earshot = earshot},
}};

/// Ships meet each other and the decks as characters, so their bodies meet nothing.
void fit_out(Query<With<Ship>, Not<Character>> ships, Commands& commands) {
  ships.each([&](Entity ship) { commands.add(ship, hull, steering, ship_actions, Body{.mask = 0}); });
}

/// Steering soon swallows a real bounce, so ships that touch are also shoved apart.
void bump(Events<Contact> contacts, Query<Velocity, With<Ship>> ships) {
  for (const Contact& contact : contacts) {
    if (!ships.contains(contact.entity) || !ships.contains(contact.other)) continue;
    ships.edit<Velocity>(contact.entity)->x += shove * contact.normal.x;
  }
}

void score_air_time(Query<Ship, Player, const Posture, const ActionState> ships) {
  ships.each([&](Ship& ship, Player& player, const Posture& posture, const ActionState& actions) {
    ship.throttle = actions.list[brake].held   ? Throttle::brake
                    : actions.list[boost].held ? Throttle::boost
                                               : Throttle::cruise;
    ship.grounded = posture.grounded;
    if (!ship.grounded) player.score += points_for(ship.throttle);
  });
}

}  // namespace

void add_ships(Game& game) {
  game.add_system(Phase::movement, "fit_out", fit_out);
  game.add_system(Phase::physics, "bump", bump);
  game.add_system(Phase::scoring, "score_air_time", score_air_time);
}

}  // namespace tickhall::runway
