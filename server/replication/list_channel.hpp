// Sends one client the entities of its own list, each against its own baselines, the most overdue first.
#pragma once

#include <span>
#include <vector>

#include "codec/batch_writer.hpp"
#include "replication/list_entry.hpp"
#include "replication/outgoing.hpp"

namespace tickhall::detail::codec {

/// What the lists that one thread writes share.
struct ListWorkspace {
  explicit ListWorkspace(const FrameSchema& schema) : records{schema} {}

  RecordSource records;
  BatchWriter batches;
  BitWriter encoded;
  std::vector<ListEntry*> due;
  std::vector<ListEntry*> chunk;
  std::array<BatchRow, block_rows> rows;
  std::array<BatchPlaces, block_rows> places;
  std::vector<std::uint32_t> slots;
  std::vector<const Wanted*> arrivals;
};

/// One client's turn in one tick.
struct ListTurn {
  const FrameData& frame;
  const Interest& interest;
  const Viewpoint& viewpoint;
  ListWorkspace& work;
  Outgoing& out;
  const std::vector<std::uint32_t>& awaited;  ///< The slots of entities that events are waiting for.
};

class ListChannel {
 public:
  /// Makes the list be `wanted`. With `sharing`, a public entity that drops out is released to the shared blocks.
  void update(const ListTurn& turn, std::span<const Wanted> wanted, bool sharing);

  void write(const ListTurn& turn);

  /// If `write` had nothing to send, vouches for the whole list.
  void write_unchanged(Outgoing& out) const;

  void acknowledge(Sequence sequence, Tick tick);
  void retire_before(Sequence sequence) { in_flight_.retire_before(sequence); }

  /// For a client that has lost its baselines.
  void resend_all(Tick tick);

  void prefetch() const {
    prefetch_all(entries_.data(), entries_.size());
    in_flight_.prefetch();
  }

  std::size_t size() const { return entries_.size(); }
  /// It may be one that is being removed.
  const ListEntry* find(std::uint32_t slot) const;

  /// Whether the client has had every entity that was in the list at `tick`.
  bool joined(Tick tick) const { return updated_at_ >= tick && (!oldest_unjoined_ || *oldest_unjoined_ > tick); }

  /// About the last `write`: the bits that it took, and whether the budget cut it short.
  std::size_t bits() const { return bits_; }
  bool cut_short() const { return cut_short_; }

 private:
  struct Sent {
    Sequence sequence = 0;
    std::uint32_t slot = 0;
    Sample kept;
  };

  void end_entry(ListEntry& entry, const FrameData& frame, bool sharing);
  void insert_arrivals(const ListTurn& turn);

  /// Returns false if some entity was held back to pace a large join.
  bool find_due(const ListTurn& turn);
  bool rank_due(const ListTurn& turn, std::size_t affordable);
  std::size_t write_chunk(const ListTurn& turn, std::span<ListEntry* const> due, std::size_t reserved_bits);
  void note_sent(const ListTurn& turn, ListEntry& entry);

  std::vector<ListEntry> entries_;  ///< In order of slot.
  InFlight<Sent> in_flight_;
  std::optional<Tick> updated_at_;
  std::optional<Tick> oldest_unjoined_;
  std::size_t unjoined_ = 0;
  double bits_per_entity_ = 64;
  std::size_t bits_ = 0;
  bool cut_short_ = false;
  bool all_current_ = false;
};

}  // namespace tickhall::detail::codec
