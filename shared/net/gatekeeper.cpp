#include "net/gatekeeper.hpp"

#include <sodium.h>

namespace tickhall::detail {
namespace {

constexpr std::uint32_t cookie_life_seconds = 20;
constexpr std::chrono::seconds pending_life{10};
constexpr Duration rate_reserve = std::chrono::milliseconds(500);

struct CookieInput {
  BigEndian<std::uint32_t> issued;
  IpAddress ip;
  BigEndian<std::uint16_t> port;
  Carrier carrier;
  ExchangeKey client_key;
};

}  // namespace

Gatekeeper::Gatekeeper(DatagramPort& port, const ServerIdentity& identity, const ServerLimits& limits,
                       ServerCounters& counters, Admission admission)
    : port_(port),
      identity_(identity),
      per_address_rate_(limits.handshakes_per_second_per_address),
      counters_(counters),
      admission_(std::move(admission)),
      started_(port.now()),
      total_rate_(limits.handshakes_per_second) {
  fill_random(cookie_secret_.bytes);
}

std::uint32_t Gatekeeper::seconds_running() const {
  return static_cast<std::uint32_t>((port_.now() - started_) / std::chrono::seconds(1));
}

Cookie Gatekeeper::cookie_for(const Address& address, const ExchangeKey& client_key, std::uint32_t issued) const {
  Cookie cookie{BigEndian<std::uint32_t>::of(issued)};
  const CookieInput input{cookie.issued, address.ip, BigEndian<std::uint16_t>::of(address.port), address.carrier,
                          client_key};
  crypto_generichash(cookie.code.data(), cookie.code.size(), wire_bytes(input).data(), sizeof input,
                     cookie_secret_.bytes.data(), cookie_secret_.bytes.size());
  return cookie;
}

bool Gatekeeper::has_valid_cookie(const Address& address, const HelloPacket& hello) const {
  const std::uint32_t issued = hello.cookie.issued.value();
  if (seconds_running() - issued > cookie_life_seconds) return false;
  const Cookie genuine = cookie_for(address, hello.client_key, issued);
  return crypto_verify_16(genuine.code.data(), hello.cookie.code.data()) == 0;
}

void Gatekeeper::receive(const Route& route, const HelloPacket& hello, bool narrow) {
  const HelloEcho echo = echo_of(hello.client_key);
  const auto refuse = [&](RefusalCode code) {
    port_.transmit(route, wire_bytes(RefusalPacket{.echo = echo, .code = code}));
  };
  if (hello.prefix.version != transport_version) {
    ++counters_.refused_version;
    refuse(RefusalCode::wrong_version);
    return;
  }
  const bool brought_cookie = hello.cookie.code != Cookie{}.code;
  if (!brought_cookie || !has_valid_cookie(route.remote, hello)) {
    counters_.refused_cookie += brought_cookie ? 1 : 0;
    const Cookie cookie = cookie_for(route.remote, hello.client_key, seconds_running());
    port_.transmit(route, wire_bytes(ChallengePacket{.echo = echo, .cookie = cookie}));
    return;
  }
  const auto pending = pending_.find(route.remote);
  if (pending != pending_.end() && pending->second.outcome.client_key == hello.client_key) {
    // No answer is longer than what asked for it.
    if (!narrow || pending->second.outcome.narrow) send_accept(route, pending->second.accept);
  } else if (const std::optional<RefusalCode> code = admission_(route.remote.ip)) {
    refuse(*code);
  } else if (within_rates(route.remote.ip, hello.cookie)) {
    exchange_keys(route, hello.client_key, narrow);
  } else {
    // The client repeats its hello. Silence would make it think that the path drops long datagrams.
    port_.transmit(route, wire_bytes(ChallengePacket{.echo = echo, .cookie = hello.cookie}));
    ++counters_.refused_rate;
  }
}

bool Gatekeeper::within_rates(const IpAddress& address, const Cookie& cookie) {
  // Part of each rate is kept for clients that have been retrying, so they get past a flood that does not wait.
  const Duration reserve = cookie.issued.value() == seconds_running() ? rate_reserve : Duration::zero();
  const auto take = [&](RateLimit& rate) { return rate.take(port_.now(), 1, reserve); };
  // An address over its own rate does not use up everyone's. A new one gets an entry only within the total rate.
  const auto known = address_rates_.find(address.subscriber());
  if (known != address_rates_.end()) return take(known->second) && take(total_rate_);
  return take(total_rate_) && take(address_rates_.emplace(address.subscriber(), per_address_rate_).first->second);
}

void Gatekeeper::exchange_keys(const Route& route, const ExchangeKey& client_key, bool narrow) {
  const KeyExchange exchange;
  const std::optional<ConnectionKeys> keys = exchange.as_server(client_key);
  if (!keys) {
    ++counters_.dropped_junk;
    return;
  }
  AcceptPacket accept{.echo = echo_of(client_key),
                      .server_key = exchange.public_key(),
                      .identity = identity_.key(),
                      .lasting = identity_.lasting(),
                      .narrow = narrow};
  accept.signature = identity_.sign(signed_part(accept, client_key));

  if (expiry_.size() == max_pending) expire_oldest();
  const Instant now = port_.now();
  const bool replaced =
      !pending_.insert_or_assign(route.remote, Pending{{client_key, *keys, narrow}, accept, now}).second;
  counters_.handshakes_abandoned += replaced ? 1 : 0;
  expiry_.emplace_back(now, route.remote);
  send_accept(route, accept);
}

void Gatekeeper::send_accept(const Route& route, const AcceptPacket& accept) {
  port_.transmit(route, ByteView(padded(accept)).first(accept.narrow != 0 ? sizeof accept : max_datagram));
}

std::optional<Gatekeeper::Confirmed> Gatekeeper::confirm(const Address& address, ByteView datagram) {
  const auto pending = pending_.find(address);
  if (pending == pending_.end()) return std::nullopt;
  DatagramBuffer buffer;
  if (Cipher(pending->second.outcome.keys).open(datagram, buffer).verdict != Unsealed::Verdict::authentic) {
    return std::nullopt;
  }
  return pending_.extract(pending).mapped().outcome;
}

void Gatekeeper::expire_oldest() {
  const auto pending = pending_.find(expiry_.front().second);
  if (pending != pending_.end() && pending->second.started == expiry_.front().first) {
    pending_.erase(pending);
    ++counters_.handshakes_abandoned;
  }
  expiry_.pop_front();
}

void Gatekeeper::update() {
  const Instant now = port_.now();
  if (now - swept_ < std::chrono::seconds(1)) return;
  swept_ = now;
  while (!expiry_.empty() && now - expiry_.front().first > pending_life) expire_oldest();
  std::erase_if(address_rates_, [&](const auto& entry) { return entry.second.is_full(now); });
}

}  // namespace tickhall::detail
