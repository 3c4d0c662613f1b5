// Gives out seats, holds those of absent players, and turns both into the simulation's events.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/tick_input.hpp"
#include "room/settings.hpp"

namespace tickhall::detail {

class Simulation;

class SeatBook {
 public:
  /// Every seat that the simulation already has becomes absent. `claims` say who may come back to which.
  SeatBook(const Simulation& simulation, std::chrono::seconds grace, std::span<const SeatClaim> claims);

  /// None while the game's seats are all taken.
  SeatId join(std::string name, std::string id);
  bool has_free_seat() const;
  /// Like resume(), it does nothing for SeatId::none.
  void leave(SeatId seat);
  void resume(SeatId seat, std::string id);

  /// Keeps the claim's seats for the grace period.
  void hold(const SeatClaim& claim, bool were_present);
  /// Takes back the first hold that `fits`. The seats stay absent until resume().
  std::optional<SeatClaim> reclaim(const std::function<bool(const SeatClaim&)>& fits);
  /// Ends the hold that includes `seat`. False if there is none.
  bool evict(SeatId seat);
  /// Ends the holds whose time is up, and frees the seats that were left. Call it once a tick, after the joins.
  void expire();

  int taken() const { return taken_; }
  bool has_leavers() const { return left_ > 0; }
  std::size_t holds() const { return holds_.size(); }
  std::vector<SeatClaim> claims() const;

  /// For the next tick.
  std::vector<OutsideEvent>& events() { return events_; }
  bool idle() const { return holds_.empty() && events_.empty(); }

 private:
  struct Hold {
    SeatClaim claim;
    Tick until;
  };

  void note(OutsideEvent::Kind kind, SeatId seat);
  template <class Condition>
  bool end_holds(Condition condition);

  const Simulation& simulation_;
  std::int64_t grace_ticks_;
  SeatId last_seat_;
  int taken_ = 0;
  int left_ = 0;             ///< Still counted as taken, so that nobody gets one ahead of those who wait.
  std::vector<Hold> holds_;  ///< In order of time, since an order by hash would differ from run to run.
  std::vector<OutsideEvent> events_;
};

}  // namespace tickhall::detail
