// Codes a block, or a range of its rows, against the same block at up to three earlier ticks.
#pragma once

#include <vector>

#include "codec/strip_codec.hpp"

namespace tickhall::detail::codec {

struct BlockBaselines {
  const Block* newer = nullptr;
  const Block* older = nullptr;  ///< Only beside `newer`.
  Ratio ratio = 0;
  const Block* oldest = nullptr;  ///< Only beside `older`.
  Ratio long_ratio = 0;           ///< For `newer` with `oldest`.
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
