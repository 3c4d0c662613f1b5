// The inside of a Frame.
#pragma once

#include <span>

#include "frame/block.hpp"
#include "frame/record.hpp"
#include "frame/standing.hpp"

namespace tickhall::detail::codec {

/// Its blocks follow it in memory, none of them null, and then its events.
struct FrameData : Pooled {
  FrameData() = default;
  FrameData(const FrameData&) = delete;
  FrameData& operator=(const FrameData&) = delete;
  ~FrameData();

  SharedSchema schema;
  Tick tick;
  std::uint32_t block_count = 0;
  std::uint32_t event_count = 0;

  // The rest is set only in captured frames.
  std::uint32_t changing_rows = 0;  ///< Entities in the blocks that changed in this tick.
  Tick claims_changed_at;           ///< When an entity or a component last came or went, or an owner or team changed.
  Ref<Subjects> subjects;           ///< Null if there are none.

  std::span<const Ref<Block>> blocks() const { return {reinterpret_cast<const Ref<Block>*>(this + 1), block_count}; }
  std::span<const Ref<Record>> events() const {
    return {reinterpret_cast<const Ref<Record>*>(blocks().data() + block_count), event_count};
  }

  /// Null unless the slot is in use.
  const Block* block_holding(std::uint32_t slot) const {
    const Block* block = slot / block_rows < block_count ? blocks()[slot / block_rows].get() : nullptr;
    return block != nullptr && block->has(slot % block_rows) ? block : nullptr;
  }
  bool holds(Entity entity) const {
    const Block* block = block_holding(entity.index());
    return entity && block != nullptr &&
           entity_at(entity.index(), block->generation(entity.index() % block_rows)) == entity;
  }
};

/// Takes the blocks and the events, and leaves both lists empty.
Ref<FrameData> make_frame(Pool& pool, SharedSchema schema, Tick tick, std::vector<Ref<Block>>& blocks,
                          std::vector<Ref<Record>>& events);

}  // namespace tickhall::detail::codec
