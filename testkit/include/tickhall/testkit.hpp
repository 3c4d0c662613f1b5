// A server and its clients in one process, on simulated time, for tests in any framework.
//
//   TestMatch match(my_game);
//   TestClient& ann = match.join("ann");
//   ann.pad().tap(Button::a);
//   match.step(30);
//   EXPECT_EQ(ann.world().get<Player>(ann.avatar())->score, 1);
//
// Only the sockets are replaced. One seed always gives the same run. A call that cannot do its job throws UsageError.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <tickhall/client.hpp>
#include <tickhall/components.hpp>
#include <tickhall/ecs.hpp>
#include <tickhall/game.hpp>
#include <tickhall/link.hpp>
#include <tickhall/pad.hpp>

namespace tickhall {

namespace detail {
class SimulatedClient;
class TestServer;
}  // namespace detail

/// Each stands for the server's flag of that name.
struct MatchOptions {
  std::map<std::string, std::string> set;
  std::string level;       ///< The level's text, not a path.
  std::uint64_t seed = 1;  ///< Of the game and of the links.
  int tick_rate = 60;
  int snapshot_rate = 0;  ///< 0 is every tick, or what the game prefers.
  int budget = 0;         ///< Kilobits a second; 0 is no limit.
  int max_clients = 256;
  std::string password;
  std::chrono::seconds grace{60};
};

struct JoinOptions {
  LinkConditions link;
  int seats = 1;
  bool spectate = false;  ///< Takes no seats.
  bool predict = true;
  bool mirror = true;
  std::string password;
  /// Its PlayerId. Give the same one to come back as the same player; by default each client is a new one.
  std::string id;
};

/// A gamepad that keeps each state until told otherwise.
class TestPad {
 public:
  void press(Button button);
  void release(Button button);
  /// Down for exactly one tick.
  void tap(Button button);
  /// From -1 to 1, with x to the right and y up, as the game's Input has them.
  void left_stick(float x, float y);
  void right_stick(float x, float y);
  /// From 0 to 1.
  void triggers(float left, float right);
  /// For an avatar with Pointer: a ray from 10 m behind `point` as seen along `direction`, by default from above.
  void point_at(Vec3 point, Entity target = {}, Vec3 direction = {0, -1, 0});

  void set(const PadState& state) { state_ = state; }

 private:
  friend class TestMatch;

  PadState state_;
  std::uint16_t taps_ = 0;
  std::uint16_t previous_taps_ = 0;
};

class TestClient {
 public:
  TestClient(Client client, detail::SimulatedClient& link);

  TestPad& pad(int slot = 0);
  /// The same entity on the server and in every client. None if that slot has no seat.
  Entity avatar(int slot = 0) const;
  /// As it would be drawn: a little behind the server, and with this client's avatars predicted.
  World& world() { return client_.world(); }
  Client& client() { return client_; }

  /// Turns an avatar that has Aim, in degrees.
  void aim(float yaw, float pitch = 0, int slot = 0) { client_.set_aim(slot, yaw, pitch); }

  /// Sends a `(command)` of the game's schema.
  template <class Command>
  void send(const Command& command, int slot = 0) {
    if (const Status sent = client_.send(command, slot); !sent) throw UsageError(sent.error().message);
  }

  void set_link(const LinkConditions& link);
  /// As when a NAT forgets its mapping: the server sees another port, and the client is not told.
  void change_port();
  /// UDP payload that the server has sent this way, whether or not it arrived.
  std::uint64_t bytes_from_server() const;
  std::uint64_t datagrams_from_server() const;

 private:
  friend class TestMatch;

  Client client_;
  detail::SimulatedClient* link_;
  std::array<TestPad, max_seats_per_connection> pads_;
};

class TestMatch {
 public:
  explicit TestMatch(const GameDefinition& game, const MatchOptions& options = {});
  ~TestMatch();
  TestMatch(const TestMatch&) = delete;
  TestMatch& operator=(const TestMatch&) = delete;

  /// Connects a client, and steps until it sees its own avatars, or as many as the game has seats for.
  TestClient& join(const std::string& name, const JoinOptions& options = {});
  /// Only starts to connect, for tests of joining and of refusals.
  TestClient& connect(const std::string& name, const JoinOptions& options = {});
  /// The client leaves, and the reference ends. Behind an outage, that is a crash.
  void remove(TestClient& client);

  /// In each tick the clients send their pads, the server steps, and the clients update their worlds.
  void step(int ticks = 1);
  /// Steps until `done` holds. False if it still does not after `max_ticks`.
  [[nodiscard]] bool step_until(const std::function<bool()>& done, int max_ticks = 3600);

  /// The server's world. A test may change it between steps.
  World& world();
  Tick tick() const;
  /// The first way in which the client's exact values differ from the server's present ones; empty if none does.
  /// A world that still moves differs on any link with latency. An entity hidden from the client counts as missing.
  std::string difference(TestClient& client);

  void announce(const std::string& text);
  void kick(TestClient& client, const std::string& why = {});
  /// As on SIGTERM with --state: the world is saved, and the clients keep retrying. Steps go on without the server.
  void stop_server();
  /// Resumes from that save.
  void start_server();

 private:
  friend detail::TestServer& server_of(TestMatch& match) { return *match.server_; }

  std::unique_ptr<detail::TestServer> server_;
  std::vector<std::unique_ptr<TestClient>> clients_;
};

}  // namespace tickhall
