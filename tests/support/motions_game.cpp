#include "support/motions_game.hpp"

#include <cmath>
#include <numbers>

#include <tickhall/testkit.hpp>

#include "motions.hpp"

namespace tickhall::test {
namespace {

constexpr int motions_rate = 20;

using motions::Sway;
using motions::Wander;

void sway(Query<motions::Place, const Sway> things, const Time& time) {
  things.each([&](motions::Place& place, const Sway& own) {
    const Vec3 at = own.home + own.reach * std::sin(own.speed * static_cast<float>(time.tick.value) * time.step);
    place = {at.x, at.y, at.z};
  });
}

Quat facing_along(Vec3 way) { return glm::quatLookAt(glm::normalize(way), Vec3(0, 1, 0)); }

void wander(Query<motions::Place, motions::Facing, Wander> things, Random& random, const Time& time) {
  things.each([&](motions::Place& place, motions::Facing& facing, Wander& own) {
    if (random.chance(0.05F)) {
      const float angle = random.between(0, 2 * std::numbers::pi_v<float>);
      const float out = 35 * std::sqrt(random.between(0, 1));
      own.wish = glm::normalize(facing.value * Vec3(out * std::cos(angle), out * std::sin(angle), -1));
    }
    own.velocity += (3.0F * own.wish - own.velocity) / 15.0F;
    const Vec3 step = own.velocity * time.step;
    place = {place.x + step.x, place.y + step.y, place.z + step.z};
    facing.value = facing_along(own.velocity);
  });
}

void set_up_motions(Game& game) {
  const auto scene = static_cast<Motions>(game.option("scene", 0, 0, 2));
  Random& random = game.world().singleton<Random>();
  const auto within = [&](float most) {
    return Vec3{random.between(-most, most), random.between(-most, most), random.between(-most, most)};
  };
  for (int made = 0; made < 500; ++made) {
    const Vec3 home = within(100);
    const Entity thing = game.world().spawn(motions::Place{home.x, home.y, home.z}, motions::Facing{});
    if (scene == Motions::wander) {
      game.world().add(thing, Wander{.wish = glm::normalize(within(1))});
    } else if (scene == Motions::all_axes) {
      game.world().add(thing, Sway{Vec3(0), within(50), random.between(0.5F, 1)});
    } else {
      game.world().add(thing, Sway{home, {0, random.between(0.5F, 1), 0}, random.between(0.5F, 1)});
    }
  }
  game.add_system(Phase::movement, "sway", sway);
  game.add_system(Phase::movement, "wander", wander);
}

}  // namespace

double motions_traffic(Motions scene, std::chrono::milliseconds round_trip, std::chrono::seconds length) {
  TestMatch match({"motions", set_up_motions},
                  {.set = {{"scene", std::to_string(static_cast<int>(scene))}}, .tick_rate = motions_rate});
  TestClient& watcher = match.join("watcher", {.link = {.latency = round_trip}, .spectate = true, .mirror = false});
  const auto sent = [&] {
    const NetworkStats stats = watcher.client().stats();
    return static_cast<double>(stats.bytes_received + 42 * stats.datagrams_received);
  };
  match.step(2 * motions_rate);
  const double before = sent();
  match.step(motions_rate * static_cast<int>(length.count()));
  if (watcher.client().state() != ClientState::playing) throw std::runtime_error(watcher.client().ending().message());
  return (sent() - before) / 1000 / static_cast<double>(length.count());
}

}  // namespace tickhall::test
