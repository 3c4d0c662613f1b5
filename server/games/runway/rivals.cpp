// Computer players. They write the same Input as a pad, and get no other help.
#include <algorithm>
#include <array>
#include <cmath>

#include "parts.hpp"

namespace tickhall::runway {
namespace {

constexpr std::array<std::string_view, max_ships> rival_names{
    "Comet", "Vortex", "Zephyr", "Pulsar", "Quasar", "Nimbus", "Meteor", "Photon",
    "Gale",  "Ember",  "Orbit",  "Flux",   "Ion",    "Drift",  "Halo",   "Spark"};

/// Past its stamina, each jump is more likely than the last to be misjudged, so that people can outlast a rival.
constexpr float always_wrong_after = 14'000;

using Decks = Query<const Deck>;

/// The first that ends past `distance`.
Deck deck_after(const Decks& decks, float distance) {
  Deck first{.near = 1e9F, .far = 1e9F};
  decks.each([&](const Deck& deck) {
    if (deck.far > distance && deck.far < first.far) first = deck;
  });
  return first;
}

/// Where it comes down to the level of the decks, if it cruises from now on.
float landing_distance(const Position& position, const Velocity& velocity, const Time& time) {
  const float height = std::max(position.y - ship_radius, 0.0F);
  const float seconds = (velocity.y + std::sqrt(velocity.y * velocity.y + 2 * gravity * height)) / gravity;
  const float cruise = speed_of(Throttle::cruise);
  const float settling = std::min(seconds, time.step / forward_response);
  return -position.z + cruise * seconds + (-velocity.z - cruise) * settling;
}

void plan_jump(Rival& rival, const Deck& next, Rng& random) {
  rival.goal = next.near;
  rival.depth = random.between(0.2F, 0.45F);
  rival.lane = random.between(-0.4F, 0.4F);
  rival.hurries = random.chance(0.3F);
  if (random.chance((next.near - rival.stamina) / always_wrong_after)) rival.lane = std::copysign(1.4F, rival.lane);
}

void pilot(Query<Rival, Input, const Ship, const Position, const Velocity, const CharacterState> rivals, Decks decks,
           Random& random, const Time& time) {
  rivals.each([&](Rival& rival, Input& input, const Ship& ship, const Position& position, const Velocity& velocity,
                  const CharacterState& state) {
    const float distance = -position.z;
    if (distance < 10) rival = {.number = rival.number, .stamina = rival.stamina, .lane = position.x / 3};
    Deck deck = deck_after(decks, std::max(distance - 3, rival.goal));
    const bool leaves = (ship.grounded || time.tick < state.late_jump_end) && deck.near < distance &&
                        deck.far - distance < 1 - 0.05F * velocity.z;
    if (leaves && !held(input, Button::a)) {
      deck = deck_after(decks, deck.far);
      plan_jump(rival, deck, random);
    }

    const float landing = landing_distance(position, velocity, time);
    const float aim = glm::mix(deck.near, deck.far, rival.depth);
    const bool flying = distance < deck.near || (!ship.grounded && distance < aim);
    set_button(input, Button::a, held(input, Button::a) ? state.soaring && landing < aim : leaves);
    set_button(input, Button::x, flying ? !ship.grounded && landing < aim - 1 : rival.hurries);
    set_button(input, Button::down, flying && landing > aim + 6);
    const float miss = deck.x + rival.lane * deck.width / 2 - position.x;
    input.left.x = std::clamp(0.9F * miss - 0.04F * velocity.x, -1.0F, 1.0F);
  });
}

}  // namespace

void add_rivals(Game& game, int count, float stamina) {
  for (std::uint32_t number = 0; number < static_cast<std::uint32_t>(count); ++number)
    game.world().spawn(Player{.name = rival_names.at(number)}, Input{}, Rival{.number = number, .stamina = stamina});
  game.add_system(Phase::input, "pilot", pilot);
}

}  // namespace tickhall::runway
