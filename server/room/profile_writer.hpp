// Stores the profiles of a room that has no saves to keep them in step with.
#pragma once

#include "game/simulation.hpp"
#include "room/profile_desk.hpp"
#include "room/room.hpp"

namespace tickhall::detail {

class ProfileWriter final : public RoomObserver {
 public:
  ProfileWriter(ProfileStore& store, std::chrono::seconds interval) : store_(store), interval_(interval) {}

  void after_step(Room& room, const TickInput& /*input*/) override {
    const bool due = room.simulation().tick().value % (interval_.count() * room.simulation().settings().tick_rate) == 0;
    if (due || room.profiles().wants_snapshot()) store_.commit(room.profiles().snapshot());
  }
  void on_shut_down(Room& room) override { store_.commit(room.profiles().snapshot()); }

 private:
  ProfileStore& store_;
  std::chrono::seconds interval_;
};

}  // namespace tickhall::detail
