// Coins drop from enemies and fly to heroes. Each pays the whole team, so nobody races a friend for one.
#include "games/waves/arena.hpp"

namespace tickhall::waves {
namespace {

constexpr float magnet_radius = 2.4F;
constexpr float pickup_radius = 0.8F;
constexpr float magnet_speed = 9;
constexpr float coin_seconds = 30;
constexpr float blinking_seconds = 4;

void drop_coins(Events<Fell> fallen, Query<const Enemy, const Position> enemies, const Arena& arena, const Time& time,
                Random& random, Commands& commands) {
  for (const Fell& fall : fallen) {
    const auto* enemy = enemies.get<Enemy>(fall.entity);
    for (int dropped = 0; enemy != nullptr && dropped < enemy->bounty; ++dropped) {
      const Entity coin = arena.spawn(commands, AssetId("coin"), flat(enemies.get<Position>(fall.entity)->vec()));
      const Vec3 way = compass(random.between(0, 6.28F));
      commands.add(coin, Velocity::of(way * random.between(1, 6)), Lifetime{time.ticks(coin_seconds)});
    }
  }
}

void draw_coins(Query<Position, Velocity, const Coin> coins, Query<const Position, With<Hero>, Not<Down>> collectors,
                Query<Hero, Player> team, Siege& siege, const Screens& screens, const Time& time, Emit<Cue> cue,
                Commands& commands) {
  if (!playing(screens)) return;
  coins.each([&](Entity entity, Position& position, Velocity& velocity, const Coin& coin) {
    float nearest = magnet_radius;
    Entity collector;
    Vec3 pull(0);
    collectors.each([&](Entity avatar, const Position& hero) {
      if (apart(position.vec(), hero.vec()) > nearest) return;
      nearest = apart(position.vec(), hero.vec());
      collector = avatar;
      pull = towards(position.vec(), hero.vec()) * magnet_speed;
    });
    const Vec3 heading = glm::mix(velocity.vec(), pull, std::min(6 * time.step, 1.0F));
    velocity = glm::length(heading) > 0.05F ? heading : Vec3(0);
    position += velocity * time.step;
    if (nearest > pickup_radius) return;

    siege.gold += coin.gold;
    team.each([&](Entity avatar, Hero& hero, Player& player) {
      hero.gold += coin.gold;
      if (avatar == collector) player.score += 5 * coin.gold;
    });
    cue({Moment::coin, position.vec(), collector});
    commands.destroy(entity);
  });
}

void blink_coins(Query<Animation, const Lifetime, With<Coin>> coins, const Time& time) {
  coins.each([&](Animation& animation, const Lifetime& lifetime) {
    if (lifetime.ticks == time.ticks(blinking_seconds)) animation.clip = AssetId("coin_blink");
  });
}

}  // namespace

void add_coins(Game& game) {
  game.add_system(Phase::scoring, "drop_coins", drop_coins, {.after = {"take_hits"}, .before = {"bury"}});
  game.add_system(Phase::scoring, "draw_coins", draw_coins);
  game.add_system(Phase::presentation, "blink_coins", blink_coins);
}

}  // namespace tickhall::waves
