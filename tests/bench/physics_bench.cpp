// What a tick of the games with rigid bodies costs, before replication.
#include <memory>

#include "bench/support/report.hpp"
#include "game/simulation.hpp"
#include "games/arena/arena.hpp"
#include "games/cubes/cubes.hpp"
#include "games/runway/runway.hpp"

namespace {

using namespace tickhall;

/// Microseconds a tick over `ticks`, with `count` matches taking turns as rooms do, so that each finds the cache cold.
double tick_time(const GameDefinition& game, const std::map<std::string, std::string>& options, int count, int ticks) {
  constexpr int countdown_ticks = 200;
  std::vector<std::unique_ptr<detail::Simulation>> matches;
  for (int seed = 1; seed <= count; ++seed)
    matches.push_back(
        *detail::Simulation::create(game, {.options = options, .seed = static_cast<std::uint64_t>(seed)}));
  const auto run = [&](int steps) {
    while (steps-- > 0) {
      for (const std::unique_ptr<detail::Simulation>& match : matches) match->step({});
    }
  };
  run(countdown_ticks);
  const double time = bench::nanoseconds([&] { run(ticks); });
  float fastest = 0;
  matches.back()->world().each<const Velocity, With<Player>>(
      [&](const Velocity& velocity) { fastest = std::max(fastest, glm::length(velocity.vec())); });
  bench::check(fastest > 1, "the players are still moving");
  return time / 1000 / count / ticks;
}

}  // namespace

int main(int argc, char** argv) {
  bench::Report report(argc, argv);
  if (report.wants("runway tick")) {
    const auto race = [](const char* ships, int rooms, int ticks) {
      return
          [=] { return tick_time(runway::definition, {{"autostart", "true"}, {"cpu_players", ships}}, rooms, ticks); };
    };
    report.compare("runway tick", "us",
                   {{"4 ships", race("4", 1, 1800)},
                    {"16 ships", race("16", 1, 1800)},
                    {"4 ships, 100 rooms in turn", race("4", 100, 180)}});
  }
  if (report.wants("arena tick")) {
    report.compare("arena tick", "us",
                   {{"16 players", [] { return tick_time(arena::definition, {{"cpu_players", "16"}}, 1, 1800); }}});
  }
  if (report.wants("cubes tick")) {
    report.compare("cubes tick", "us",
                   {{"one tour", [] { return tick_time(cubes::definition, {{"cpu_players", "1"}}, 1, 720); }}});
  }
  return report.finish();
}
