// A match of waves without a network, in which one player may hold a pad.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "game/simulation.hpp"
#include "games/waves/parts.hpp"
#include "games/waves/waves.hpp"

namespace tickhall::waves {

/// A level's text from the insides of its "data" and "prefabs".
inline std::string level_text(const std::string& rows, const std::string& prefabs = "") {
  return "{\"data\": [\n" + rows + "], \"prefabs\": {" + prefabs + "}}";
}

struct WavesSetUp {
  std::string level;
  std::string arena = "yard";
  int cpu_players = 0;
  int people = 0;
  int first_wave = 1;
  std::uint64_t seed = 1;
  int tick_rate = 60;

  detail::MatchSettings settings() const {
    detail::MatchSettings made{
        .options = {{"autostart", "true"}, {"arena", arena}, {"cpu_players", std::to_string(cpu_players)}},
        .seed = seed,
        .tick_rate = tick_rate};
    made.options["first_wave"] = std::to_string(first_wave);
    if (!level.empty()) made.level = LevelFile{"test.json", level};
    return made;
  }
};

class WavesMatch {
 public:
  explicit WavesMatch(const WavesSetUp& set_up)
      : simulation(*detail::Simulation::create(definition, set_up.settings())) {
    for (int seat = 1; seat <= set_up.people; ++seat)
      events.push_back({detail::OutsideEvent::Kind::join, static_cast<SeatId>(seat), "p" + std::to_string(seat)});
  }

  World& world() const { return simulation->world(); }
  Entity hero() const { return simulation->avatar(SeatId{1}); }
  Screen screen() const { return world().singleton<Screens>().current; }
  Siege& siege() const { return world().singleton<Siege>(); }
  Vec3 place(Entity entity) const { return world().get<Position>(entity)->vec(); }

  template <class T>
  Entity first() const {
    return world().query<With<T>>().first();
  }

  void step(int ticks = 1) {
    for (int tick = 0; tick < ticks; ++tick) simulation->step({std::exchange(events, {}), {{SeatId{1}, pad}}});
  }

  void tap(Button button) {
    pad.buttons = button_bit(button);
    step();
    pad.buttons = 0;
    step();
  }

  [[nodiscard]] bool step_until(const std::function<bool()>& done, int seconds = 30) {
    for (int tick = 0; tick < seconds * simulation->settings().tick_rate && !done(); ++tick) step();
    return done();
  }

  [[nodiscard]] bool reaches(Screen wanted, int seconds = 30) {
    return step_until([&] { return screen() == wanted; }, seconds);
  }

  std::unique_ptr<detail::Simulation> simulation;
  /// For the next tick.
  std::vector<detail::OutsideEvent> events;
  PadState pad;
};

}  // namespace tickhall::waves
