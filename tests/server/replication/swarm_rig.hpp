// The swarm game behind a Rig.
#pragma once

#include <algorithm>
#include <numeric>

#include "game/simulation.hpp"
#include "games/swarm/swarm.hpp"
#include "support/replication/rig.hpp"

namespace tickhall::test {

struct SwarmRig {
  explicit SwarmRig(int entities, float moving = 1)
      : simulation(*detail::Simulation::create(swarm::definition, {.options = {{"entities", std::to_string(entities)},
                                                                               {"moving", std::to_string(moving)}}})),
        rig(simulation->world(), 256) {}

  void run(int ticks) {
    for (; ticks != 0; --ticks) {
      simulation->step({});
      rig.step();
    }
  }

  std::unique_ptr<detail::Simulation> simulation;
  Rig rig;
};

/// With every header.
inline std::size_t bytes_in_last(const RigClient& client, int ticks) {
  return std::accumulate(client.wire_bytes.end() - ticks, client.wire_bytes.end(), std::size_t{0});
}

}  // namespace tickhall::test
