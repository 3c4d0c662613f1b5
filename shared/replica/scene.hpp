// A client's view of the world in two layers: the shared blocks, and over them the entities of its own list.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "codec/list_codec.hpp"
#include "frame/entity_view.hpp"

namespace tickhall::detail::codec {

/// Messages more than this many ticks behind the newest are discarded, so removals need be remembered no longer.
inline constexpr std::int64_t reorder_ticks = 64;

struct BlockUpdate {
  std::uint32_t block = 0;
  Tick tick;
  Mask rows;  ///< The rows that it speaks for, occupied or not.
  Mask hidden;
  Ref<Block> values;
};

struct ListUpdate {
  std::uint32_t slot = 0;
  Tick tick;
  Removal removal = Removal::none;
  Ref<Record> value;  ///< Null for a removal.
};

/// The tick that each row of a block is from. Nearly always they share one.
class RowTicks {
 public:
  struct Span {
    Mask rows;
    Tick tick;
  };

  std::span<const Span> spans() const { return spans_; }
  std::optional<Tick> at(std::uint32_t row) const;

  /// The rows from `tick` or later.
  Mask since(Tick tick) const;
  void set(const Mask& rows, Tick tick);
  void clear() { spans_.clear(); }

 private:
  std::vector<Span> spans_;
};

struct Listed {
  struct Baseline {
    Tick tick;
    Sample value;
  };

  std::uint32_t slot = 0;
  Tick tick;        ///< Of the last update, which may be a removal.
  Tick value_tick;  ///< The same, except that a released entity keeps its last value's.
  Tick ended_at;    ///< Of the first of a run of repeated removals.
  Removal removal = Removal::none;
  Ref<Record> value;

  // For whoever decodes into this scene.
  std::vector<Baseline> baselines;  ///< Oldest first.
  Ref<Record> like;                 ///< If set, `value` differs from it only in Position.
};

/// All that is known about 256 slots.
struct Region {
  Ref<Block> block;
  RowTicks ticks;
  std::vector<Listed> listed;  ///< In order of slot.

  /// A removal stands until the block has caught up with it.
  bool overrides(const Listed& entry) const {
    if (entry.removal == Removal::none) return true;
    return (entry.value || entry.removal != Removal::released) && ticks.at(entry.slot % block_rows) < entry.ended_at;
  }
  Mask overridden_rows() const;
  Mask ended_rows() const;
};

class Scene {
 public:
  Scene(const FrameSchema& schema, Pool& pool) : schema_(schema), pool_(pool) {}

  /// Each row takes an update only if it is newer. These return which rows, and whether the entity, did.
  Mask apply(const BlockUpdate& update);
  bool apply(const ListUpdate& update);

  /// From now on only the list counts.
  void drop_blocks();
  bool relies_on_blocks() const { return relies_on_blocks_; }

  /// Forgets removals that no message can overtake any more. Call it as ticks pass.
  void forget_endings(Tick newest);
  void clear();

  std::span<Region> regions() { return regions_; }
  std::span<const Region> regions() const { return regions_; }
  Listed* listed(std::uint32_t slot);
  std::optional<EntityView> view(std::uint32_t slot) const;

  /// The slots of a region for which `view` gives something.
  Mask occupied(std::uint32_t block) const;

  std::function<void(Entity entity, bool destroyed)> on_departure;

 private:
  Region& region_at(std::uint32_t block);
  Entity occupant(std::uint32_t slot) const;

  /// Makes a change that may remove the entities in `rows`, and reports those that it did.
  template <class Change>
  void report_departures(std::uint32_t block, const Mask& rows, const Mask& surviving, Change change);

  const FrameSchema& schema_;
  Pool& pool_;
  std::vector<Region> regions_;
  Tick endings_forgotten_at_;
  bool relies_on_blocks_ = false;
};

}  // namespace tickhall::detail::codec
