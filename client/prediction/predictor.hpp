// Shows a client's own avatars ahead of the server, by replaying its pads from the newest exact state.
//
// A replay starts afresh in each frame, and the server runs the same functions. So the place that it gives for a past
// tick changes only if the server saw other inputs or another world. Such a correction moves a visual offset, which
// fades.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include <tickhall/pad.hpp>

#include "mirror/component_reader.hpp"
#include "motion/acting.hpp"
#include "prediction/overlay.hpp"
#include "replica/replica.hpp"

namespace tickhall::detail {

/// By slot; none where nothing is to be predicted.
using Avatars = std::array<Entity, max_seats_per_connection>;

/// Fills `pads` with what the server should apply to a slot in each tick from `first` on.
using PadSource = std::function<void(int slot, Tick first, std::span<PadState> pads)>;

struct PredictedUse {
  Entity avatar;
  motion::Use use;
  Action action;
  Tick tick;
};

class Predictor {
 public:
  Predictor(const Replica& replica, const World& world, int tick_rate);

  /// Brings `scenery` up to date, with the newest poses for whatever is near the avatars.
  void survey(const Avatars& avatars, motion::Scenery& scenery, const AssetPack& assets) const;

  /// Lays each avatar's place at `time`, in ticks, over the world.
  void apply(const Avatars& avatars, const PadSource& pads, double time, motion::Scenery& scenery, Overlay& overlay);

  /// Those of the last `apply`'s replays. Most have been listed before.
  std::span<const PredictedUse> uses() const { return uses_; }
  /// Whether the server is well past `due` without that use, and it is no longer expected.
  bool was_denied(Entity avatar, motion::UseKey key, Tick due) const;
  /// The avatars that it has moved.
  std::span<const Entity> moved() const { return moved_; }
  /// The largest error that is being blended away, in metres.
  float correction() const;

 private:
  /// An avatar as the server last had it.
  struct Known {
    Tick tick;
    std::uint8_t teleports = 0;
    std::optional<Character> character;
    std::optional<Motion> motion;
    std::optional<Actions> actions;
    std::optional<Aim> aim;
    motion::ActorState state;
  };

  /// An avatar after one tick, and where its ground was taken to be then.
  struct Step {
    CharacterState body;
    motion::Vector ground_position{0};
  };

  struct Track {
    Entity avatar;
    double time = 0;
    /// Of the last whole tick that was shown.
    Known predicted;
    Step step;
    motion::Vector error{0};
  };

  struct Obstacle {
    Position centre;
    Solid box;
  };

  template <class T>
  std::optional<T> part(const EntityView& entity) const;
  std::optional<Known> read(Entity avatar) const;
  void find_obstacles(Entity avatar, const Known& known, std::size_t steps);
  /// Returns the avatar as of the last whole tick before `time`.
  Known replay(int slot, Entity avatar, Known known, double time, const PadSource& pads, motion::Scenery& scenery);
  Step step_at(double ticks) const;
  motion::Vector shift_of(const Step& step) const;
  motion::Vector follow(Track& track, Entity avatar, const Known& known, const Known& predicted, double time) const;
  void draw(Entity avatar, const Known& known, motion::Vector place, double ticks, Overlay& overlay);

  template <class... Types>
  struct Readers : ComponentReader<Types>... {
    explicit Readers(const FrameSchema& schema) : ComponentReader<Types>(schema)... {}
  };

  const Replica& replica_;
  const World& world_;
  int tick_rate_;
  Readers<Position, Rotation, Teleport, Path, Motion, MotionState, Character, CharacterState, Actions, ActionState,
          Counters, Aim>
      readers_;
  std::array<Track, max_seats_per_connection> tracks_;
  std::vector<Obstacle> obstacles_;
  std::vector<PadState> pads_;
  std::vector<Step> path_;  ///< From the known tick on.
  std::vector<PredictedUse> uses_;
  std::vector<Entity> moved_;
};

}  // namespace tickhall::detail
