#include "replication/neighbourhood.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/wide.hpp"
#include "snapshot/bits.hpp"

namespace tickhall::detail::codec {
namespace {

Lane nearest_lane(float value) { return static_cast<Lane>(std::clamp(value, -2147483520.0F, 2147483520.0F)); }

/// Calls `visit(i)` for each flag that is 1. Eight bytes past `count` must be readable and 0.
template <class Visit>
void each_flagged(const std::uint8_t* flags, std::size_t count, Visit visit) {
  for (std::size_t first = 0; first < count; first += 8) {
    std::uint64_t eight = 0;
    std::memcpy(&eight, flags + first, sizeof eight);
    for (; eight != 0; eight &= eight - 1) visit(first + std::countr_zero(eight) / 8);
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

void Neighbourhood::gather_block(std::uint32_t first_slot, const Strip& positions, const Mask& anywhere) {
  const std::array<const Lane*, 3> lanes{positions.lane(0), positions.lane(1), positions.lane(2)};
  const std::uint32_t count = positions.count;
  std::array<std::uint8_t, block_rows + 8> near;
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
  std::fill_n(&near[count], 8, 0);

  std::array<std::uint8_t, block_rows> rows;
  if (count != block_rows) {
    std::uint8_t* next = rows.data();
    positions.rows.each([&](std::uint32_t row) { *next++ = static_cast<std::uint8_t>(row); });
  }
  each_flagged(near.data(), count, [&](std::size_t rank) {
    const std::uint32_t row = count == block_rows ? static_cast<std::uint32_t>(rank) : rows[rank];
    if (anywhere.test(row)) return;
    slots_.push_back(first_slot + row);
    for (std::size_t axis = 0; axis < 3; ++axis) axes_[axis].push_back(static_cast<float>(lanes[axis][rank]));
  });
}

void Neighbourhood::gather(const FrameData& frame, std::optional<TypeIndex> position, std::span<const Sphere> spheres) {
  mark_cells(spheres);
  slots_.clear();
  everywhere_.clear();
  for (std::vector<float>& axis : axes_) axis.clear();
  std::uint32_t first_slot = 0;
  for (const Ref<Block>& block : frame.blocks()) {
    if (const std::size_t next = first_slot / block_rows + 1; position && next + 2 < frame.block_count) {
      prefetch_block(*frame.blocks()[next + 2]);
      for (const Ref<Strip>& strip : frame.blocks()[next + 1]->strips()) prefetch(strip.get());
      if (const Strip* coming = frame.blocks()[next]->find(*position)) prefetch_values(*coming);
    }
    const Strip* positions = position ? block->find(*position) : nullptr;
    if (positions != nullptr) gather_block(first_slot, *positions, block->anywhere);
    ((block->rows() - rows_of(positions)) | block->anywhere).each([&](std::uint32_t row) {
      everywhere_.push_back(first_slot + row);
    });
    first_slot += block_rows;
  }
}

void Neighbourhood::sift(std::span<const Sphere> spheres, std::vector<std::uint32_t>& slots) {
  const std::size_t count = slots_.size();
  inside_.resize(count + 8);
  std::ranges::fill(inside_, 0);
  for (const Sphere& sphere : spheres) {
    run_wide([sphere, count, inside = inside_.data(), x = axes_[0].data(), y = axes_[1].data(), z = axes_[2].data()] {
      for (std::size_t i = 0; i < count; ++i) inside[i] |= sphere.holds(x[i], y[i], z[i]) ? 1 : 0;
    });
  }
  slots.clear();
  auto other = everywhere_.begin();
  each_flagged(inside_.data(), count, [&](std::size_t i) {
    for (; other != everywhere_.end() && *other < slots_[i]; ++other) slots.push_back(*other);
    slots.push_back(slots_[i]);
  });
  slots.insert(slots.end(), other, everywhere_.end());
}

}  // namespace tickhall::detail::codec
