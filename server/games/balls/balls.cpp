#include "games/balls/balls.hpp"

#include <array>

#include <balls_components.hpp>

#include <tickhall/motion.hpp>

namespace tickhall::balls {
namespace {

constexpr float ball_width = 0.625F;
constexpr float ball_speed = 3.125F;
constexpr float sinking_speed = 1.5625F;
constexpr float spawn_spacing = 0.9375F;
constexpr float coin_width = 0.45F;
constexpr float court_width = 20;
constexpr float court_height = 10;
constexpr std::array ball_colours{rgb(0xBFBEFF), rgb(0xBEFFD8), rgb(0xF6FFBE), rgb(0xFFBECA)};
constexpr Colour gold = rgb(0xFFC94D);

using Blocks = Query<const Position, const Solid>;

/// The room spawns an entity with Player, Seat and Input for whoever joins. This makes a ball of it.
void dress_players(Added<Seat> joined, Commands& commands) {
  for (const auto& [entity, seat] : joined) {
    const Colour colour = ball_colours[seat.number % ball_colours.size()];
    const auto column = static_cast<float>(seat.number % 4);
    const auto row = static_cast<float>(seat.number / 4 % 4);  // NOLINT(bugprone-integer-division)
    commands.add(entity, Position{(column - 1.5F) * spawn_spacing, ball_width / 2 + row * spawn_spacing, 0}, Velocity{},
                 Motion{.across = {ball_speed, 0, 0},
                        .along = {0, ball_speed, 0},
                        .drift = {0, -sinking_speed, 0},
                        .radius = ball_width / 2},
                 Shape{ShapeKind::sphere, Vec3(ball_width), colour, Finish::glossy}, NameTag{0.5F, colour});
  }
}

void read_pads(Query<Velocity, const Motion, const Input> balls) {
  balls.each(
      [](Velocity& velocity, const Motion& motion, const Input& input) { velocity = steer(motion, input, velocity); });
}

void move_balls(Query<Position, const Velocity> balls, const Time& time) {
  balls.each([&](Position& position, const Velocity& velocity) { position += velocity * time.step; });
}

void stop_at_blocks(Query<Position, Velocity, const Motion> balls, Blocks blocks) {
  balls.each([&](Position& position, Velocity& velocity, const Motion& motion) {
    Vec3 place = position;
    Vec3 heading = velocity;
    blocks.each(
        [&](const Position& centre, const Solid& block) { slide(place, heading, motion.radius, centre, block); });
    position = place;
    velocity = heading;
  });
}

Position free_place(Blocks blocks, Random& random) {
  for (;;) {
    Vec3 place{random.between(1 - court_width / 2, court_width / 2 - 1), random.between(0.5F, court_height - 2), 0};
    Vec3 still{0};
    bool blocked = false;
    blocks.each(
        [&](const Position& centre, const Solid& block) { blocked |= slide(place, still, coin_width, centre, block); });
    if (!blocked) return Position::of(place);
  }
}

void collect_coins(Query<Player, const Position> balls, Query<Position, Teleport, Coin> coins, Blocks blocks,
                   Random& random, Emit<Burst> burst, Emit<Sound> play, Emit<Rumble> rumble) {
  balls.each([&](Entity ball, Player& player, const Position& position) {
    coins.each([&](Position& coin, Teleport& teleport) {
      if (glm::length(position - coin) > (ball_width + coin_width) / 2) return;
      ++player.score;
      burst({.position = coin, .colour = gold, .size = 0.14F});
      play({.sound = AssetId("coin")});
      rumble({.avatar = ball, .strength = 0.3F});
      coin = free_place(blocks, random);
      ++teleport.count;
    });
  });
}

void build_court(World& world) {
  const auto block = [&](float x, float y, float width, float height, Colour colour) {
    const Vec3 size{width, height, 2};
    world.spawn(Position{x, y, 0}, Solid{size}, Shape{ShapeKind::box, size, colour, Finish::flat});
  };
  const Colour wall = rgb(0x12262C);
  block(0, -10, court_width + 40, 20, wall);
  block(0, court_height + 10, court_width + 40, 20, wall);
  for (const float side : {-1.0F, 1.0F}) {
    block(side * (court_width / 2 + 10), court_height / 2, 20, court_height, wall);
    block(side * 6, 2.25F, 3.5F, 0.5F, rgb(0x3F7482));
    block(side * 4.5F, 6.75F, 1.25F, 1.25F, rgb(0x3F7482));
  }
  block(0, 4.75F, 4, 0.5F, rgb(0x3F7482));

  for (const Position& place : {Position{-3.5F, 0.45F, 0}, Position{3.5F, 0.45F, 0}, Position{0, 5.6F, 0}}) {
    world.spawn(Coin{}, place, Teleport{}, Shape{ShapeKind::disc, Vec3(coin_width), gold, Finish::flat},
                Glow{0.6F, rgb(0xFFC94D, 110)}, Animation{AssetId("spin")});
  }
  world.spawn(Sky{.top = rgb(0x1B363E), .horizon = rgb(0x1B363E), .shadows = false});
  world.spawn(Position{0, court_height / 2 - 0.25F, 0},
              Camera{.projection = Projection::orthographic, .extent = {court_width + 1, court_height + 1.75F}});
  world.spawn(OnScreen{Anchor::top_left, {24, 34}}, Scoreboard{}, Panel{.title = "Coins", .accent = gold});
  world.spawn(OnScreen{Anchor::bottom, {0, 6}}, Text{"[LS] or the D-pad moves your ball", 18, rgb(0x8FB8C2)});
}

/// What `hunt` holds the game to.
void add_rules(Game& game) {
  const auto in_a_block = [&world = game.world()](const Position& place) {
    return world.query<const Position, const Solid>().find([&](const Position& centre, const Solid& block) {
      return glm::all(glm::lessThan(glm::abs(place - centre), block.size / 2.0F));
    });
  };
  game.add_rule<Position, With<Player>>("no ball is inside a block", std::not_fn(in_a_block));
  game.add_rule<Position, With<Coin>>("no coin is inside a block", std::not_fn(in_a_block));
  game.add_rule<Position, With<Player>>("balls stay in the court", [](const Position& ball) {
    return std::abs(ball.x) < court_width / 2 && ball.y > 0 && ball.y < court_height && ball.z == 0;
  });
  game.add_rule("there are three coins", [](const World& world) { return world.count<Coin>() == 3; });
}

}  // namespace

void set_up(Game& game) {
  game.assets().add_synth("coin", melody("B5 E6 -", {.seconds = 0.07F, .volume = 0.25F}));
  game.assets().add_clip("spin", {.keys = {{0}, {0.7F, {0.25F, 1, 1}}, {1.4F}}, .eased = true});
  build_court(game.world());

  game.use<BallsComponentsSchema>();
  game.add_system(Phase::input, "dress_players", dress_players);
  game.add_system(Phase::input, "read_pads", read_pads);
  game.add_system(Phase::movement, "move_balls", move_balls);
  game.add_system(Phase::physics, "stop_at_blocks", stop_at_blocks);
  game.add_system(Phase::scoring, "collect_coins", collect_coins);
  add_rules(game);
}

}  // namespace tickhall::balls
