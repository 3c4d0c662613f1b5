// The heart of the codec: one component of up to 256 entities, each with up to three baselines.
#pragma once

#include <array>
#include <cstddef>

#include "codec/bits.hpp"
#include "codec/extrapolation.hpp"
#include "codec/poses/pose_codec.hpp"
#include "frame/block.hpp"

namespace tickhall::detail::codec {

/// What both sides know about the entities that are being coded.
struct Rows {
  Mask present;
  Mask with_newer;       ///< Those that have a baseline.
  Mask with_older;       ///< Those of them that have a second.
  Mask with_oldest;      ///< Those of them that have a third. Only with `one_ratio`.
  Ratio long_ratio = 0;  ///< For the first baseline with the third.
  bool fresh = false;    ///< The first baseline is at most `fresh_age` ticks old.
  bool one_ratio = true;
  /// Poses that have two baselines go to the pose coder. Only without `one_ratio`.
  bool poses_from_two = false;
  /// For the writer: things turn here, so they are likely to be bodies that collide.
  bool turning = false;
  std::array<Ratio, block_rows> ratios;  ///< By row; only the first if `one_ratio`.
};

/// One component in the baselines. Any may be null, and may have rows that Rows rules out.
struct StripBaselines {
  const Strip* newer = nullptr;
  const Strip* older = nullptr;
  const Strip* oldest = nullptr;
};

/// Where a decoder gets its memory.
struct Decoding {
  BitReader& in;
  const FrameSchema& schema;
  Pool& pool;
  std::size_t memory_limit;

  /// Fails the reader if `bytes` more would pass the limit. Returns whether the reader is still sound.
  bool afford(std::size_t bytes) const {
    if (pool.reserved() + bytes > memory_limit) in.fail("the world is larger than the memory limit");
    return !in.failed();
  }
};

/// Writes the components that differ from their baselines, each after its type. Call `write` in order of type.
class StripWriter {
 public:
  StripWriter(BitWriter& out, const FrameSchema& schema, const Rows& rows) : out_(out), schema_(schema), rows_(rows) {}

  /// `strip` is null if no entity has the component any more.
  void write(TypeIndex type, const Strip* strip, StripBaselines baselines);
  void finish() { out_.put_natural(0); }

 private:
  BitWriter& out_;
  const FrameSchema& schema_;
  const Rows& rows_;
  std::uint32_t next_type_ = 0;
  Mask active_;  ///< Rows that changed in an earlier component.
  PoseCoder poses_;
};

class StripReader {
 public:
  StripReader(const Decoding& decoding, const Rows& rows) : decoding_(decoding), rows_(rows) {}

  /// The type of the next component that was written. Empty at the end, and after a failure.
  std::optional<TypeIndex> next();

  /// All rows that now have that component, changed or not. Null if there are none.
  Ref<Strip> read(TypeIndex type, StripBaselines baselines);

 private:
  const Decoding& decoding_;
  const Rows& rows_;
  std::uint32_t next_type_ = 0;
  Mask active_;
  PoseCoder poses_;
};

}  // namespace tickhall::detail::codec
