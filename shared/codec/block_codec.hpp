// Codes a block, or a range of its rows, against the same block at up to three earlier ticks.
#pragma once

#include <vector>

#include "codec/strip_codec.hpp"

namespace tickhall::detail::codec {

/// The ticks back to the newer baseline, from there to the older, and from there to the oldest. 0 for none.
struct BaselineAges {
  std::uint32_t age = 0;
  std::uint32_t spacing = 0;
  std::uint32_t reach = 0;

  /// How many of the baselines count. The others are too old, or too close together.
  std::size_t usable() const {
    if (!can_extrapolate(age, spacing)) return age != 0 ? 1 : 0;
    return reach != 0 && can_extrapolate(age, spacing + reach) ? 3 : 2;
  }

  friend bool operator==(const BaselineAges&, const BaselineAges&) = default;
};

/// Newest first.
using NamedBaselines = std::array<const Block*, 3>;

struct BlockBaselines {
  /// Those of `named` that are usable.
  static BlockBaselines of(const BaselineAges& ages, const NamedBaselines& named);

  const Block* newer = nullptr;
  const Block* older = nullptr;  ///< Only beside `newer`.
  Ratio ratio = 0;
  const Block* oldest = nullptr;  ///< Only beside `older`.
  Ratio long_ratio = 0;           ///< For `newer` with `oldest`.
  bool fresh = false;
};

/// Recordings hold everything; shared blocks hold only what every client may see.
enum class Disclosure : std::uint8_t { everything, public_only };

void write_block(BitWriter& out, const FrameSchema& schema, const Block& block, const Mask& range,
                 const BlockBaselines& baselines, Disclosure disclosure);

struct DecodedBlock {
  Ref<Block> block;  ///< It has no rows outside the range. Null if the reader failed.
  Mask hidden;       ///< Entities of the newer baseline that are missing, but not destroyed.
};

class BlockReader {
 public:
  DecodedBlock read(const Decoding& decoding, const Mask& range, const BlockBaselines& baselines);

 private:
  std::vector<Ref<Strip>> strips_;
};

}  // namespace tickhall::detail::codec
