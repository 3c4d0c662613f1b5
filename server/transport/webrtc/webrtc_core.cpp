#include "transport/webrtc/webrtc_core.hpp"

#include <sodium.h>

namespace tickhall::detail {

static_assert(max_datagram + SctpAssociation::overhead + DtlsSession::overhead <= UdpSocket::longest_datagram);

struct WebRtcCore::Link final : SctpUser {
  Link(DatagramPort& port, const DtlsIdentity& identity, const Caller& from)
      : caller(from),
        probation(port.now()),
        consented(port.now()),
        dtls(identity, from.route.remote, from.invitation.certificate,
             [&port, route = from.route](ByteView datagram) { port.transmit(route, datagram); }),
        sctp(*this, randombytes_random() | 1) {}

  void receive(ByteView datagram, DatagramPile& to) {
    pile = &to;
    dtls.receive(datagram, [this](ByteView packet) { sctp.receive(packet); });
  }

  void transmit(ByteView packet) override { dtls.send(packet); }
  void deliver(ByteView message) override {
    pile->copy({{caller.route.remote.ip, caller.route.remote.port, Carrier::webrtc}}, message);
  }

  Caller caller;
  Probation probation;
  Instant consented;
  DtlsSession dtls;
  SctpAssociation sctp;
  DatagramPile* pile = nullptr;  ///< During receive().
};

WebRtcCore::WebRtcCore(DatagramPort& port, std::shared_ptr<const Signalling> signalling)
    : port_(port), signalling_(std::move(signalling)) {}

WebRtcCore::~WebRtcCore() = default;

bool WebRtcCore::receive(const Route& route, ByteView datagram, DatagramPile& pile) {
  if (looks_like_dtls(datagram)) {
    const auto link = links_.find(route.remote);
    link != links_.end() ? link->second->receive(datagram, pile) : greet(route, datagram, pile);
    return true;
  }
  if (!looks_like_stun(datagram)) return false;
  answer_check(route, datagram);
  return true;
}

/// The user name alone is as long as the response to an IPv4 address, so no request is shorter than its answer.
void WebRtcCore::answer_check(const Route& route, ByteView datagram) {
  const std::optional<StunRequest> request = parse_stun_request(datagram);
  const std::optional<Signalling::Checked> checked = request ? signalling_->check(*request) : std::nullopt;
  if (!checked) return;
  if (const auto found = links_.find(route.remote); found != links_.end()) {
    Link& link = *found->second;
    if (link.caller.invitation.id != checked->invitation.id || link.caller.route.local != route.local) return;
    link.consented = port_.now();
  } else if (!admit_caller(checked->invitation, route)) {
    return;
  }
  port_.transmit(route, stun_response(*request, route.remote, checked->password));
}

/// Only the first path of an invitation is answered, so the browser cannot move to one that has proved nothing.
bool WebRtcCore::admit_caller(const Invitation& invitation, const Route& route) {
  if (port_.now() > signalling_->expiry_of(invitation)) return false;
  const auto known = std::ranges::find(callers_, invitation.id, [](const Caller& one) { return one.invitation.id; });
  if (known != callers_.end()) return known->route.remote == route.remote && known->route.local == route.local;

  const auto same_offerer = [&](const Caller& one) { return one.invitation.offerer == invitation.offerer; };
  if (static_cast<std::size_t>(std::ranges::count_if(callers_, same_offerer)) >= max_callers_per_offerer) {
    callers_.erase(std::ranges::find_if(callers_, same_offerer));
  } else if (callers_.size() >= max_callers) {
    callers_.erase(callers_.begin());
  }
  callers_.push_back({invitation, route});
  return true;
}

void WebRtcCore::greet(const Route& route, ByteView datagram, DatagramPile& pile) {
  const auto caller = std::find_if(callers_.rbegin(), callers_.rend(),
                                   [&](const Caller& one) { return one.route.remote == route.remote; });
  if (caller == callers_.rend()) return;
  auto link = std::make_unique<Link>(port_, signalling_->identity(), *caller);
  if (!link->dtls.is_proved_by(datagram) || !within_rates(route.remote.ip)) return;
  while (const std::optional<Address> crowded = crowded_out(links_, port_.now())) links_.erase(*crowded);
  link->receive({}, pile);
  links_.emplace(route.remote, std::move(link));
}

bool WebRtcCore::within_rates(const IpAddress& address) {
  const auto known = address_rates_.find(address.subscriber());
  if (known != address_rates_.end()) return known->second.take(port_.now()) && total_rate_.take(port_.now());
  return total_rate_.take(port_.now()) &&
         address_rates_.emplace(address.subscriber(), handshakes_per_second_per_address)
             .first->second.take(port_.now());
}

void WebRtcCore::send(const Address& remote, ByteView datagram) {
  const auto link = links_.find({remote.ip, remote.port});
  if (link == links_.end()) return;
  link->second->probation.note(datagram, port_.now());
  link->second->sctp.send(datagram);
}

void WebRtcCore::update() {
  const Instant now = port_.now();
  std::erase_if(callers_, [&](const Caller& caller) { return now > signalling_->expiry_of(caller.invitation); });
  std::erase_if(address_rates_, [&](const auto& entry) { return entry.second.is_full(now); });
  for (const auto& [address, link] : links_) {
    link->dtls.update();
    link->sctp.acknowledge();
    if (link->sctp.ended() || link->probation.expired(now) || now - link->consented > consent_life) link->dtls.close();
  }
  std::erase_if(links_, [](const auto& entry) { return entry.second->dtls.ended(); });
}

void WebRtcCore::close_all() {
  for (const auto& [address, link] : links_) link->dtls.close();
  links_.clear();
}

}  // namespace tickhall::detail
