#include "frame/block.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/wide.hpp"

namespace tickhall::detail::codec {

namespace {

Mask nonzero_places(const Lane* values, std::uint32_t count) {
  std::array<std::uint8_t, block_rows + 8> flags;
  for (std::uint32_t i = 0; i < count; ++i) flags[i] = values[i] != 0 ? 1 : 0;
  std::fill_n(&flags[count], 8, 0);
  // The product's top byte has a bit from each of the eight.
  std::array<std::uint8_t, block_rows / 8> places{};
  for (std::uint32_t i = 0; i < count; i += 8) {
    std::uint64_t eight = 0;
    std::memcpy(&eight, &flags[i], sizeof eight);
    places[i / 8] = static_cast<std::uint8_t>(eight * 0x0102040810204080U >> 56);
  }
  return std::bit_cast<Mask>(places);
}

/// Those of `rows` that differ. `both(lane)` gives that lane of those rows in two strips.
template <class Lanes>
Mask compare_lanes(const Mask& rows, std::uint32_t count, std::uint32_t lanes, Lanes both) {
  LaneBuffer differences;
  std::uint32_t equal = 0;
  const auto [first_left, first_right] = both(0);
  for (std::uint32_t i = 0; i < count; ++i) equal += (differences[i] = first_left[i] ^ first_right[i]) == 0 ? 1 : 0;
  for (std::uint32_t lane = 1; lane < lanes && equal != 0; ++lane) {
    const auto [left, right] = both(lane);
    equal = 0;
    for (std::uint32_t i = 0; i < count; ++i) equal += (differences[i] |= left[i] ^ right[i]) == 0 ? 1 : 0;
  }
  if (equal == 0) return rows;
  if (equal == count) return {};
  const Mask places = nonzero_places(differences.data(), count);
  return count == block_rows ? places : rows.with_ranks(places);
}

}  // namespace

Ref<Strip> make_strip(Pool& pool, TypeIndex type, std::uint32_t lanes, const Mask& rows) {
  const std::uint32_t count = rows.count();
  Ref<Strip> made = pool.make<Strip>(std::size_t{lanes} * count * sizeof(Lane));
  Strip& strip = made.edit();
  strip.rows = rows;
  strip.count = count;
  strip.lanes = lanes;
  strip.type = type;
  return made;
}

Selection::Selection(const Mask& among, const Mask& rows) {
  run_wide([&] {
    size_ = rows.count();
    if (size_ == 0 || rows == among) return;
    first_ = among.rank(rows.first());
    adjacent_ = among.rank(rows.last()) - first_ + 1 == size_;
    if (adjacent_) return;
    std::uint8_t* next = ranks_.data();
    for (std::uint32_t i = 0, before = 0; i < 4; ++i) {
      const std::uint64_t present = among.words[i];
      for (std::uint64_t word = rows.words[i]; word != 0; word &= word - 1) {
        *next++ = static_cast<std::uint8_t>(before + count_ones(present & ~word & (word - 1)));
      }
      before += count_ones(present);
    }
  });
}

void Selection::scatter(const Lane* values, Lane* lane) const {
  if (adjacent_) {
    std::copy_n(values, size_, lane + first_);
    return;
  }
  for (std::uint32_t i = 0, size = size_; i < size; ++i) lane[ranks_[i]] = values[i];
}

Mask differing(const Strip* a, const Strip* b, const Mask& rows) {
  if (a == b || rows.none() || a->lanes == 0) return {};
  return run_wide([a, b, &rows] {
    // Comparing whole lanes is far quicker than picking rows out of them.
    if (a->rows == b->rows && rows.count() * 8 >= a->count) {
      return rows & compare_lanes(a->rows, a->count, a->lanes,
                                  [=](std::uint32_t lane) { return std::pair(a->lane(lane), b->lane(lane)); });
    }
    const Selection in_a(a->rows, rows);
    const Selection in_b(b->rows, rows);
    LaneBuffer a_scratch;
    LaneBuffer b_scratch;
    return compare_lanes(rows, in_a.size(), a->lanes, [&](std::uint32_t lane) {
      return std::pair(in_a.gather(a->lane(lane), a_scratch.data()), in_b.gather(b->lane(lane), b_scratch.data()));
    });
  });
}

void copy_rows(const Strip& from, Strip& to, const Mask& rows) {
  const Selection source(from.rows, rows);
  const Selection target(to.rows, rows);
  LaneBuffer scratch;
  for (std::uint32_t lane = 0; lane < to.lanes; ++lane) {
    target.scatter(source.gather(from.lane(lane), scratch.data()), to.lane(lane));
  }
}

Ref<Strip> join_strips(Pool& pool, const Ref<Strip>& a, const Mask& a_rows, const Ref<Strip>& b, const Mask& b_rows) {
  const Mask rows = a_rows | b_rows;
  if (rows.none()) return {};
  if (b && b->rows == rows && (a_rows.none() || a == b)) return b;
  if (a && a->rows == rows && b_rows.none()) return a;
  const Strip& either = a ? *a : *b;
  Ref<Strip> joined = make_strip(pool, either.type, either.lanes, rows);
  if (a_rows.any()) copy_rows(*a, joined.edit(), a_rows);
  if (b_rows.any()) copy_rows(*b, joined.edit(), b_rows);
  return joined;
}

namespace {

void append_strip(Block& block, Ref<Strip> strip) {
  new (reinterpret_cast<Ref<Strip>*>(&block + 1) + block.strip_count++) Ref<Strip>(std::move(strip));
}

}  // namespace

Ref<Block> make_block(Pool& pool, Ref<Strip> roster, std::span<Ref<Strip>> strips) {
  Ref<Block> block = pool.make<Block>(strips.size_bytes());
  block.edit().roster = std::move(roster);
  for (Ref<Strip>& strip : strips) append_strip(block.edit(), std::move(strip));
  return block;
}

Ref<Block> merge_blocks(Pool& pool, const Ref<Block>& base, const Ref<Block>& piece, const Mask& rows) {
  if (base == piece || (rows.covers(piece->rows()) && (!base || rows.covers(base->rows())))) return piece;
  const auto join = [&](const Ref<Strip>& old, const Ref<Strip>& recent) {
    return join_strips(pool, old, rows_of(old.get()) - rows, recent, rows_of(recent.get()) & rows);
  };
  const std::span<const Ref<Strip>> old_strips = base ? base->strips() : std::span<const Ref<Strip>>();
  Ref<Block> block = pool.make<Block>(old_strips.size_bytes() + piece->strips().size_bytes());
  block.edit().roster = join(base ? base->roster : Ref<Strip>(), piece->roster);
  each_pair(old_strips, piece->strips(), [&](const Ref<Strip>& old, const Ref<Strip>& recent) {
    if (Ref<Strip> strip = join(old, recent)) append_strip(block.edit(), std::move(strip));
  });
  return block;
}

Mask same_entities(const Block& a, const Block& b, const Mask& rows) {
  const Mask both = rows & a.rows() & b.rows();
  return both - differing(a.roster.get(), b.roster.get(), both);
}

}  // namespace tickhall::detail::codec
