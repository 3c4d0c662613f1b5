// The handle by which entities are known.
#pragma once

#include <compare>
#include <cstdint>

namespace tickhall {

/// A slot index and that slot's generation. A handle to a destroyed entity never becomes valid again. The id is
/// below 2^53, so it survives JSON, and is the same in clients, recordings and saves. `Entity{}` is no entity.
struct Entity {
  static constexpr int index_bits = 24;
  static constexpr std::uint32_t max_index = (1U << index_bits) - 1;
  static constexpr std::uint32_t max_generation = (1U << 29) - 1;

  std::uint64_t id = 0;

  static constexpr Entity from(std::uint32_t index, std::uint32_t generation) {
    return {std::uint64_t{generation} << index_bits | index};
  }
  constexpr std::uint32_t index() const { return static_cast<std::uint32_t>(id & max_index); }
  constexpr std::uint32_t generation() const { return static_cast<std::uint32_t>(id >> index_bits); }

  constexpr explicit operator bool() const { return id != 0; }
  friend constexpr auto operator<=>(Entity, Entity) = default;
};

}  // namespace tickhall
