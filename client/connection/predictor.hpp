// Shows a client's own avatars ahead of the server, by replaying its pads from the newest exact state.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include <tickhall/components.hpp>

#include "connection/pad_log.hpp"
#include "mirror/component_reader.hpp"
#include "protocol/messages.hpp"
#include "replica/replica.hpp"

namespace tickhall {
class World;
}

namespace tickhall::detail {

class Predictor {
 public:
  Predictor(const Replica& replica, World& world, int tick_rate);

  /// Overwrites each avatar's Position, on its predicted axes, with its place at `time` (in ticks).
  void apply(const Seating& seating, const PadLog& pads, double time);
  /// Puts back what apply() overwrote, since a Mirror writes only what changes.
  void withdraw();

  /// The largest error that is being blended away, in metres.
  float correction() const;

 private:
  /// An avatar as the server last had it.
  struct Known {
    Tick tick;
    Position position;
    MotionState state;
    Motion motion;
    Teleport teleport;
  };

  struct Track {
    Entity avatar;
    std::uint8_t teleports = 0;
    double time = 0;
    Vec3 predicted{0};
    Vec3 error{0};
    std::optional<Position> overwritten;
  };

  struct Obstacle {
    Position centre;
    Solid box;
  };

  std::optional<Known> read(Entity avatar) const;
  void find_obstacles(Entity avatar, const Known& known, int steps);
  void replay(const Known& known, int steps, const PadLog& pads, int slot);
  Vec3 on_path(double ticks) const;
  void follow(Track& track, Entity avatar, const Known& known, double time) const;

  const Replica& replica_;
  World& world_;
  int tick_rate_;
  ComponentReader<Position> position_;
  ComponentReader<MotionState> state_;
  ComponentReader<Motion> motion_;
  ComponentReader<Teleport> teleport_;
  std::array<Track, max_seats_per_connection> tracks_;
  std::vector<Obstacle> obstacles_;
  std::vector<Vec3> path_;  ///< The place at each tick from the known one on.
  Vec3 last_step_{0};       ///< The move that led to the first.
};

}  // namespace tickhall::detail
