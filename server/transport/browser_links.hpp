// What WebRTC and WebSocket do alike: which links they keep, and how they hand on what they have unwrapped.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "net/cipher.hpp"
#include "net/transport.hpp"

namespace tickhall::detail {

/// A link lives only while the server has a connection on it. So the limits on connections are limits on links too.
class Probation {
 public:
  static constexpr std::chrono::seconds patience{10};
  /// Of links that carry no connection.
  static constexpr std::size_t max_newcomers = 256;

  explicit Probation(Instant opened) : last_use_(opened) {}

  /// Call it for each datagram from the server. A connection sends at least two sealed ones a second.
  void note(ByteView datagram, Instant now) {
    if (!looks_sealed(datagram)) return;
    passed_ = true;
    last_use_ = now;
  }

  bool in_use(Instant now) const { return passed_ && now - last_use_ < std::chrono::seconds(2); }
  Instant last_use() const { return last_use_; }
  bool expired(Instant now) const { return now - last_use_ > patience; }

 private:
  Instant last_use_;
  bool passed_ = false;
};

/// A link that must go before another may open, if any: the oldest newcomer of the address that has the most.
template <class Link>
std::optional<Address> crowded_out(const std::map<Address, Link>& links, Instant now) {
  struct Crowd {
    std::size_t size = 0;
    Address oldest;
    Instant since = Instant::max();
  };
  Crowd largest;
  Crowd current;
  std::size_t newcomers = 0;
  for (const auto& [address, link] : links) {
    if (link->probation.in_use(now)) continue;
    if (current.oldest.ip.subscriber() != address.ip.subscriber()) current = {};
    current.size += 1;
    if (const Instant since = link->probation.last_use(); since < current.since)
      current = {current.size, address, since};
    if (current.size > largest.size || (current.size == largest.size && current.since < largest.since))
      largest = current;
    ++newcomers;
  }
  return newcomers < Probation::max_newcomers ? std::nullopt : std::optional(largest.oldest);
}

/// The datagrams of one receive(). It keeps its memory.
class DatagramPile {
 public:
  void clear() {
    datagrams_.clear();
    copied_ = 0;
  }
  /// Its bytes must outlast the pile's use.
  void borrow(const ReceivedDatagram& datagram) { datagrams_.push_back(datagram); }
  void copy(const Route& route, ByteView bytes) {
    if (copied_ == copies_.size()) copies_.emplace_back();
    copies_[copied_].assign(bytes.begin(), bytes.end());
    datagrams_.push_back({route, copies_[copied_++]});
  }
  std::span<const ReceivedDatagram> datagrams() const { return datagrams_; }

 private:
  std::vector<ReceivedDatagram> datagrams_;
  std::deque<Bytes> copies_;
  std::size_t copied_ = 0;
};

}  // namespace tickhall::detail
