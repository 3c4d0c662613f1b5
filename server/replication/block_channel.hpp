// Sends one client the public world as shared blocks, against the versions of them that it has acknowledged.
//
// On a steady link, every other snapshot is a follower: it also leans on the snapshots before it that are still on
// their way, and so is far smaller. Nothing leans on a follower, so a loss is never passed on along a chain.
#pragma once

#include <vector>

#include "replication/outgoing.hpp"
#include "replication/section_cache.hpp"

namespace tickhall::detail::codec {

class BlockChannel {
 public:
  /// Every block that the client is not known to have as it is now.
  void write(const FrameData& frame, std::size_t clients, SectionCache& cache, Outgoing& out);

  /// Vouches for all the others.
  void write_unchanged(const FrameData& frame, Outgoing& out) const;

  void acknowledge(Sequence sequence, Tick tick);
  void retire_before(Sequence sequence) { in_flight_.retire_before(sequence); }
  void reset();

  /// Start loading its state, and a little later what that points to.
  void prefetch() const {
    prefetch_all(states_.data(), states_.size());
    in_flight_.prefetch();
  }
  void prefetch_versions() const;

  /// Whether the client has had every block at least once.
  bool joined() const { return !states_.empty() && joined_blocks_ >= blocks_to_join_; }

  /// Whether the newest that the client is known to have of that slot is this entity.
  bool has_brought(const FrameData& frame, Entity entity) const;

  /// The bits that keeping up would have taken at the last `write`, not counting blocks still to join.
  std::size_t demand() const { return demand_; }

 private:
  /// Rows of a block that the client holds as they were at one tick.
  struct Version {
    Tick tick;
    Mask rows;
    Ref<Block> block;
    Sequence hoped = 0;  ///< If followers may lean on all its rows: the last message that carries some.
  };

  struct State {
    std::vector<Version> versions;  ///< Oldest first.
    Tick floor;                     ///< The client may have dropped anything older.
    Tick kept_at;
    std::uint32_t grid = 1;  ///< The ticks between the versions that are kept.
    Tick current_as_of;      ///< The block's `changed_at` to which `current` refers.
    Mask current;            ///< Rows that the client has acknowledged since then.
    Mask joined;
    Mask offered;  ///< Rows that went without a baseline, and are not repeated before `offer_expires`.
    Instant offer_expires;
    std::size_t usual_bits = 0;
  };

  struct Sent {
    Sequence sequence = 0;
    std::uint32_t block = 0;
    std::uint32_t node = 0;
    Tick changed_at;
    Ref<Block> kept;  ///< Null unless it may become a baseline.
  };

  struct Choice {
    SectionKey key;
    NamedBaselines named{};
    bool leans = false;
    Mask under_way;  ///< Without a baseline: the rows that have been offered, or of which the client has some version.
  };

  struct Pass;

  static Mask current_rows(const State& state, const Block& block) {
    return state.current_as_of == block.changed_at ? state.current : Mask{};
  }

  Choice choose_baselines(const Pass& pass, std::uint32_t index, std::uint32_t node) const;

  /// Returns false if the budget ran out.
  bool write_node(Pass& pass, std::uint32_t index, std::uint32_t node);
  void note_sent(Pass& pass, const Choice& choice, bool keep, std::size_t bits);

  std::vector<State> states_;  ///< By block.
  InFlight<Sent> in_flight_;
  std::uint32_t first_block_ = 0;  ///< Where the budget ran out, so that no block starves.
  Tick written_at_;
  bool followed_ = false;  ///< The last snapshot was a follower.
  std::size_t blocks_to_join_ = 0;
  std::size_t joined_blocks_ = 0;
  std::size_t demand_ = 0;
};

}  // namespace tickhall::detail::codec
