// A room's side of its players' profiles and of its rankings. players/profile_store.hpp has the rules.
#pragma once

#include <map>
#include <vector>

#include <tickhall/end_reason.hpp>

#include "base/tick_input.hpp"
#include "players/profile_store.hpp"

namespace tickhall::detail {

class Simulation;

class ProfileDesk {
 public:
  /// A seat that must be given up for its profile's sake.
  struct Eviction {
    SeatId seat;
    Ending why;
  };

  /// `store` may be null. `restored` is from ProfileStore::restore, if the simulation was loaded.
  ProfileDesk(const Simulation& simulation, ProfileStore* store, std::vector<HeldProfile> restored);

  /// Call it first in each tick.
  std::vector<Eviction> begin_tick();

  /// Whether that player can be seated now. Ask in each tick until they can. Fails if their profile cannot be read.
  Result<bool> ready_for(const std::string& id);

  /// Once ready_for() has said yes: adds the events that put the profile on the seat's avatar, unless it is there.
  void attach(const std::string& id, SeatId seat, std::vector<OutsideEvent>& events);

  /// Call it last before the step. It takes note of who leaves, and adds the rankings that have changed.
  void end_tick(std::vector<OutsideEvent>& events);

  /// Every profile that the room holds, as it is now. Give them to the store once they are saved.
  std::vector<HeldProfile> snapshot();

  /// Someone has left with changes that no snapshot has yet, and either their profile is wanted or the room is empty.
  bool wants_snapshot() const;
  bool idle() const { return held_.empty(); }

 private:
  struct Held : HeldProfile {
    /// The bytes of each profile type, as last seen on the avatar; empty if it never had one.
    std::vector<std::vector<std::byte>> values;
    std::int64_t snapshot_revision = 0;
    bool begun = false;    ///< `profile` has been taken from the lease.
    bool changed = false;  ///< `values` are newer than `profile`.
    bool renamed = false;
    bool asked = true;  ///< ready_for() was called in this tick.
  };

  void read_avatar(Held& held) const;
  void update_profile(Held& held) const;
  void add_rankings(std::vector<OutsideEvent>& events);

  const Simulation& simulation_;
  ProfileStore* store_;
  std::string game_;
  std::map<std::string, Held, std::less<>> held_;
  std::vector<Eviction> evictions_;
  std::map<Entity, std::shared_ptr<const std::string>> ranked_;
};

}  // namespace tickhall::detail
