#include "net/server_core.hpp"

#include <bit>

namespace tickhall::detail {
namespace {

constexpr int resets_per_second = 2000;
constexpr int answers_per_second = 100;
constexpr std::chrono::seconds farewell_patience{5};
constexpr std::chrono::seconds linger_time{2};

Closure closure_for(RefusalCode code) {
  if (code == RefusalCode::banned) return {DisconnectReason::banned, "this address is banned from the server"};
  if (code == RefusalCode::full) return {DisconnectReason::full, "it takes no more connections"};
  return {DisconnectReason::full, "it takes no more connections from this address"};
}

}  // namespace

ServerCore::ServerCore(DatagramPort& port, const ServerIdentity& identity, const ServerLimits& limits)
    : port_(port),
      identity_(identity),
      limits_(limits),
      reset_rate_(resets_per_second),
      answer_rate_(answers_per_second) {
  fill_random(instance_);
  forget_everything();
}

void ServerCore::forget_everything() {
  open_.clear();
  connections_.clear();
  by_port_.clear();
  inbox_ = {};
  gatekeeper_.emplace(static_cast<DatagramPort&>(*this), identity_, limits_, counters_,
                      [this](const IpAddress& address) { return check_admission(address); });
}

void ServerCore::transmit(const Route& route, ByteView datagram) {
  ++counters_.traffic.datagrams_sent;
  counters_.traffic.bytes_sent += datagram.size();
  port_.transmit(route, datagram);
}

void ServerCore::receive(const Route& route, ByteView datagram) {
  ++counters_.traffic.datagrams_received;
  counters_.traffic.bytes_received += datagram.size();
  if (looks_sealed(datagram)) {
    receive_sealed(route, datagram);
  } else if (const std::optional<HelloPacket> hello = parse_padded_or_not<HelloPacket>(datagram)) {
    const auto known = connections_.find(route.remote);
    if (known != connections_.end() && known->second.client_key == hello->client_key) {
      ++counters_.dropped_replayed;
    } else {
      gatekeeper_->receive(route, *hello, datagram.size() < max_datagram);
    }
  } else if (const std::optional<QueryPacket> query = parse_packet<QueryPacket>(datagram)) {
    answer(route, *query);
  } else {
    ++counters_.dropped_junk;
  }
}

ServerCore::Connection* ServerCore::connection_from(const Address& remote) {
  by_port_.resize(8 * std::bit_ceil(connections_.size() + 1));
  auto*& recent = by_port_[(remote.port + 31U * remote.ip.bytes.back()) & (by_port_.size() - 1)];
  if (recent != nullptr && recent->first == remote) return &recent->second;
  const auto known = connections_.find(remote);
  if (known == connections_.end()) return nullptr;
  recent = &*known;
  return &known->second;
}

void ServerCore::receive_sealed(const Route& route, ByteView datagram) {
  Connection* const known = connection_from(route.remote);
  if (known != nullptr && deliver(*known, datagram) != SecureConnection::Arrival::forged) return;
  if (const std::optional<Gatekeeper::Confirmed> handshake = gatekeeper_->confirm(route.remote, datagram)) {
    deliver(admit(route, *handshake), datagram);
  } else if (known != nullptr || gatekeeper_->is_pending(route.remote)) {
    ++counters_.dropped_forged;
  } else {
    ++counters_.dropped_junk;
    // Spares a client the timeout after a restart here, or a change of its port.
    if (reset_rate_.take(now())) transmit(route, wire_bytes(ResetPacket{.echo = tag_echo_of(datagram)}));
  }
}

SecureConnection::Arrival ServerCore::deliver(Connection& connection, ByteView datagram) {
  const auto arrival =
      connection.secure.receive(datagram, connection.id, connection.id == ConnectionId::none ? nullptr : &inbox_);
  counters_.dropped_replayed += arrival == SecureConnection::Arrival::replayed ? 1 : 0;
  counters_.dropped_rate += arrival == SecureConnection::Arrival::over_rate ? 1 : 0;
  report_if_ended(connection);
  say_farewell_if_due(connection);
  return arrival;
}

ServerCore::Connection& ServerCore::admit(const Route& route, const Gatekeeper::Confirmed& handshake) {
  if (const auto earlier = connections_.find(route.remote); earlier != connections_.end()) {
    report_end(earlier->second, {DisconnectReason::lost, "a new connection came from the same address"});
    connections_.erase(earlier);
    by_port_.clear();
  }
  // Others may have taken the last places since the hello.
  const std::optional<RefusalCode> refusal = check_admission(route.remote.ip);
  const ConnectionLimits limits{max_message_to_server,
                                max_message_to_client,
                                max_queued_to_client,
                                limits_.messages_per_second,
                                limits_.bytes_per_second,
                                limits_.timeout,
                                handshake.narrow ? narrow_payload : max_payload};
  Connection& connection =
      connections_.try_emplace(route.remote, static_cast<DatagramPort&>(*this), route, handshake, limits).first->second;
  if (refusal) {
    connection.secure.say_goodbye(closure_for(*refusal));
    retire(connection);
    return connection;
  }
  while (connection.id == ConnectionId::none || open_.contains(connection.id)) connection.id = ConnectionId{++last_id_};
  open_[connection.id] = &connection;
  ++counters_.connections_accepted;
  const Introduction introduction = introduction_of(identity_.key(), handshake.client_key);
  inbox_.push(
      {.kind = ConnectionEvent::Kind::connected, .connection = connection.id, .time = now(), .data = introduction});
  return connection;
}

std::optional<RefusalCode> ServerCore::check_admission(const IpAddress& address) {
  const IpAddress subscriber = address.subscriber();
  if (bans_.contains(subscriber)) {
    ++counters_.refused_banned;
    return RefusalCode::banned;
  }
  if (std::ssize(open_) >= limits_.max_connections) {
    ++counters_.refused_full;
    return RefusalCode::full;
  }
  if (limits_.connections_per_address <= 0) return std::nullopt;
  int from_there = 0;
  for (auto connection = connections_.lower_bound({subscriber, 0});
       connection != connections_.end() && connection->first.ip.subscriber() == subscriber; ++connection) {
    from_there += connection->second.id == ConnectionId::none ? 0 : 1;
  }
  if (from_there < limits_.connections_per_address) return std::nullopt;
  ++counters_.refused_address_limit;
  return RefusalCode::address_limit;
}

void ServerCore::report_if_ended(Connection& connection) {
  if (connection.secure.closure()) report_end(connection, *connection.secure.closure());
}

void ServerCore::report_end(Connection& connection, const Closure& closure) {
  if (connection.id == ConnectionId::none) return;
  counters_.connections_lost += closure.reason == DisconnectReason::lost ? 1 : 0;
  counters_.violations += closure.reason == DisconnectReason::violation ? 1 : 0;
  inbox_.push({.kind = ConnectionEvent::Kind::disconnected,
               .connection = connection.id,
               .reason = closure.reason,
               .time = now(),
               .data = bytes_of(closure.cause)});
  retire(connection);
}

void ServerCore::retire(Connection& connection) {
  open_.erase(std::exchange(connection.id, ConnectionId::none));
  connection.deadline = now() + linger_time;
}

void ServerCore::send(ConnectionId id, Channel channel, ByteView message) {
  const auto found = open_.find(id);
  if (found == open_.end()) return;
  Connection& connection = *found->second;
  // Rooms write to one client after another. Sealing each one's messages now finds them still in the cache.
  if (id != unflushed_) flush();
  unflushed_ = id;
  connection.secure.send(channel, message);
  report_if_ended(connection);
}

void ServerCore::flush() {
  const auto found = open_.find(std::exchange(unflushed_, ConnectionId::none));
  if (found != open_.end()) found->second->secure.flush();
}

void ServerCore::disconnect(ConnectionId id, std::string_view cause) {
  inbox_.forget(id);
  const auto found = open_.find(id);
  if (found == open_.end()) return;
  Connection& connection = *found->second;
  retire(connection);
  connection.farewell = {DisconnectReason::closed, std::string(cause)};
  connection.deadline = now() + farewell_patience;
  connection.secure.flush();
  say_farewell_if_due(connection);
}

void ServerCore::say_farewell_if_due(Connection& connection) {
  if (!connection.farewell || (connection.secure.stats().queued_bytes > 0 && now() < connection.deadline)) return;
  connection.secure.say_goodbye(*connection.farewell);
  connection.farewell.reset();
  retire(connection);
}

void ServerCore::update() {
  gatekeeper_->update();
  const Instant time = now();
  for (auto entry = connections_.begin(); entry != connections_.end();) {
    Connection& connection = entry->second;
    connection.secure.update();
    report_if_ended(connection);
    say_farewell_if_due(connection);
    const bool done = connection.id == ConnectionId::none && !connection.farewell && time >= connection.deadline;
    if (done) by_port_.clear();
    entry = done ? connections_.erase(entry) : std::next(entry);
  }
}

std::optional<ConnectionStats> ServerCore::stats(ConnectionId id) const {
  const auto found = open_.find(id);
  return found == open_.end() ? std::nullopt : std::optional(found->second->secure.stats());
}

LinkSummary ServerCore::link_summary() const {
  LinkSummary summary{static_cast<int>(open_.size())};
  for (const auto& [id, connection] : open_) {
    const ConnectionStats link = connection->secure.stats();
    summary.mean_round_trip += link.round_trip / summary.connections;
    summary.max_round_trip = std::max(summary.max_round_trip, link.round_trip);
    summary.mean_loss += link.loss / static_cast<float>(summary.connections);
  }
  return summary;
}

void ServerCore::ban(const IpAddress& address) {
  bans_.insert(address.subscriber());
  for (auto& [remote, connection] : connections_) {
    if (remote.ip.subscriber() != address.subscriber()) continue;
    connection.secure.say_goodbye(closure_for(RefusalCode::banned));
    report_if_ended(connection);
  }
}

void ServerCore::advertise(const Advertisement& advertisement) {
  answer_ = answer_for(advertisement);
  answer_->instance = instance_;
}

void ServerCore::answer(const Route& route, const QueryPacket& query) {
  if (!answer_ || !route.remote.ip.is_private() || !answer_rate_.take(now())) return;
  answer_->nonce = query.nonce;
  transmit(route, wire_bytes(*answer_));
}

void ServerCore::shut_down(std::string_view cause) {
  const Closure closure{DisconnectReason::closed, std::string(cause)};
  for (auto& [remote, connection] : connections_) {
    connection.secure.flush();
    connection.secure.say_goodbye(connection.farewell.value_or(closure));
  }
  forget_everything();
}

}  // namespace tickhall::detail
