// Shows a client's own avatars ahead of the server, by replaying its pads from the newest exact state.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include <tickhall/components.hpp>

#include "connection/pad_log.hpp"
#include "mirror/translation.hpp"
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
  /// Reads one component from the server's version of it.
  template <class T>
  class Reader {
   public:
    explicit Reader(const FrameSchema& schema);
    bool read(const EntityView& entity, T& out) const;

   private:
    std::optional<TypeIndex> type_;
    std::optional<codec::Translation> translation_;
  };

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
  Reader<Position> position_;
  Reader<MotionState> state_;
  Reader<Motion> motion_;
  Reader<Teleport> teleport_;
  std::array<Track, max_seats_per_connection> tracks_;
  std::vector<Obstacle> obstacles_;
  std::vector<Vec3> path_;  ///< The place at each tick from the known one on.
  Vec3 last_step_{0};       ///< The move that led to the first.
};

}  // namespace tickhall::detail
