#include "transport/server_search.hpp"

#include <algorithm>

#include "net/cipher.hpp"
#include "platform/platform.hpp"

namespace tickhall::detail {
namespace {

constexpr int searched_ports = 8;
constexpr std::size_t max_found_servers = 64;
constexpr std::chrono::seconds query_interval{1};
constexpr std::chrono::milliseconds listing_life{3500};

}  // namespace

std::vector<Address> lan_search_targets() {
  std::vector<Address> targets;
  for (const IpAddress& ip : {IpAddress::v4(127, 0, 0, 1), IpAddress::v4(255, 255, 255, 255)}) {
    for (int i = 0; i < searched_ports; ++i) targets.push_back({ip, static_cast<std::uint16_t>(default_port + i)});
  }
  return targets;
}

struct ServerSearch::State {
  struct Listing {
    FoundServer server;
    ByteArray<8> instance{};
    Instant heard;
  };

  void ask(Instant now) {
    asked = now;
    // Opened here so that a failure is tried again.
    if (!socket) {
      Result<UdpSocket> opened = UdpSocket::bind({IpAddress::v4(0, 0, 0, 0), 0});
      if (!opened) return;
      socket = std::move(*opened);
      socket->allow_broadcast();
    }
    fill_random(query.nonce);
    for (const Address& target : targets) {
      if (target.ip.is_v4()) socket->send({target}, wire_bytes(query));
    }
    socket->flush();
  }

  void hear(const ReceivedDatagram& datagram, Instant now) {
    const std::optional<AnswerPacket> answer = parse_packet<AnswerPacket>(datagram.bytes);
    if (!answer || answer->nonce != query.nonce) return;
    const std::optional<Advertisement> advertisement = advertisement_in(*answer);
    if (!advertisement) return;
    const Listing listing{{datagram.route.remote, *advertisement, now - asked}, answer->instance, now};
    const auto known = std::ranges::find_if(listings, [&](const Listing& other) {
      return other.instance == listing.instance || other.server.address == listing.server.address;
    });
    if (known == listings.end()) {
      if (listings.size() < max_found_servers) listings.push_back(listing);
    } else if (known->server.address == listing.server.address) {
      *known = listing;
    }
  }

  std::vector<Address> targets;
  std::optional<UdpSocket> socket;
  QueryPacket query;
  Instant asked;
  std::vector<Listing> listings;
};

ServerSearch::ServerSearch(std::vector<Address> targets) : state_(std::make_unique<State>()) {
  state_->targets = std::move(targets);
}

ServerSearch::~ServerSearch() = default;

std::vector<FoundServer> ServerSearch::poll() {
  const Instant now = Clock::now();
  if (state_->socket) {
    for (const ReceivedDatagram& datagram : state_->socket->receive()) state_->hear(datagram, now);
  }
  if (now - state_->asked >= query_interval) state_->ask(now);
  std::erase_if(state_->listings, [&](const State::Listing& listing) { return now - listing.heard > listing_life; });
  std::vector<FoundServer> found(state_->listings.size());
  std::ranges::transform(state_->listings, found.begin(), &State::Listing::server);
  return found;
}

}  // namespace tickhall::detail
