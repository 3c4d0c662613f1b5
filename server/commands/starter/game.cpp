// King of the hill: stand on the gold circle to score.
#include <array>
#include <cmath>

#include <game_components.hpp>

#include <tickhall/motion.hpp>
#include <tickhall/this_game.hpp>

using namespace tickhall;
using king::Hill;

namespace {

constexpr float speed = 6;  // Metres a second.
constexpr Vec3 field{20, 1, 12};
constexpr Colour gold = rgb(0xFFC94D);
constexpr std::array colours{rgb(0xFF8066), rgb(0x66C2FF), rgb(0xC792FF), rgb(0xF2F2F2)};

/// The room spawns an entity with Player, Seat and Input for whoever joins. This gives it a body.
void dress_players(Added<Seat> joined, Commands& commands) {
  for (const auto& [avatar, seat] : joined) {
    const Colour colour = colours[seat.number % colours.size()];
    commands.add(avatar, Position{static_cast<float>(seat.number % 4) * 2 - 3, 0.5F, 4}, Velocity{}, Motion{},
                 Shape{ShapeKind::sphere, Vec3(1), colour, Finish::glossy}, NameTag{1, colour});
  }
}

void move_players(Query<Position, Velocity, Motion, const Input> players, const Time& time) {
  players.each([&](Position& position, Velocity& velocity, Motion& motion, const Input& input) {
    motion = {.across = {speed, 0, 0}, .along = {0, 0, -speed}};
    velocity = steer(motion, input, velocity);
    position = glm::clamp(position + velocity * time.step, -field / 2.0F, field / 2.0F);
  });
}

void award_points(Query<Hill, const Position> hills, Query<Player, const Position> players, Emit<Burst> burst) {
  hills.each([&](Hill& hill, const Position& centre) {
    players.each([&](Player& player, const Position& position) {
      if (hill.points_left == 0 || glm::length(position - centre) > hill.radius) return;
      ++player.score;
      --hill.points_left;
      burst({.position = position, .colour = gold});
    });
  });
}

void move_hills(Query<Hill, Position> hills, Random& random) {
  hills.each([&](Hill& hill, Position& position) {
    if (hill.points_left > 0) return;
    hill = Hill{};
    position = {random.between(-8, 8), 0, random.between(-4, 4)};
  });
}

void build_field(World& world) {
  const float width = 2 * Hill{}.radius;
  world.spawn(Hill{}, Position{}, Shape{ShapeKind::cylinder, {width, 0.1F, width}, gold, Finish::neon});
  world.spawn(Position{0, -0.5F, 0}, Shape{ShapeKind::box, field, rgb(0x3E7C59), Finish::matte, Pattern::checker});
  world.spawn(Camera{.offset = {0, 12, 10}});
  world.spawn(OnScreen{Anchor::top_left}, Scoreboard{}, Panel{.title = "starter", .accent = gold});
  world.spawn(OnScreen{Anchor::bottom}, Text{"[LS] moves. Stand on the gold circle."});
}

void set_up(Game& game) {
  build_field(game.world());
  game.add_system(Phase::input, "dress_players", dress_players);
  game.add_system(Phase::movement, "move_players", move_players);
  game.add_system(Phase::scoring, "award_points", award_points, {.every = 30});
  game.add_system(Phase::scoring, "move_hills", move_hills);
  game.add_rule<Position, With<Player>>("players stay on the field", [](const Position& position) {
    return std::abs(position.x) <= field.x / 2 && std::abs(position.z) <= field.z / 2;
  });
}

}  // namespace

const GameDefinition tickhall::this_game{"starter", set_up, "stand on the hill to score"};
