// Runs a tick of each Character and each entity with Actions, and tells their owners the state to predict from.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "characters/playground.hpp"
#include "motion/acting.hpp"
#include "motion/shots.hpp"

namespace tickhall::detail {
namespace {

/// The time in which a rider comes to be drawn on its carrier, or off it.
constexpr float boarding_seconds = 0.25F;

using Actors = Query<Position, Optional<Velocity>, Optional<Rotation>, Optional<CharacterState>, Optional<Posture>,
                     Optional<ActionState>, Optional<Counters>, Optional<const Character>, Optional<const Actions>,
                     Optional<const Motion>, Optional<const Input>, Optional<const Aim>, Optional<const AimCamera>,
                     Optional<const Pointer>, Optional<const Sight>>;

void complete_actors(Query<const Character, const Position, Optional<const Velocity>, Optional<const Rotation>,
                           Optional<const CharacterState>, Optional<const Aim>>
                         characters,
                     Query<With<CharacterState>, Not<Character>> former, Query<With<Actions>, Not<ActionState>> fresh,
                     Commands& commands) {
  characters.each([&](Entity entity, const Character& character, const Position& position, const Velocity* velocity,
                      const Rotation* rotation, const CharacterState* state, const Aim* aim) {
    if (state == nullptr) commands.add(entity, CharacterState{position.vec()}, Posture{});
    if (velocity == nullptr) commands.add(entity, Velocity{});
    if (rotation == nullptr && aim == nullptr && character.turns) commands.add(entity, Rotation{});
  });
  former.each([&](Entity entity) { commands.remove<CharacterState, Posture>(entity); });
  fresh.each([&](Entity entity) { commands.add(entity, ActionState{}); });
}

void check_actions(Query<const Actions, Optional<const Counters>> actors, Warnings warnings) {
  actors.each([&](const Actions& actions, const Counters* counters) {
    for (const Action& action : actions.list) {
      if ((action.cost != 0 || action.reloads) && (counters == nullptr || action.counter >= counters->list.size()))
        warnings.add("an action with a cost is never used without its counter: give its entity Counters that list it");
    }
  });
}

void knock_back(Events<Impulse> impulses, Query<Velocity, CharacterState, const Character> characters) {
  for (const Impulse& impulse : impulses) {
    if (!characters.contains(impulse.entity)) continue;
    Velocity& velocity = *characters.edit<Velocity>(impulse.entity);
    CharacterState& state = *characters.edit<CharacterState>(impulse.entity);
    const Vec3 change = impulse.push / std::max(characters.get<Character>(impulse.entity)->mass, 0.001F);
    // Metres a second. What is thrown flies on, where a slight push is soon run off.
    constexpr float least_throw = 1;
    if (change.y < least_throw) {
      velocity += state.grounded ? change * Vec3(1, 0, 1) : change;
      continue;
    }
    velocity.y += change.y;
    state.borrowed += change * Vec3(1, 0, 1);
    state.grounded = false;
    state.dash_end = {};
  }
}

/// Takes in what the game has written.
void adopt(Entity entity, CharacterState& state, const Position& position, const Velocity& velocity) {
  if (!std::isfinite(position.x + position.y + position.z + velocity.x + velocity.y + velocity.z)) {
    throw UsageError(
        fmt::format("characters: the Position and Velocity of entity {} must be finite: look for a division "
                    "by 0, or a zero vector that is normalised",
                    entity.id));
  }
  // A nudge leaves it on its feet, and able to jump.
  constexpr float longest_nudge = 1;
  if (glm::distance(position.vec(), state.position) > longest_nudge) {
    state.grounded = false;
    state.borrowed = Vec3(0);
    state.ground = {};
    state.dash_end = state.late_jump_end = {};
  }
  state.position = position.vec();
  state.velocity = velocity.vec();
}

Posture posture_after(Posture posture, const CharacterState& state, const motion::Scenery& scenery, const Time& time) {
  const motion::Obstacle* ground = scenery.find(state.ground);
  const Entity carrier = ground != nullptr && ground->whereabouts.path ? state.ground : Entity{};
  if (posture.carried == 0) posture.carrier = carrier;
  const float change = time.step / boarding_seconds * (carrier && carrier == posture.carrier ? 1.0F : -1.0F);
  return {state.grounded, state.crushed, state.stature, posture.carrier,
          std::clamp(posture.carried + change, 0.0F, 1.0F)};
}

struct UseBy {
  Entity entity;
  motion::Use use;
};

void step_one(Entity entity, const Actors& actors, Playground& playground, const Time& time, std::vector<UseBy>& uses) {
  const auto* character = actors.get<Character>(entity);
  const auto* input = actors.get<Input>(entity);
  const motion::Controls controls{input != nullptr ? *input : Input{}, actors.get<Aim>(entity),
                                  actors.get<Pointer>(entity)};
  motion::ActorState state{{actors.get<Position>(entity)->vec()}};
  if (character != nullptr) {
    state.body = *actors.get<CharacterState>(entity);
    adopt(entity, state.body, *actors.get<Position>(entity), *actors.get<Velocity>(entity));
  }
  if (const auto* memory = actors.get<ActionState>(entity)) state.actions = *memory;
  if (const auto* counters = actors.get<Counters>(entity)) state.counters = *counters;

  thread_local std::vector<motion::Bump> bumps;
  bumps.clear();
  const motion::Actor actor{entity, character, actors.get<Motion>(entity), actors.get<Actions>(entity)};
  for (const motion::Use& use : motion::step_actor(actor, controls, playground.scenery, state, &bumps))
    uses.push_back({entity, use});
  for (const motion::Bump& bump : bumps)
    playground.bumps.push_back({entity, bump.entity, bump.point, bump.normal, static_cast<float>(bump.speed)});

  write_if_new(actors, entity, state.actions);
  write_if_new(actors, entity, state.counters);
  if (character == nullptr) return;
  if (state.body.stature != actors.get<CharacterState>(entity)->stature) playground.reformed.push_back(entity);
  write_if_new(actors, entity, state.body);
  write_if_new(actors, entity, Position::of(state.body.position));
  write_if_new(actors, entity, Velocity::of(state.body.velocity));
  if (const auto* posture = actors.get<Posture>(entity))
    write_if_new(actors, entity, posture_after(*posture, state.body, playground.scenery, time));
  if (controls.aim != nullptr && controls.aim->turns_body)
    write_if_new(actors, entity, Rotation{heading(*controls.aim)});
  if (character->turns && controls.aim == nullptr)
    write_if_new(actors, entity, Rotation{motion::facing_of(state.body)});
}

Acted carry_out(const UseBy& used, const Actors& actors, const Rewind& rewind, Commands& commands) {
  const auto& [entity, use] = used;
  const Playground& playground = playground_of(rewind);
  const Action& action = actors.get<Actions>(entity)->list[use.key.action];
  const auto* camera = actors.get<AimCamera>(entity);
  const auto* posture = actors.get<Posture>(entity);
  const motion::Vector eyes =
      motion::eyes_of(actors.get<Position>(entity)->vec(), camera, posture != nullptr ? posture->stature : 1);
  Acted acted{entity, use.key.action, eyes, use.way, eyes};
  if (action.projectile.speed > 0) launch_projectiles(playground, entity, action, use, eyes, commands);
  if (!(action.beam.range > 0)) return acted;

  const Sight sight = actors.get<Sight>(entity) != nullptr ? *actors.get<Sight>(entity) : Sight{};
  acted.origin = rewind.eyes(entity);
  acted.direction = motion::towards_crosshair(action, acted.origin, use.way, camera,
                                              [&](const motion::Convex& mover, motion::Vector way) {
                                                return first_impact(playground, used.entity, sight, mover, way);
                                              });
  const Sighting end = rewind.cast(entity, acted.origin, acted.direction, action.beam.range)
                           .value_or(Sighting{.point = acted.origin + acted.direction * action.beam.range});
  acted.point = end.point;
  acted.target = end.entity;
  acted.part = end.part;
  return acted;
}

std::optional<ActionCue> cue_for(const Acted& acted, motion::UseKey key, const Action& action) {
  const bool beam = action.beam.range > 0;
  const bool placed = action.flash > 0 || action.particles.count > 0;
  if (!beam && !placed && !action.sound && !action.clip && !(action.rumble > 0) && !(action.projectile.speed > 0))
    return std::nullopt;
  return ActionCue{acted.avatar,
                   key.action,
                   key.press,
                   key.repeat,
                   placed && !beam ? acted.direction : Vec3(0),
                   beam ? acted.point : Vec3(0),
                   static_cast<bool>(acted.target)};
}

/// All move before any shoots, so that none is shot at in the tick before.
void act(Query<With<Character>, With<Position>> characters, Query<With<Actions>, With<Position>, Not<Character>> others,
         Actors actors, Rewind& rewind, const Time& time, Emit<Acted> tell, Emit<ActionCue> show, Commands& commands) {
  thread_local std::vector<UseBy> uses;
  uses.clear();
  const auto step = [&](Entity entity) { step_one(entity, actors, playground_of(rewind), time, uses); };
  characters.each(step);
  others.each(step);
  for (const UseBy& used : uses) {
    const Acted acted = carry_out(used, actors, rewind, commands);
    tell(acted);
    if (const auto cue = cue_for(acted, used.use.key, actors.get<Actions>(used.entity)->list[acted.action])) show(*cue);
  }
}

void publish_characters(Query<CharacterState, const Position, const Velocity> characters) {
  characters.each([](Entity entity, CharacterState& state, const Position& position, const Velocity& velocity) {
    adopt(entity, state, position, velocity);
  });
}

}  // namespace

void add_actor_systems(Game& game, const SystemOptions& early) {
  game.add_system(Phase::physics, "tickhall.complete_actors", complete_actors, early);
  game.add_system(Phase::physics, "tickhall.knock_back", knock_back, early);
  game.add_system(Phase::physics, "tickhall.act", act, early);
  game.add_system(Phase::presentation, "tickhall.publish_characters", publish_characters);
  game.add_system(Phase::presentation, "tickhall.check_actions", check_actions, {.every = 16});
}

}  // namespace tickhall::detail
