#include "net/simulated/network.hpp"

#include <map>

#include "net/client_core.hpp"
#include "net/server_core.hpp"
#include "net/simulated/faulty_link.hpp"

namespace tickhall::detail {
namespace {

constexpr Address simulated_server{IpAddress::v4(192, 0, 2, 1), default_port};
constexpr std::uint16_t first_simulated_port = 1024;

}  // namespace

struct SimulatedNetwork::State final : DatagramPort {
  struct InFlight {
    Address from;
    Address to;
    Bytes bytes;
  };

  State(std::uint64_t seed, const ServerLimits& limits) : random{seed}, server(*this, identity, limits) {}

  Instant now() const override { return time; }
  void transmit(const Route& route, ByteView datagram) override;
  void launch(const SimulatedDatagram& datagram, const Arrivals& arrivals);
  void deliver(const SimulatedDatagram& datagram);
  void update();

  Rng random;
  Instant time = Instant() + std::chrono::hours(1);
  Instant next_update = time + update_interval;
  ServerIdentity identity;
  ServerCore server;
  std::map<IpAddress, Client*> clients;
  std::uint32_t clients_added = 0;
  DelayQueue<InFlight> in_flight;
  std::size_t largest = 0;
  std::function<void(const SimulatedDatagram&)> observer;
};

class SimulatedNetwork::Client final : public SimulatedClient, DatagramPort {
 public:
  Client(std::shared_ptr<State> network, const IpAddress& ip, const LinkConditions& conditions, const Trust& trust)
      : network_(std::move(network)),
        address_{ip, first_simulated_port},
        conditions_(conditions),
        up_(network_->random.next()),
        down_(network_->random.next()),
        core_(*this, {simulated_server.ip.to_string(), simulated_server.port}, trust, ServerLimits{}.timeout) {
    network_->clients[ip] = this;
  }
  ~Client() override { network_->clients.erase(address_.ip); }
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  void connect() override {
    change_port();
    core_.begin_attempt();
    core_.greet(simulated_server);
  }
  void disconnect() override { core_.disconnect(); }
  void send(Channel channel, ByteView message) override { core_.send(channel, message); }
  void flush() override { core_.flush(); }
  std::optional<ConnectionEvent> poll() override { return core_.poll(); }
  ConnectionStats stats() const override { return core_.stats(); }
  Instant now() const override { return network_->time; }
  void set_conditions(const LinkConditions& conditions) override { conditions_ = conditions; }
  void change_port() override { ++address_.port; }
  Traffic server_traffic() const override { return server_traffic_; }

  Arrivals carry_from_server(std::size_t size) {
    ++server_traffic_.datagrams_sent;
    server_traffic_.bytes_sent += size;
    return down_.carry(conditions_, now(), size);
  }

  void receive(const SimulatedDatagram& datagram) {
    if (datagram.to == address_ && datagram.from == simulated_server) core_.receive(datagram.bytes);
  }

  void update() { core_.update(); }

 private:
  void transmit(const Route& route, ByteView datagram) override {
    ++server_traffic_.datagrams_received;
    server_traffic_.bytes_received += datagram.size();
    network_->launch({address_, route.remote, datagram}, up_.carry(conditions_, now(), datagram.size()));
  }

  std::shared_ptr<State> network_;
  Address address_;
  LinkConditions conditions_;
  FaultyLink up_;
  FaultyLink down_;
  ClientCore core_;
  Traffic server_traffic_;
};

void SimulatedNetwork::State::transmit(const Route& route, ByteView datagram) {
  const auto client = clients.find(route.remote.ip);
  launch({simulated_server, route.remote, datagram},
         client == clients.end() ? Arrivals{} : client->second->carry_from_server(datagram.size()));
}

void SimulatedNetwork::State::launch(const SimulatedDatagram& datagram, const Arrivals& arrivals) {
  largest = std::max(largest, datagram.bytes.size());
  if (observer) observer(datagram);
  for (const Instant due : arrivals) {
    in_flight.push(due, {datagram.from, datagram.to, Bytes(datagram.bytes.begin(), datagram.bytes.end())});
  }
}

void SimulatedNetwork::State::deliver(const SimulatedDatagram& datagram) {
  if (datagram.to == simulated_server) {
    server.receive({datagram.from}, datagram.bytes);
  } else if (const auto client = clients.find(datagram.to.ip); client != clients.end()) {
    client->second->receive(datagram);
  }
}

void SimulatedNetwork::State::update() {
  server.update();
  for (const auto& [ip, client] : clients) client->update();
  next_update += update_interval;
}

SimulatedNetwork::SimulatedNetwork(std::uint64_t seed, const ServerLimits& limits)
    : state_(std::make_shared<State>(seed, limits)) {}

SimulatedNetwork::~SimulatedNetwork() { state_->observer = nullptr; }

ServerEndpoint& SimulatedNetwork::server() { return state_->server; }
const ServerCounters& SimulatedNetwork::counters() const { return state_->server.counters(); }
const ServerKey& SimulatedNetwork::server_key() const { return state_->identity.key(); }
void SimulatedNetwork::restart_server() { state_->server.forget_everything(); }
Instant SimulatedNetwork::now() const { return state_->time; }
std::size_t SimulatedNetwork::largest_datagram() const { return state_->largest; }
void SimulatedNetwork::inject(const SimulatedDatagram& datagram) { state_->deliver(datagram); }

void SimulatedNetwork::capture(std::function<void(const SimulatedDatagram&)> observer) {
  state_->observer = std::move(observer);
}

std::unique_ptr<SimulatedClient> SimulatedNetwork::add_client(const LinkConditions& conditions, const Trust& trust) {
  const auto number = BigEndian<std::uint32_t>::of(++state_->clients_added).bytes;
  return std::make_unique<Client>(state_, IpAddress::v4(10, number[1], number[2], number[3]), conditions, trust);
}

void SimulatedNetwork::advance(Duration step) {
  invariant(step >= Duration::zero(), "simulated time runs forwards");
  State& state = *state_;
  const Instant end = state.time + step;
  for (;;) {
    state.time = std::min({state.in_flight.next_due(), state.next_update, end});
    if (state.in_flight.next_due() == state.time) {
      const State::InFlight datagram = state.in_flight.pop();
      state.deliver({datagram.from, datagram.to, datagram.bytes});
    } else if (state.next_update == state.time) {
      state.update();
    } else {
      return;
    }
  }
}

}  // namespace tickhall::detail
