#include "net/server_core.hpp"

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
  peers_.clear();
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
  } else if (const std::optional<HelloPacket> hello = parse_packet<HelloPacket>(datagram)) {
    const auto known = peers_.find(route.remote);
    if (known != peers_.end() && known->second.client_key == hello->client_key) {
      ++counters_.dropped_replayed;
    } else {
      gatekeeper_->receive(route, *hello);
    }
  } else if (const std::optional<QueryPacket> query = parse_packet<QueryPacket>(datagram)) {
    answer(route, *query);
  } else {
    ++counters_.dropped_junk;
  }
}

void ServerCore::receive_sealed(const Route& route, ByteView datagram) {
  const auto known = peers_.find(route.remote);
  if (known != peers_.end() && deliver(known->second, datagram) != SecureConnection::Arrival::forged) return;
  if (const std::optional<Gatekeeper::Confirmed> handshake = gatekeeper_->confirm(route.remote, datagram)) {
    deliver(admit(route, *handshake), datagram);
  } else if (known != peers_.end() || gatekeeper_->is_pending(route.remote)) {
    ++counters_.dropped_forged;
  } else {
    ++counters_.dropped_junk;
    // Spares a client the timeout after a restart here, or a change of its port.
    if (reset_rate_.take(now())) transmit(route, wire_bytes(ResetPacket{.echo = tag_echo_of(datagram)}));
  }
}

SecureConnection::Arrival ServerCore::deliver(Peer& peer, ByteView datagram) {
  const auto arrival = peer.connection.receive(datagram, peer.id, peer.id == ConnectionId::none ? nullptr : &inbox_);
  counters_.dropped_replayed += arrival == SecureConnection::Arrival::replayed ? 1 : 0;
  counters_.dropped_rate += arrival == SecureConnection::Arrival::over_rate ? 1 : 0;
  report_if_ended(peer);
  say_farewell_if_due(peer);
  return arrival;
}

ServerCore::Peer& ServerCore::admit(const Route& route, const Gatekeeper::Confirmed& handshake) {
  if (const auto earlier = peers_.find(route.remote); earlier != peers_.end()) {
    report_end(earlier->second, {DisconnectReason::lost, "a new connection came from the same address"});
    peers_.erase(earlier);
  }
  // Others may have taken the last places since the hello.
  const std::optional<RefusalCode> refusal = check_admission(route.remote.ip);
  const ConnectionLimits limits{max_message_to_server,       max_message_to_client,    max_queued_to_client,
                                limits_.messages_per_second, limits_.bytes_per_second, limits_.timeout};
  Peer& peer =
      peers_.try_emplace(route.remote, static_cast<DatagramPort&>(*this), route, handshake, limits).first->second;
  if (refusal) {
    peer.connection.say_goodbye(closure_for(*refusal));
    retire(peer);
    return peer;
  }
  peer.id = ConnectionId{++last_id_};
  open_[peer.id] = &peer;
  ++counters_.connections_accepted;
  inbox_.push({.kind = TransportEvent::Kind::connected, .connection = peer.id, .time = now()});
  return peer;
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
  int connections = 0;
  for (auto peer = peers_.lower_bound({subscriber, 0});
       peer != peers_.end() && peer->first.ip.subscriber() == subscriber; ++peer) {
    connections += peer->second.id == ConnectionId::none ? 0 : 1;
  }
  if (connections < limits_.connections_per_address) return std::nullopt;
  ++counters_.refused_address_limit;
  return RefusalCode::address_limit;
}

void ServerCore::report_if_ended(Peer& peer) {
  if (peer.connection.closure()) report_end(peer, *peer.connection.closure());
}

void ServerCore::report_end(Peer& peer, const Closure& closure) {
  if (peer.id == ConnectionId::none) return;
  counters_.connections_lost += closure.reason == DisconnectReason::lost ? 1 : 0;
  counters_.violations += closure.reason == DisconnectReason::violation ? 1 : 0;
  inbox_.push({.kind = TransportEvent::Kind::disconnected,
               .connection = peer.id,
               .reason = closure.reason,
               .time = now(),
               .data = bytes_of(closure.cause)});
  retire(peer);
}

void ServerCore::retire(Peer& peer) {
  open_.erase(std::exchange(peer.id, ConnectionId::none));
  peer.deadline = now() + linger_time;
}

void ServerCore::send(ConnectionId connection, Channel channel, ByteView message) {
  const auto found = open_.find(connection);
  if (found == open_.end()) return;
  Peer& peer = *found->second;
  // Rooms write to one client after another. Sealing each one's messages now finds them still in the cache.
  if (connection != unflushed_) flush();
  unflushed_ = connection;
  peer.connection.send(channel, message);
  report_if_ended(peer);
}

void ServerCore::flush() {
  const auto found = open_.find(std::exchange(unflushed_, ConnectionId::none));
  if (found != open_.end()) found->second->connection.flush();
}

void ServerCore::disconnect(ConnectionId connection, std::string_view cause) {
  inbox_.forget(connection);
  const auto found = open_.find(connection);
  if (found == open_.end()) return;
  Peer& peer = *found->second;
  retire(peer);
  peer.farewell = {DisconnectReason::closed, std::string(cause)};
  peer.deadline = now() + farewell_patience;
  peer.connection.flush();
  say_farewell_if_due(peer);
}

void ServerCore::say_farewell_if_due(Peer& peer) {
  if (!peer.farewell || (peer.connection.stats().queued_bytes > 0 && now() < peer.deadline)) return;
  peer.connection.say_goodbye(*peer.farewell);
  peer.farewell.reset();
  retire(peer);
}

void ServerCore::update() {
  gatekeeper_->update();
  const Instant time = now();
  for (auto entry = peers_.begin(); entry != peers_.end();) {
    Peer& peer = entry->second;
    peer.connection.update();
    report_if_ended(peer);
    say_farewell_if_due(peer);
    const bool done = peer.id == ConnectionId::none && !peer.farewell && time >= peer.deadline;
    entry = done ? peers_.erase(entry) : std::next(entry);
  }
}

std::optional<ConnectionStats> ServerCore::stats(ConnectionId connection) const {
  const auto found = open_.find(connection);
  return found == open_.end() ? std::nullopt : std::optional(found->second->connection.stats());
}

LinkSummary ServerCore::link_summary() const {
  LinkSummary summary{static_cast<int>(open_.size())};
  for (const auto& [id, peer] : open_) {
    const ConnectionStats link = peer->connection.stats();
    summary.mean_round_trip += link.round_trip / summary.connections;
    summary.max_round_trip = std::max(summary.max_round_trip, link.round_trip);
    summary.mean_loss += link.loss / static_cast<float>(summary.connections);
  }
  return summary;
}

void ServerCore::ban(const IpAddress& address) {
  bans_.insert(address.subscriber());
  for (auto& [remote, peer] : peers_) {
    if (remote.ip.subscriber() != address.subscriber()) continue;
    peer.connection.say_goodbye(closure_for(RefusalCode::banned));
    report_if_ended(peer);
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
  for (auto& [remote, peer] : peers_) {
    peer.connection.flush();
    peer.connection.say_goodbye(peer.farewell.value_or(closure));
  }
  forget_everything();
}

}  // namespace tickhall::detail
