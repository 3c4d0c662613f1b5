#include "replication/neighbourhood.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/wide.hpp"
#include "codec/bits.hpp"

namespace tickhall::detail::codec {
namespace {

constexpr std::size_t blocks_in_a_stretch = 128;
constexpr std::chrono::nanoseconds time_to_gather_a_block{600};

Lane nearest_lane(float value) { return static_cast<Lane>(std::clamp(value, -2147483520.0F, 2147483520.0F)); }

/// Calls `visit(i)` for each flag that is 1. Up to the next multiple of 64, the flags past `count` must be 0.
template <class Visit>
void each_flagged(const std::uint8_t* flags, std::size_t count, Visit visit) {
  // Each word of bits ends in a mispredicted branch, so they are made as long as can be.
  for (std::size_t first = 0; first < count; first += 64) {
    std::uint64_t bits = 0;
#pragma GCC unroll 8
    for (std::size_t at = 0; at < 64; at += 8) {
      std::uint64_t eight = 0;
      std::memcpy(&eight, flags + first + at, sizeof eight);
      bits |= eight * 0x0102040810204080 >> 56 << at;
    }
    for (; bits != 0; bits &= bits - 1) visit(first + std::countr_zero(bits));
  }
}

}  // namespace

void Neighbourhood::mark_cells(std::span<const Sphere> spheres) {
  float largest = 1;
  for (const Sphere& sphere : spheres) largest = std::max(largest, sphere.radius);
  cell_shift_ = width_of(static_cast<std::uint32_t>(nearest_lane(largest / 3)));
  cells_.resize(grid_size * grid_size * grid_depth);
  for (const std::uint32_t cell : marked_cells_) cells_[cell] = 0;
  marked_cells_.clear();
  marked_cells_.reserve(spheres.size() * 9 * 9 * 9);
  for (const Sphere& sphere : spheres) {
    std::array<Lane, 3> low{};
    std::array<Lane, 3> high{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      // A little wider than the sphere, for the rounding of floats.
      const float reach = sphere.radius * 1.001F + std::abs(sphere.centre[axis]) * 1e-6F + 1;
      low[axis] = nearest_lane(sphere.centre[axis] - reach) >> cell_shift_;
      high[axis] = nearest_lane(sphere.centre[axis] + reach) >> cell_shift_;
      high[axis] = static_cast<Lane>(std::min<std::int64_t>(high[axis], std::int64_t{low[axis]} + grid_size - 1));
    }
    for (Lane z = low[2]; z <= high[2]; ++z) {
      for (Lane y = low[1]; y <= high[1]; ++y) {
        for (Lane x = low[0]; x <= high[0]; ++x) {
          const std::uint32_t cell =
              ((z & (grid_depth - 1)) * grid_size + (y & (grid_size - 1))) * grid_size + (x & (grid_size - 1));
          if (std::exchange(cells_[cell], 1) == 0) marked_cells_.push_back(cell);
        }
      }
    }
  }
}

void Neighbourhood::gather_block(Stretch& stretch, std::uint32_t first_slot, const Block& block,
                                 const Strip& positions) const {
  const std::array<const Lane*, 3> lanes{positions.lane(0), positions.lane(1), positions.lane(2)};
  const std::uint32_t count = positions.count;
  std::array<std::uint8_t, block_rows> near;
  run_wide([&near, x = lanes[0], y = lanes[1], z = lanes[2], count, shift = cell_shift_, cells = cells_.data()] {
    std::array<std::uint16_t, block_rows> cell;
    constexpr Lane wrap = grid_size - 1;
    static_assert(grid_size == 64 && grid_depth == 16, "a cell's number fills 16 bits");
    for (std::uint32_t i = 0; i < count; ++i) {
      cell[i] =
          static_cast<std::uint16_t>((z[i] >> shift & 15) << 12 | (y[i] >> shift & wrap) << 6 | (x[i] >> shift & wrap));
    }
#pragma GCC unroll 8
    for (std::uint32_t i = 0; i < count; ++i) near[i] = cells[cell[i]];
  });
  std::fill(near.begin() + count, near.end(), 0);

  std::array<std::uint8_t, block_rows> rows;
  if (count != block_rows) {
    std::uint8_t* next = rows.data();
    positions.rows.each([&](std::uint32_t row) { *next++ = static_cast<std::uint8_t>(row); });
  }
  if (stretch.slots.size() < stretch.count + count) {
    stretch.slots.resize(2 * stretch.count + count);
    stretch.rest_changed_at.resize(stretch.slots.size());
    for (std::vector<Lane>& axis : stretch.axes) axis.resize(stretch.slots.size());
  }
  std::uint32_t* const slots = stretch.slots.data();
  const std::array axes{stretch.axes[0].data(), stretch.axes[1].data(), stretch.axes[2].data()};
  std::size_t next = stretch.count;
  each_flagged(near.data(), count, [&](std::size_t rank) {
    const std::uint32_t row = count == block_rows ? static_cast<std::uint32_t>(rank) : rows[rank];
    if (block.anywhere.test(row)) return;
    axes[0][next] = lanes[0][rank];
    axes[1][next] = lanes[1][rank];
    axes[2][next] = lanes[2][rank];
    slots[next++] = first_slot + row;
  });
  Tick rest_changed_at = block.reshaped_at;
  for (const Ref<Strip>& strip : block.strips()) {
    if (strip.get() != &positions) rest_changed_at = std::max(rest_changed_at, strip->changed_at);
  }
  std::fill_n(&stretch.rest_changed_at[stretch.count], next - stretch.count, rest_changed_at);
  stretch.count = next;
}

void Neighbourhood::gather_stretch(const FrameData& frame, std::optional<TypeIndex> position, std::size_t index) {
  Stretch& stretch = stretches_[index];
  stretch.count = 0;
  stretch.everywhere.clear();
  const std::span<const Ref<Block>> blocks = frame.blocks();
  const std::size_t end = std::min((index + 1) * blocks_in_a_stretch, blocks.size());
  for (std::size_t at = index * blocks_in_a_stretch; at < end; ++at) {
    if (position && at + 3 < end) {
      prefetch_block(*blocks[at + 3]);
      for (const Ref<Strip>& strip : blocks[at + 2]->strips()) prefetch(strip.get());
      prefetch(blocks[at + 2]->roster.get());
      if (const Strip* coming = blocks[at + 1]->find(*position)) prefetch_values(*coming);
    }
    const Block& block = *blocks[at];
    const auto first_slot = static_cast<std::uint32_t>(at * block_rows);
    const Strip* positions = position ? block.find(*position) : nullptr;
    if (positions != nullptr) gather_block(stretch, first_slot, block, *positions);
    ((block.rows() - rows_of(positions)) | block.anywhere).each([&](std::uint32_t row) {
      stretch.everywhere.push_back(first_slot + row);
    });
  }
}

void Neighbourhood::gather(const FrameData& frame, std::optional<TypeIndex> position, std::span<const Sphere> spheres,
                           Crew& crew) {
  mark_cells(spheres);
  stretches_.resize((frame.block_count + blocks_in_a_stretch - 1) / blocks_in_a_stretch);
  crew.share(stretches_.size(), frame.block_count * time_to_gather_a_block,
             [&](std::size_t index, std::size_t /*hand*/) { gather_stretch(frame, position, index); });
}

void Neighbourhood::sift(std::span<const Sphere> spheres, std::vector<Wanted>& wanted) const {
  wanted.clear();
  for (const Stretch& stretch : stretches_) {
    auto other = stretch.everywhere.begin();
    constexpr std::size_t tile = 1024;
    for (std::size_t first = 0; first < stretch.count; first += tile) {
      const std::size_t count = std::min(stretch.count - first, tile);
      std::array<std::uint8_t, tile> flags{};
      for (const Sphere& sphere : spheres) {
        run_wide([sphere, count, inside = flags.data(), x = &stretch.axes[0][first], y = &stretch.axes[1][first],
                  z = &stretch.axes[2][first]] {
          for (std::size_t i = 0; i < count; ++i)
            inside[i] |=
                sphere.holds(static_cast<float>(x[i]), static_cast<float>(y[i]), static_cast<float>(z[i])) ? 1 : 0;
        });
      }
      each_flagged(flags.data(), count, [&](std::size_t i) {
        const std::size_t at = first + i;
        for (; other != stretch.everywhere.end() && *other < stretch.slots[at]; ++other) wanted.push_back({*other});
        Wanted& found = wanted.emplace_back();
        found.slot = stretch.slots[at];
        found.seen = {{{stretch.axes[0][at], stretch.axes[1][at], stretch.axes[2][at]}, true},
                      stretch.rest_changed_at[at]};
      });
    }
    for (; other != stretch.everywhere.end(); ++other) wanted.push_back({*other});
  }
}

}  // namespace tickhall::detail::codec
