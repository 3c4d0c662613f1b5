// Packs the items of one snapshot for one client into datagrams, within its budget.
#pragma once

#include <span>
#include <vector>

#include "codec/datagram.hpp"
#include "replication/link.hpp"
#include "replication/replicator.hpp"

namespace tickhall::detail::codec {

/// What every message of a snapshot starts with.
struct Preamble {
  Tick tick;
  ByteView note;
  bool complete = false;
  bool no_blocks = false;
};

/// The datagrams of one snapshot.
struct Bundle {
  Bytes bytes;
  std::vector<ByteView> datagrams;
};

/// One serves many clients in turn. Sizes of items are in bits, and include their kind.
class Outgoing {
 public:
  explicit Outgoing(const ReplicatorSettings& settings) : settings_(settings) {}

  /// Returns whether the budget allows any new message now. Call `finish` either way.
  bool begin(Link& link, std::size_t payload, Instant now, const Preamble& preamble);

  /// The datagrams, valid until the next `begin`. With `even_if_empty`, at least one if the budget allows.
  std::span<const ByteView> finish(bool even_if_empty);

  /// Exchanges what `finish` gave for an old bundle, so that it outlasts the next `begin`.
  void hand_over(Bundle& bundle) { std::swap(bundle_, bundle); }

  Instant now() const { return now_; }
  const Link& link() const { return *link_; }
  Duration patience() const { return link_->patience(); }
  bool has_sent() const { return has_items_ || !ends_.empty(); }

  /// What the current message can still take, what an empty one can, and roughly what the whole allowance can.
  std::size_t room() const;
  std::size_t full_room() const { return (settings_.max_payload - envelope_bytes) * 8 - preamble_bits_; }
  std::size_t total_room() const;

  /// Makes room for an item, in a new message if need be. If the budget refuses, it is saved up for next time.
  bool fit(std::size_t bits);

  /// The same for an item that can be done without.
  bool fit_if_spare(std::size_t bits);

  /// Starts an item for which there is room, in the message numbered `sequence()`.
  BitWriter& add(Item kind);
  void add_items(const BitWriter& items);
  Sequence sequence() const { return link_->next_sequence(); }

  /// Adds an item that vouches for `count` blocks or slots, or with 0 for all from `first` on, if there is room.
  void add_unchanged(Item kind, std::uint32_t first, std::uint32_t count);
  static constexpr std::size_t unchanged_bits = item_bits + 2 * 31;

  /// Ends the current message, if it has any item.
  void flush();

  /// Holds the next snapshot back until it can be this large, or fill a datagram.
  void save_for(std::size_t bytes);

 private:
  std::size_t largest_datagram() const { return settings_.max_payload + settings_.overhead; }
  void start_message();
  void end_message();
  void drain_backlog();
  std::size_t emit(const Datagram& datagram);

  ReplicatorSettings settings_;  ///< With the present client's payload.
  Link* link_ = nullptr;
  Instant now_;
  Preamble preamble_;
  std::size_t preamble_bits_ = 0;
  std::size_t allowance_ = 0;
  bool has_items_ = false;
  BitWriter body_;
  DatagramWriter writer_;
  Bundle bundle_;
  std::vector<std::size_t> ends_;
};

}  // namespace tickhall::detail::codec
