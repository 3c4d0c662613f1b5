#include <algorithm>
#include <utility>

#include <tickhall/testkit.hpp>

#include "base/text.hpp"
#include "connection/connection.hpp"
#include "difference.hpp"
#include "test_server.hpp"

namespace tickhall {
namespace {

constexpr int seconds_to_join = 60;

bool sees_its_avatars(TestClient& client, int seats, bool mirrored) {
  if (client.client().state() != ClientState::playing || !connection_of(client.client()).replica()->complete()) {
    return false;
  }
  return seats <= std::ranges::count_if(client.client().seats(), [&](const LocalSeat& seat) {
           return seat.id != SeatId::none && (!mirrored || !seat.avatar || client.world().alive(seat.avatar));
         });
}

}  // namespace

TestMatch::TestMatch(const GameDefinition& game, const MatchOptions& options)
    : server_(std::make_unique<detail::TestServer>(game, options)) {}

TestMatch::~TestMatch() = default;

TestClient& TestMatch::connect(const std::string& name, const JoinOptions& options) {
  if (options.seats < 0 || options.seats > max_seats_per_connection) throw UsageError("a client has 0 to 4 seats");
  auto endpoint = server_->network().add_client(options.link);
  detail::SimulatedClient& link = *endpoint;
  const auto use_the_games_types = [&](World& mirror) {
    for (const auto& type : detail::storage_of(world()).types()) {
      if (!type.info->schema.empty()) detail::storage_of(mirror).declare(*type.info);
    }
  };
  Client client = detail::value_or_throw(
      detail::connect_over({.name = name,
                            .password = options.password,
                            .spectate = options.spectate,
                            .predict = options.predict,
                            .mirror = options.mirror,
                            .prepare_world = use_the_games_types,
                            .ticket = options.id.empty() ? server_->new_player_id() : options.id},
                           std::move(endpoint)));
  for (int seat = 0; seat < options.seats; ++seat) client.take_seat();
  return *clients_.emplace_back(std::make_unique<TestClient>(std::move(client), link));
}

TestClient& TestMatch::join(const std::string& name, const JoinOptions& options) {
  const int free_seats = server_->room().simulation().seat_limit() - static_cast<int>(world().count<Seat>());
  const int seats = options.spectate ? 0 : std::min(options.seats, free_seats);
  TestClient& joiner = connect(name, options);
  const auto ended = [&] { return joiner.client().state() == ClientState::ended; };
  const bool settled = step_until([&] { return ended() || sees_its_avatars(joiner, seats, options.mirror); },
                                  seconds_to_join * world().singleton<Time>().rate);
  if (!settled || ended()) {
    throw UsageError(detail::quote(name) + " could not join: " +
                     (settled ? joiner.client().ending().message() : "the world did not arrive within a minute"));
  }
  return joiner;
}

void TestMatch::remove(TestClient& client) {
  std::erase_if(clients_, [&](const auto& owned) { return owned.get() == &client; });
}

void TestMatch::step(int ticks) {
  for (int tick = 0; tick < ticks; ++tick) {
    for (const auto& client : clients_) {
      for (int slot = 0; slot < max_seats_per_connection; ++slot) {
        TestPad& pad = client->pad(slot);
        // Without this, taps in consecutive ticks would merge into one long press.
        if ((pad.taps_ & pad.previous_taps_) != 0) client->client_.set_pad(slot, pad.state_);
        pad.previous_taps_ = std::exchange(pad.taps_, 0);
        PadState state = pad.state_;
        state.buttons |= pad.previous_taps_;
        client->client_.set_pad(slot, state);
      }
      connection_of(client->client_).send();
    }
    server_->step();
    for (const auto& client : clients_) {
      connection_of(client->client_).receive();
      connection_of(client->client_).present();
    }
  }
}

bool TestMatch::step_until(const std::function<bool()>& done, int max_ticks) {
  for (int tick = 0; tick < max_ticks; ++tick) {
    if (done()) return true;
    step();
  }
  return done();
}

World& TestMatch::world() { return server_->room().simulation().world(); }

Tick TestMatch::tick() const { return server_->room().simulation().tick(); }

std::string TestMatch::difference(TestClient& client) {
  const detail::Replica* replica = connection_of(client.client_).replica();
  return replica ? detail::describe_difference(server_->room().frame(), *replica) : "the client has not joined";
}

void TestMatch::announce(const std::string& text) { detail::succeed_or_throw(server_->room().announce(text)); }

void TestMatch::kick(TestClient& client, const std::string& why) {
  const Ending ending{EndReason::kicked, why};
  for (const LocalSeat& seat : client.client_.seats()) {
    if (server_->room().kick(seat.id, ending)) return;
  }
  throw UsageError("only a client that has a seat can be kicked");
}

void TestMatch::stop_server() { server_->stop(); }

void TestMatch::start_server() {
  if (server_->running()) throw UsageError("the server is running: call stop_server() first");
  auto simulation = server_->new_simulation();
  detail::value_or_throw(simulation->load(server_->room().simulation().save()));
  server_->start(std::move(simulation), server_->room().claims());
}

}  // namespace tickhall
