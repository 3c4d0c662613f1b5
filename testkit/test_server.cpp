#include "test_server.hpp"

#include "base/text.hpp"
#include "room/profile_writer.hpp"

namespace tickhall::detail {

TestServer::TestServer(const GameDefinition& game, const MatchOptions& options)
    : game_(game),
      match_settings_{.options = options.set, .seed = options.seed, .tick_rate = options.tick_rate},
      room_settings_{.password = options.password,
                     .max_clients = options.max_clients,
                     .snapshot_rate = options.snapshot_rate,
                     .budget_kilobits = options.budget,
                     .grace = options.grace,
                     .profiles = &profiles_,
                     .sanctions = &sanctions_},
      network_(options.seed) {
  if (!options.level.empty()) match_settings_.level = LevelFile{"level", normalise_text(options.level)};
  start(new_simulation());
}

void TestServer::on_start(std::function<void(Room&)> hook) {
  if (running_) hook(*room_);
  hooks_.push_back(std::move(hook));
}

std::unique_ptr<Simulation> TestServer::new_simulation() const {
  return value_or_throw(Simulation::create(game_, match_settings_));
}

void TestServer::stop() {
  if (!running_) return;
  room_->shut_down(EndReason::restarting);
  network_.server().flush();
  crash();
}

void TestServer::crash() {
  running_ = false;
  newcomers_.clear();
  network_.restart_server();
}

void TestServer::start(std::unique_ptr<Simulation> simulation, std::span<const SeatClaim> claims) {
  stop();
  room_ = value_or_throw(Room::create(std::move(simulation), room_settings_, network_.server(), claims));
  running_ = true;
  room_->add_observer(std::make_shared<ProfileWriter>(profiles_, std::chrono::seconds(1)));
  for (const auto& hook : hooks_) hook(*room_);
}

void TestServer::receive() {
  ServerEndpoint& transport = network_.server();
  while (const auto event = transport.poll()) {
    if (event->kind == ConnectionEvent::Kind::connected) {
      newcomers_.insert(event->connection);
    } else if (newcomers_.erase(event->connection) == 0) {
      room_->handle(*event);
    } else if (event->kind == ConnectionEvent::Kind::message) {
      const auto first = read_hello(event->data);
      if (const auto* hello = std::get_if<Hello>(&first)) {
        const ConnectionStats link = network_.server().stats(event->connection).value_or(ConnectionStats{});
        room_->admit(event->connection, *hello, {.payload = link.payload, .player_id = hello->ticket}, event->time);
      } else {
        send_goodbye(transport, event->connection, std::get<Ending>(first));
      }
    }
  }
}

void TestServer::step() {
  network_.advance(std::chrono::duration_cast<Duration>(Seconds(1.0 / room_->simulation().settings().tick_rate)));
  // The simulated socket cannot be closed, but a server that keeps forgetting its clients is as good as gone.
  if (!running_) return network_.restart_server();
  receive();
  const Status stepped = room_->step(network_.now());
  network_.server().flush();
  network_.advance(Duration::zero());
  succeed_or_throw(stepped);
}

}  // namespace tickhall::detail
