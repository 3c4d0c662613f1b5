// Computer players. They write Input and Aim, and know only what they can see.
#include <array>

#include "parts.hpp"

namespace tickhall::arena {
namespace {

constexpr Vec3 eye_height{0, 0.7F, 0};

using Others = Query<const Fighter, const Team, const Position>;

/// The nearest spot that `fits`, or else `otherwise`.
std::uint32_t nearest_spot(const Ground& ground, Vec3 from, std::uint32_t otherwise, auto fits) {
  float least = 1e9F;
  for (std::uint32_t spot = 0; spot < ground.spots.size(); ++spot) {
    const float distance = glm::distance(from, ground.spots[spot]);
    if (distance >= least || !fits(ground.spots[spot])) continue;
    least = distance;
    otherwise = spot;
  }
  return otherwise;
}

/// Four times a second, each looks round, chooses where to go, and gets its aim wrong anew.
void think(Query<Bot, const Counters, const Aim> bots, Others others, Query<const HealthPack, const Position> packs,
           const Ground& ground, const Rewind& rewind, const Time& time, Random& random) {
  bots.each([&](Entity self, Bot& bot, const Counters& counters, const Aim& aim) {
    if ((time.tick.value + self.index()) % std::max(time.ticks(0.25F), 1U) != 0) return;
    const Vec3 place = others.get<Position>(self)->vec();
    const Entity before = std::exchange(bot.foe, {});
    float least = 45;
    others.each([&](Entity other, const Fighter& fighter, const Team& team, const Position& position) {
      const float distance = glm::distance(place, position.vec()) * (other == before ? 0.6F : 1);
      const bool noticed = distance < 9 || other == before || glm::dot(position - place, direction(aim)) > 0;
      if (team.id == others.get<Team>(self)->id || fighter.health == 0 || distance > least || !noticed) return;
      if (!rewind.in_sight(place + eye_height, position + eye_height / 2.0F)) return;
      least = distance;
      bot.foe = other;
    });
    if (bot.foe != before) bot.noticed = time.tick;
    bot.error = {random.between(-3, 3), random.between(-2.2F, 1.4F)};
    if (random.chance(0.3F)) bot.strafe = random.between(-1, 1) > 0 ? 1 : -1;
    if (glm::distance(place, ground.spots[bot.goal % ground.spots.size()]) < 1.5F)
      bot.goal = random.below(static_cast<std::uint32_t>(ground.spots.size()));
    const auto has_pack = [&](Vec3 spot) {
      return packs.find(
          [&](const HealthPack& pack, const Position& at) { return at.vec() == spot && pack.back <= time.tick; });
    };
    const auto hides = [&](Vec3 spot) { return !rewind.in_sight(*others.get<Position>(bot.foe) + eye_height, spot); };
    const bool hurt = others.get<Fighter>(self)->health < 45;
    const bool exposed = bot.foe && counters.list[0].value == 0;
    if (hurt || exposed)
      bot.goal = hurt ? nearest_spot(ground, place, bot.goal, has_pack) : nearest_spot(ground, place, bot.goal, hides);
    if (hurt || exposed) bot.strafe = 0;
  });
}

void play(Query<const Bot, Input, Aim, const Velocity> bots, Others others, const Ground& ground, const Time& time,
          Random& random) {
  bots.each([&](Entity self, const Bot& bot, Input& input, Aim& aim, const Velocity& velocity) {
    const Vec3 place = others.get<Position>(self)->vec();
    const auto* foe = others.get<Position>(bot.foe);
    const Vec3 way = ground.ways[bot.goal % ground.ways.size()].direction(place);
    const Vec3 look = foe != nullptr ? *foe - place - eye_height : way;
    const Vec2 wanted =
        glm::degrees(Vec2(std::atan2(-look.x, -look.z), std::atan2(look.y, std::hypot(look.x, look.z)))) + bot.error;
    // Like a hand, the aim trails what it follows.
    const Vec2 turn =
        Vec2(std::remainder(wanted.x - aim.yaw, 360.0F), wanted.y - aim.pitch) * std::min(9 * time.step, 1.0F);
    aim.yaw = std::remainder(aim.yaw + turn.x, 360.0F);
    aim.pitch += turn.y;
    const Vec3 stick = glm::conjugate(heading(aim)) * way;
    const bool fires = foe != nullptr && time.tick - bot.noticed > time.ticks(0.5F);
    input.left = fires && bot.strafe != 0 ? Vec2(bot.strafe, -stick.z / 2) : Vec2(stick.x, -stick.z);
    input.right_trigger = fires ? 1 : 0;
    input.left_trigger = fires && glm::length(look) > 7 && random.chance(time.step / 4) ? 1 : 0;
    set_button(input, Button::a, random.chance(time.step * (glm::length(velocity.vec()) < 1 ? 3 : 0.1F)));
    set_button(input, Button::b, foe != nullptr && random.chance(time.step / 4));
  });
}

}  // namespace

void add_bots(Game& game, int count) {
  constexpr std::array names{"Anvil", "Bolt", "Cog",    "Diode", "Ember",  "Flux",   "Gasket", "Hex",
                             "Ion",   "Jig",  "Kelvin", "Lathe", "Magnet", "Nickel", "Ohm",    "Piston"};
  for (std::uint32_t number = 0; number < static_cast<std::uint32_t>(count); ++number)
    game.world().spawn(Player{names.at(number)}, Input{}, Bot{.goal = number * 5}, Fighter{}, Team{}, Aim{},
                       AimCamera{});
  game.add_system(Phase::input, "think", think);
  game.add_system(Phase::input, "play", play);
}

}  // namespace tickhall::arena
