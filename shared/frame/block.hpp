// What frames are made of. An entity's index is its slot; 256 slots make a block, with one strip for each component.
// Slot 0, which no entity has, holds the singletons.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include <tickhall/ecs/entity.hpp>
#include <tickhall/tick.hpp>

#include "frame/frame_schema.hpp"
#include "frame/mask.hpp"
#include "frame/pool.hpp"
#include "schema/lanes.hpp"

namespace tickhall::detail::codec {

inline constexpr std::uint32_t max_slots = 1U << 22;
inline constexpr std::uint32_t max_blocks = max_slots / block_rows;

inline Entity entity_at(std::uint32_t slot, Lane generation) {
  return slot == 0 ? Entity{} : Entity::from(slot, static_cast<std::uint32_t>(generation) & Entity::max_generation);
}

/// One component of the rows that have it. The values follow it in memory, lane after lane.
struct Strip : Pooled {
  Mask rows;
  std::uint32_t count = 0;
  std::uint32_t lanes = 0;
  Tick changed_at;  ///< Only in captured frames.
  TypeIndex type = 0;

  const Lane* lane(std::size_t index) const { return reinterpret_cast<const Lane*>(this + 1) + index * count; }
  Lane* lane(std::size_t index) { return reinterpret_cast<Lane*>(this + 1) + index * count; }
  std::size_t bytes() const { return std::size_t{lanes} * count * sizeof(Lane); }

  /// A row's first lane. Its others follow at a stride of `count`.
  const Lane* at(std::uint32_t row) const { return lane(0) + (count == block_rows ? row : rows.rank(row)); }
};

Ref<Strip> make_strip(Pool& pool, TypeIndex type, std::uint32_t lanes, const Mask& rows);

inline void prefetch_values(const Strip& strip) {
  for (std::size_t at = 0; at < std::size_t{strip.lanes} * strip.count; at += 16) prefetch_line(strip.lane(0) + at);
}

inline Mask rows_of(const Strip* strip) { return strip != nullptr ? strip->rows : Mask{}; }

/// Where some of a strip's rows lie in its lanes.
class Selection {
 public:
  /// `rows` is a subset of `among`.
  Selection(const Mask& among, const Mask& rows);

  std::uint32_t size() const { return size_; }

  /// The selected values in a row: in place if they are adjacent, else copied to `scratch`.
  const Lane* gather(const Lane* lane, Lane* scratch) const {
    if (adjacent_) return lane + first_;
    for (std::uint32_t i = 0; i < size_; ++i) scratch[i] = lane[ranks_[i]];
    return scratch;
  }

  void scatter(const Lane* values, Lane* lane) const;

 private:
  std::uint32_t size_ = 0;
  std::uint32_t first_ = 0;
  bool adjacent_ = true;
  std::array<std::uint8_t, block_rows> ranks_;
};

/// The same rows in a strip and in its baselines. Those mostly have the strip's rows, and then share its Selection.
class Group {
 public:
  Group(const Strip& strip, const Mask& rows) : among_(strip.rows), rows_(rows), own_(among_, rows) {}

  const Mask& rows() const { return rows_; }
  std::uint32_t size() const { return own_.size(); }
  const Selection& own() const { return own_; }

  /// Not for use if `baseline` is null.
  Selection in(const Strip* baseline) const {
    return baseline == nullptr || baseline->rows == among_ ? own_ : Selection(baseline->rows, rows_);
  }

 private:
  Mask among_;
  Mask rows_;
  Selection own_;
};

using LaneBuffer = std::array<Lane, block_rows>;

/// Those of `rows` in which any lane differs. Both strips have all of `rows`, and may be null if that is empty.
Mask differing(const Strip* a, const Strip* b, const Mask& rows);

void copy_rows(const Strip& from, Strip& to, const Mask& rows);

/// Rows `a_rows` of one strip and `b_rows` of another, which do not overlap. It shares either if it can.
Ref<Strip> join_strips(Pool& pool, const Ref<Strip>& a, const Mask& a_rows, const Ref<Strip>& b, const Mask& b_rows);

/// Its strips follow it in memory, in order of type, and none is empty.
struct Block : Pooled {
  Block() = default;
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block() { std::destroy_n(reinterpret_cast<Ref<Strip>*>(this + 1), strip_count); }

  Ref<Strip> roster;  ///< Each entity's generation. Null if there are none.
  std::uint32_t strip_count = 0;

  // The rest is set only in captured frames.
  Tick changed_at;       ///< When what everyone may see last changed.
  Tick touched_at;       ///< When anything did.
  Tick reshaped_at;      ///< When an entity or a component last came or went.
  bool turning = false;  ///< Whether a public Rotation changed at `changed_at`.
  Mask restricted;       ///< Entities that are not for everyone.
  Mask veiled;           ///< Those of them that are attached to such an entity.
  Mask hidden_itself;    ///< Those that would be restricted without that.
  Mask shown_to_team;    ///< Those of the last that are for a team, and not only an owner.
  Mask for_owner;        ///< Entities of which the owner sees more than everyone does.
  Mask for_team;         ///< The same for the team; a subset of `for_owner`.
  Mask anywhere;         ///< Entities that are sent at any distance.

  Mask rows() const { return rows_of(roster.get()); }
  bool has(std::uint32_t row) const { return roster && roster->rows.test(row); }
  Lane generation(std::uint32_t row) const { return *roster->at(row); }

  std::span<const Ref<Strip>> strips() const { return {reinterpret_cast<const Ref<Strip>*>(this + 1), strip_count}; }

  const Strip* find(TypeIndex type) const {
    for (const Ref<Strip>& strip : strips()) {
      if (strip->type >= type) return strip->type == type ? strip.get() : nullptr;
    }
    return nullptr;
  }
};

inline void prefetch_block(const Block& block) {
  prefetch_line(&block);
  prefetch_line(&block.anywhere);
  prefetch_line(&block + 1);
}

/// Takes the strips, which are in order of type.
Ref<Block> make_block(Pool& pool, Ref<Strip> roster, std::span<Ref<Strip>> strips);

/// `base`, which may be null, with `rows` as they are in `piece`.
Ref<Block> merge_blocks(Pool& pool, const Ref<Block>& base, const Ref<Block>& piece, const Mask& rows);

/// Those of `rows` that hold the same entity in both blocks.
Mask same_entities(const Block& a, const Block& b, const Mask& rows);

/// Calls `visit(a_strip, b_strip)` for each type in either list, with an empty Ref for a list that lacks it.
template <class Visit>
void each_pair(std::span<const Ref<Strip>> a, std::span<const Ref<Strip>> b, Visit visit) {
  const Ref<Strip> absent;
  for (std::size_t i = 0, j = 0; i < a.size() || j < b.size();) {
    const bool in_a = j == b.size() || (i < a.size() && a[i]->type <= b[j]->type);
    const bool in_b = i == a.size() || (j < b.size() && b[j]->type <= a[i]->type);
    visit(in_a ? a[i] : absent, in_b ? b[j] : absent);
    i += in_a ? 1 : 0;
    j += in_b ? 1 : 0;
  }
}

}  // namespace tickhall::detail::codec
