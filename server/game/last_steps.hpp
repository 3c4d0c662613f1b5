// For a part of the engine whose systems must come before or after all of a game's own.
#pragma once

#include <vector>

#include <tickhall/game.hpp>

namespace tickhall::detail {

/// They are called when the game's set-up has returned.
struct LastSteps {
  static constexpr Kind tickhall_kind = Kind::resource;

  std::vector<void (*)(Game&)> steps;
};

/// Options that put a system before all that the phase has so far.
inline SystemOptions first_in(const World& world, Phase phase) {
  SystemOptions options;
  for (const SystemInfo& system : world.systems()) {
    if (system.phase == phase) options.before.push_back(system.name);
  }
  return options;
}

}  // namespace tickhall::detail
