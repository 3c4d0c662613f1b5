#include "frame/frame.hpp"

#include "frame/frame_data.hpp"

namespace tickhall::detail {

codec::FrameData::~FrameData() {
  std::destroy(events().begin(), events().end());
  // Dropping a reference waits for its count to load, and a large world's have long left the cache.
  const std::span<const Ref<Block>> all = blocks();
  constexpr std::size_t step = 4;
  for (std::size_t index = 0; index < all.size(); ++index) {
    if (index + 2 * step < all.size()) {
      prefetch_block(*all[index + 2 * step]);
      prefetch_line(all[index + step]->roster.get());
      for (const Ref<Strip>& strip : all[index + step]->strips()) prefetch_line(strip.get());
    }
    std::destroy_at(&all[index]);
  }
}

codec::Ref<codec::FrameData> codec::make_frame(Pool& pool, SharedSchema schema, Tick tick,
                                               std::vector<Ref<Block>>& blocks, std::vector<Ref<Record>>& events) {
  Ref<FrameData> made = pool.make<FrameData>(std::span(blocks).size_bytes() + std::span(events).size_bytes());
  FrameData& frame = made.edit();
  frame.schema = std::move(schema);
  frame.tick = tick;
  frame.block_count = static_cast<std::uint32_t>(blocks.size());
  frame.event_count = static_cast<std::uint32_t>(events.size());
  Ref<Block>* end = std::uninitialized_move(blocks.begin(), blocks.end(), reinterpret_cast<Ref<Block>*>(&frame + 1));
  std::uninitialized_move(events.begin(), events.end(), reinterpret_cast<Ref<Record>*>(end));
  blocks.clear();
  events.clear();
  return made;
}

Frame::Frame() = default;
Frame::Frame(codec::Ref<codec::FrameData> data) : data_(std::move(data)) {}
Frame::Frame(const Frame& other) = default;
Frame::Frame(Frame&& other) noexcept = default;
Frame& Frame::operator=(const Frame& other) = default;
Frame& Frame::operator=(Frame&& other) noexcept = default;
Frame::~Frame() = default;

Tick Frame::tick() const { return data_->tick; }
const FrameSchema& Frame::schema() const { return *data_->schema; }

std::size_t Frame::entity_count() const {
  std::size_t count = 0;
  for (const codec::Ref<codec::Block>& block : data_->blocks()) count += block->roster ? block->roster->count : 0;
  return count - (data_->block_holding(0) != nullptr ? 1 : 0);
}

std::optional<EntityView> Frame::find(Entity entity) const {
  if (!data_->holds(entity)) return std::nullopt;
  return EntityView(schema(), *data_->block_holding(entity.index()), entity.index(), tick());
}

void Frame::each(const std::function<void(const EntityView&)>& visit) const {
  std::uint32_t first = 0;
  for (const codec::Ref<codec::Block>& block : data_->blocks()) {
    block->rows().each([&](std::uint32_t row) {
      if (first + row != 0) visit(EntityView(schema(), *block, first + row, tick()));
    });
    first += codec::block_rows;
  }
}

std::optional<EntityView> Frame::singletons() const {
  const codec::Block* block = data_->block_holding(0);
  if (block == nullptr) return std::nullopt;
  return EntityView(schema(), *block, 0, tick());
}

std::size_t Frame::event_count() const { return data_->event_count; }

EventView Frame::event(std::size_t index) const {
  const codec::Record& event = *data_->events()[index];
  const TypeIndex type = event.parts().front().type;
  return {tick(), {type, &schema()[type], event.lanes()}};
}

}  // namespace tickhall::detail
