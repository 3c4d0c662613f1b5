// Pushes characters apart, and finds all that they touch.
#include <algorithm>

#include "characters/playground.hpp"
#include "game/body_link.hpp"
#include "motion/mover.hpp"

namespace tickhall::detail {
namespace {

/// Metres a second for each metre by which two overlap.
constexpr float parting_rate = 8;

struct Jostler {
  Entity entity;
  Vec3 position;
  float radius;
  float half_height;
  float mass;
};

using Jostlers = Query<Velocity, const Position, const Character, const CharacterState>;

void part(const Jostler& one, const Jostler& other, const Jostlers& characters, std::vector<Contact>& bumps) {
  const Vec3 apart = one.position - other.position;
  const float overlap = one.radius + other.radius - glm::length(Vec2(apart.x, apart.z));
  if (overlap <= 0 || std::abs(apart.y) >= one.half_height + other.half_height) return;
  const Vec3 normal = motion::unit_or(motion::level(apart), {1, 0, 0});
  Velocity& first = *characters.edit<Velocity>(one.entity);
  Velocity& second = *characters.edit<Velocity>(other.entity);
  const float closing = glm::dot(second.vec() - first.vec(), normal);
  const Vec3 change = normal * std::max(closing + overlap * parting_rate, 0.0F) / (one.mass + other.mass);
  first += change * other.mass;
  second -= change * one.mass;
  bumps.push_back({one.entity, other.entity, other.position + apart / 2.0F, normal, std::max(closing, 0.0F)});
}

void jostle(Jostlers characters, Rewind& rewind) {
  thread_local std::vector<Jostler> row;
  row.clear();
  characters.each(
      [&](Entity entity, Velocity&, const Position& position, const Character& character, const CharacterState& state) {
        const motion::Build build = motion::Build::of(character, state.stature);
        if (character.jostles)
          row.push_back({entity, motion::within(position.vec(), motion::farthest), static_cast<float>(build.radius),
                         static_cast<float>(build.height / 2),
                         static_cast<float>(motion::within(character.mass, 0.001, 1e9))});
      });
  std::ranges::sort(row, {}, [](const Jostler& one) { return std::pair(one.position.x - one.radius, one.entity); });
  std::vector<Contact>& bumps = playground_of(rewind).bumps;
  bumps.clear();
  for (auto one = row.begin(); one != row.end(); ++one) {
    for (auto other = one + 1; other != row.end() && other->position.x - other->radius < one->position.x + one->radius;
         ++other)
      part(*one, *other, characters, bumps);
  }
}

void find_touches(Query<const Character, const CharacterState> characters, Query<With<Touching>> askers,
                  const Rewind& rewind, BodyLink& link) {
  std::vector<Contact>& touches = link.touches;
  touches.clear();
  if (askers.empty()) return;
  const Playground& playground = playground_of(rewind);
  const auto note = [&](const Contact& touch) {
    touches.push_back(touch);
    touches.push_back({touch.other, touch.entity, touch.point, -touch.normal, touch.speed});
  };
  std::ranges::for_each(playground.bumps, note);
  thread_local std::vector<motion::Hit> near;
  characters.each([&](Entity entity, const Character& character, const CharacterState& state) {
    playground.scenery.find_near(motion::Build::of(character, state.stature).at(state.position), 2 * motion::skin,
                                 {entity}, near);
    for (const motion::Hit& hit : near) note({entity, hit.obstacle->entity, hit.gap.point, hit.gap.normal});
  });
}

void report_touches(Query<Touching> askers, BodyLink& link, Emit<Contact> begin, Emit<ContactEnded> end) {
  sort_touches(link.touches);
  askers.each([&](Entity entity, Touching& touching) {
    update_touching(entity, touching, link.touches, begin, end, [](Entity) { return false; });
  });
}

}  // namespace

void add_jostling(Game& game, const SystemOptions& early) {
  game.add_system(Phase::physics, "tickhall.jostle", jostle, early);
}

void add_touch_systems(Game& game, const SystemOptions& early, bool with_physics) {
  game.add_system(Phase::physics, "tickhall.find_touches", find_touches, early);
  // Physics reports these along with its own.
  if (!with_physics) game.add_system(Phase::physics, "tickhall.report_touches", report_touches, early);
}

}  // namespace tickhall::detail
