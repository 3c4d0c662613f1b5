// What ships look, sound and feel like.
#include <algorithm>

#include "parts.hpp"

namespace tickhall::runway {
namespace {

void bank(Query<Rotation, const Velocity, With<Ship>> ships, const Time& time) {
  ships.each([&](Rotation& rotation, const Velocity& velocity) {
    const float lean = velocity.x / sideways_speed;
    const Quat wanted(Vec3(std::clamp(0.025F * velocity.y, -0.6F, 0.35F), -0.2F * lean, -0.6F * lean));
    const float share = std::min(14 * time.step, 1.0F);
    rotation.value = glm::normalize(rotation.value * (1 - share) + wanted * share);
  });
}

void run_engines(Query<const Ship, const Entrant, Optional<Emitter>, Optional<SoundLoop>> ships, Commands& commands) {
  ships.each([&](Entity entity, const Ship& ship, const Entrant& entrant, Emitter* trail, SoundLoop* hum) {
    if (trail == nullptr || hum == nullptr) return commands.add(entity, Emitter{.rate = 0}, SoundLoop{});
    const bool boosts = ship.throttle == Throttle::boost;
    const float speed = speed_of(ship.throttle);
    *trail = {.colour = boosts ? rgb(0xff9a3d) : entrant.colour,
              .rate = 12 * speed,
              .offset = {0, 0.02F, 0.6F},
              .spread = boosts ? 1.6F : 0.5F,
              .size = boosts ? 0.3F : 0.2F,
              .seconds = 0.12F,
              .glowing = false};
    *hum = {.sound = AssetId("engine"), .volume = 0.12F + speed / 400, .pitch = 0.6F + speed / 50, .range = 12};
  });
}

void show_impacts(Events<Contact> contacts, Query<const Velocity, With<Ship>> ships, Emit<Burst> burst,
                  Emit<Sound> play, Emit<Rumble> rumble, Emit<Shake> shake) {
  for (const Contact& contact : contacts) {
    const auto* velocity = ships.get<Velocity>(contact.entity);
    const bool bumped = ships.contains(contact.other);
    if (velocity == nullptr || contact.speed < (bumped ? 0.5F : 4.0F)) continue;
    const bool landed = !bumped && contact.normal.y > 0.5F;
    const float force = std::min(contact.speed / 20, 1.0F);
    burst({.position = contact.point,
           .colour = landed ? rgb(0xffffff) : gold,
           .count = 14,
           .velocity = {0, 2, 0.7F * velocity->z},
           .spread = 5,
           .size = 0.14F,
           .seconds = 0.35F,
           .gravity = 12});
    play({.sound = AssetId(landed ? "land" : "bump"),
          .volume = 0.4F + force / 2,
          .position = contact.point,
          .range = earshot});
    rumble({.avatar = contact.entity, .strength = landed ? force / 2 : 0.7F, .seconds = 0.1F});
    if (!landed) shake({.avatar = contact.entity, .metres = 0.12F, .seconds = 0.2F});
  }
}

void show_wrecks(Events<Fell> falls, Query<const Entrant> entrants, Emit<Burst> burst, Emit<Sound> play,
                 Emit<Rumble> rumble, Emit<Shake> shake) {
  for (const Fell& fall : falls) {
    const auto* entrant = entrants.get<Entrant>(fall.ship);
    for (const Colour colour : {gold, entrant != nullptr ? entrant->colour : coral}) {
      burst({.position = fall.place,
             .colour = colour,
             .count = 70,
             .velocity = {0, 7, -5},
             .spread = 10,
             .size = 0.4F,
             .seconds = 1.1F,
             .gravity = 14});
    }
    play({.sound = AssetId("wreck"), .position = fall.place, .range = 3 * earshot});
    rumble({.avatar = fall.ship, .strength = 1, .seconds = 0.5F});
    shake({.avatar = fall.ship, .metres = 0.4F, .seconds = 0.5F});
  }
}

}  // namespace

void add_effects(Game& game) {
  game.add_system(Phase::presentation, "bank", bank);
  game.add_system(Phase::presentation, "run_engines", run_engines);
  game.add_system(Phase::presentation, "show_impacts", show_impacts);
  game.add_system(Phase::presentation, "show_wrecks", show_wrecks);
}

}  // namespace tickhall::runway
