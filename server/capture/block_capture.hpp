// Turns 256 slots of a world into a block, quantising only what changed.
#pragma once

#include <optional>
#include <vector>

#include "capture/world_layout.hpp"

namespace tickhall::detail::codec {

/// What the capture of some blocks found.
struct CaptureTally {
  std::uint32_t changing_rows = 0;    ///< Entities in the blocks that changed.
  bool claims_changed = false;        ///< An entity or a component came or went, or an owner or team changed.
  std::optional<TypeIndex> unmarked;  ///< A component that the audit found changed, though nothing had marked it.
};

/// Several may work on one layout at once, each on its own blocks.
class BlockCapturer {
 public:
  explicit BlockCapturer(WorldLayout& layout);

  /// Fills `blocks`, which start at number `first`. `old` is the whole of the last frame, which had seen up to `seen`.
  CaptureTally capture(std::span<Ref<Block>> blocks, std::uint32_t first, std::span<const Ref<Block>> old, Tick tick,
                       Stamp seen);

 private:
  /// One type, in the block being captured.
  struct Source {
    Mask rows;
    bool present = false;
    bool written = false;
  };

  Ref<Strip> lay_out_block(std::uint32_t index, const Block* old);
  Ref<Strip> audit_strip(const BlockLayout& layout, const Ref<Strip>& old);
  bool mark_written(std::uint32_t index, Stamp seen);
  Ref<Block> capture_block(std::uint32_t index, const Ref<Block>& old, Stamp seen);
  Ref<Strip> capture_strip(const BlockLayout& layout, TypeIndex type, const Mask& rows, const Ref<Strip>& old);
  const std::byte* values_of(const BlockLayout& layout, TypeIndex type, std::uint32_t count);
  void mark_audiences(Block& block, const Mask& veiled) const;
  void describe(Block& block, const Block* old, const Mask& veiled);

  WorldLayout& world_;
  const FrameSchema& schema_;
  std::optional<TypeIndex> visibility_;
  std::optional<TypeIndex> rotation_;
  std::optional<TypeIndex> attached_;
  Pool pool_;
  Tick tick_;
  CaptureTally tally_;

  std::vector<Source> sources_;  ///< By TypeIndex.
  std::vector<TypeIndex> present_;
  std::vector<Ref<Strip>> strips_;
  std::vector<std::max_align_t> gathered_;
};

}  // namespace tickhall::detail::codec
