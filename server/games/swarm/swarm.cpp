#include "games/swarm/swarm.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <tickhall/motion.hpp>

#include "games/swarm/bounce.hpp"
#include "games/swarm/push.hpp"

namespace tickhall::swarm {
namespace {

constexpr float sprite_width = 0.25F;
constexpr float sideways_speed = 3.125F;
constexpr float camera_speed = 16;
constexpr std::array colours{rgb(0x7FDBFF), rgb(0xBFBEFF), rgb(0xBEFFD8), rgb(0xF6FFBE), rgb(0xFFBECA), rgb(0xFFB070)};

struct Rules {
  static constexpr Kind tickhall_kind = Kind::resource;

  float size = 0;
  float kick = 0;
  float view = 0;

  /// How far from the middle a sprite's centre can be.
  float limit() const { return (size - sprite_width) / 2; }
};

using Sprites = Query<Position, Velocity, With<Sprite>>;

void dress_players(Added<Seat> joined, const Rules& rules, Random& random, Commands& commands) {
  // With a limited view, the screen's corners stay inside it.
  const float shown = std::min({rules.size + 2, 40.0F, rules.view > 0 ? rules.view * 0.95F : rules.size + 2});
  for (const auto& [entity, seat] : joined) {
    const Colour colour = colours[seat.number % colours.size()];
    const float scatter = seat.number == 0 ? 0 : rules.size * 0.3F;
    commands.add(
        entity, Position{random.between(-scatter, scatter), random.between(-scatter, scatter) - rules.size * 0.2F, 0},
        Velocity{}, Motion{.across = {camera_speed, 0, 0}, .along = {0, camera_speed, 0}, .response = Vec3(0.25F)},
        Camera{.projection = Projection::orthographic, .extent = Vec2(shown), .easing = Vec3(0.2F)},
        Shape{ShapeKind::sphere, Vec3(0.9F), colour, Finish::neon}, Glow{1.5F, colour}, NameTag{0.8F, colour});
    if (rules.view > 0) commands.add(entity, Viewer{rules.view});
  }
}

void steer_players(Query<Position, Velocity, Glow, const Motion, const Input> players, const Rules& rules,
                   const Time& time) {
  players.each([&](Position& position, Velocity& velocity, Glow& glow, const Motion& motion, const Input& input) {
    const Vec3 wanted = position.vec() + steer(motion, input, velocity) * time.step;
    const Vec3 allowed = glm::clamp(wanted, -rules.limit(), rules.limit());
    velocity = (allowed - position.vec()) / time.step;
    position = allowed;
    glow.radius = held(input, Button::a) ? push_radius : 1.5F;
  });
}

/// The players who hold A, kept between ticks only for its memory.
struct Pushers {
  static constexpr Kind tickhall_kind = Kind::resource;

  std::vector<Vec2> places;
};

void push_sprites(Query<const Position, const Input> players, Query<const Position, Velocity, With<Sprite>> sprites,
                  Pushers& pushers, const Rules& rules, const Time& time) {
  pushers.places.clear();
  players.each([&](const Position& position, const Input& input) {
    if (held(input, Button::a)) pushers.places.emplace_back(position.x, position.y);
  });
  if (pushers.places.empty()) return;
  const Push push(pushers.places, rules.size, time.step);
  sprites.each_span(
      [&](std::span<const Position> positions, std::span<Velocity> velocities) { push.apply(positions, velocities); });
}

void kick_sprites(Query<Velocity, With<Sprite>> sprites, const Rules& rules, Random& random) {
  sprites.each([&](Velocity& velocity) {
    velocity.x += random.between(-rules.kick, rules.kick);
    velocity.y += random.between(-rules.kick, rules.kick);
  });
}

void bounce_sprites(Sprites sprites, const Rules& rules, const Time& time) {
  sprites.each_span_parallel([&](std::span<Position> positions, std::span<Velocity> velocities) {
    bounce(positions, velocities, rules.limit(), time.step);
  });
}

/// Each colour takes one run of entities, which makes that column almost free to send.
void spawn_sprites(World& world, const Rules& rules, int count, float moving) {
  Random& random = world.singleton<Random>();
  const long movers = std::lround(static_cast<double>(moving) * count);
  for (long index = 0; index < count; ++index) {
    const Position position{random.between(-rules.limit(), rules.limit()),
                            random.between(-rules.limit(), rules.limit()), 0};
    const Sprite sprite{.width = sprite_width, .colour = colours[index * colours.size() / count]};
    // The movers are spread evenly among the rest.
    if ((index + 1) * movers / count != index * movers / count) {
      world.spawn(position, sprite, Velocity{random.between(-sideways_speed, sideways_speed), 0, 0});
    } else {
      world.spawn(position, sprite);
    }
  }
}

void build_square(World& world, const Rules& rules) {
  world.spawn(Position{0, 0, -2}, Shape{ShapeKind::box, {rules.size, rules.size, 1}, rgb(0x14262E), Finish::flat},
              Visibility{.at_any_distance = true});
  world.spawn(Sky{.top = rgb(0x0A1318), .horizon = rgb(0x0A1318), .shadows = false});
  const float shown = rules.view > 0 ? std::min(rules.view * 0.95F, rules.size + 2) : rules.size + 2;
  world.spawn(Camera{.projection = Projection::orthographic, .extent = Vec2(shown)});
  world.spawn(OnScreen{Anchor::bottom}, Text{"[LS] Move     [A] Hold to push", 20}, Panel{});
  world.singleton<SpectatorView>().radius = rules.view;
}

}  // namespace

void set_up(Game& game) {
  const int count = game.option("entities", 1000, 0, 4'000'000);
  const float moving = game.option("moving", 1.0F, 0.0F, 1.0F);
  Rules& rules = game.world().singleton<Rules>();
  rules.kick = game.option("kick", 0.0F, 0.0F, 10.0F);
  rules.size = game.option("size", 64.0F, 4.0F, 16384.0F);
  rules.view = game.option("view", 0.0F, 0.0F, 32768.0F);
  build_square(game.world(), rules);
  spawn_sprites(game.world(), rules, count, moving);

  game.add_system(Phase::input, "dress_players", dress_players);
  game.add_system(Phase::movement, "steer_players", steer_players);
  game.add_system(Phase::movement, "push_sprites", push_sprites);
  if (rules.kick > 0) game.add_system(Phase::movement, "kick_sprites", kick_sprites);
  game.add_system(Phase::physics, "bounce_sprites", bounce_sprites);

  const auto in_square = [limit = rules.limit()](const Position& place) {
    return std::abs(place.x) <= limit && std::abs(place.y) <= limit;
  };
  game.add_rule<Position, With<Sprite>>("sprites stay in the square", in_square);
  game.add_rule<Position, With<Player>>("players stay in the square", in_square);
  game.add_rule("no sprite is lost",
                [count](const World& world) { return std::cmp_equal(world.count<Sprite>(), count); });
}

}  // namespace tickhall::swarm
