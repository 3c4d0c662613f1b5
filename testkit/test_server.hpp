// The server side of a TestMatch: one room on the simulated network.
#pragma once

#include <functional>
#include <memory>
#include <set>
#include <span>
#include <vector>

#include <tickhall/testkit.hpp>

#include "game/simulation.hpp"
#include "net/simulated/network.hpp"
#include "players/sanctions.hpp"
#include "room/room.hpp"

namespace tickhall::detail {

/// Throws UsageError with the cause where a result or a status has failed.
template <class T>
T value_or_throw(Result<T> result) {
  if (!result) throw UsageError(result.error().message);
  return std::move(*result);
}

inline void succeed_or_throw(const Status& status) {
  if (!status) throw UsageError(status.error().message);
}

class TestServer {
 public:
  TestServer(const GameDefinition& game, const MatchOptions& options);

  SimulatedNetwork& network() { return network_; }
  /// While the server is stopped, this is the room as it ended.
  Room& room() { return *room_; }
  bool running() const { return running_; }

  /// Here a ticket is a plain id, so that ids are the same in every run.
  std::string new_player_id() { return "player-" + std::to_string(++players_); }
  ProfileStore& profiles() { return profiles_; }
  Sanctions& sanctions() { return sanctions_; }

  /// Calls `hook` for the present room and for each later one, for instance to add an observer.
  void on_start(std::function<void(Room&)> hook);

  /// The game as set up, before any step.
  std::unique_ptr<Simulation> new_simulation() const;
  /// Shuts the room down as SIGTERM does.
  void stop();
  /// Ends it as `kill -9` does: nobody is told.
  void crash();
  /// Replaces the room, stopping it first if need be.
  void start(std::unique_ptr<Simulation> simulation, std::span<const SeatClaim> claims = {});

  /// Lets one tick's time pass, and runs the tick if the server is up.
  void step();

 private:
  void receive();

  GameDefinition game_;
  MatchSettings match_settings_;
  ProfileStore profiles_{{}, [](const std::function<void()>& job) { job(); }, Log([](const LogEntry&) {})};
  Sanctions sanctions_;
  int players_ = 0;
  RoomSettings room_settings_;
  SimulatedNetwork network_;
  std::vector<std::function<void(Room&)>> hooks_;  ///< They may own what the room's observers use.
  std::unique_ptr<Room> room_;
  bool running_ = false;
  std::set<ConnectionId> newcomers_;  ///< Connected, and yet to say hello.
};

}  // namespace tickhall::detail
