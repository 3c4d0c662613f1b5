#include "capture/capture.hpp"

#include <algorithm>

#include <tickhall/ecs/world.hpp>
#include <tickhall/error.hpp>

#include "capture/block_capture.hpp"
#include "capture/standings.hpp"
#include "frame/frame_data.hpp"

namespace tickhall::detail {
namespace codec {
namespace {

constexpr std::uint32_t blocks_in_a_part = 64;
constexpr std::chrono::nanoseconds time_to_capture_an_entity{4};

class Capturer {
 public:
  Capturer(Storage& storage, Crew& crew);

  const SharedSchema& schema() const { return layout_.schema; }
  Frame capture(Tick tick);

 private:
  struct EventSource {
    TypeIndex type;
    EventCursor cursor;
  };

  void capture_blocks(Tick tick);
  void capture_events();
  Ref<Subjects> find_subjects();

  WorldLayout layout_;
  Crew& crew_;
  PerHand<BlockCapturer> capturers_;
  ChangeCursor cursor_;
  std::vector<EventSource> event_sources_;
  std::shared_ptr<Standings> standings_;
  Pool pool_;
  Frame last_;
  Tick claims_changed_at_;

  std::vector<Ref<Block>> blocks_;
  std::vector<CaptureTally> tallies_;  ///< By part.
  std::vector<Ref<Record>> events_;
  std::vector<Lane> event_lanes_;
  std::vector<Entity> veiled_;
  std::vector<Subjects::Entry> subjects_;
  RecordBuilder builder_;
};

Capturer::Capturer(Storage& storage, Crew& crew)
    : layout_(storage),
      crew_(crew),
      capturers_(crew),
      cursor_(storage.make_cursor()),
      standings_(std::make_shared<Standings>(storage)) {
  storage.observe_destruction(standings_);
  for (std::size_t index = 0; index < layout_.ids.size(); ++index) {
    const auto type = static_cast<TypeIndex>(index);
    if ((*schema())[type].role == Role::event)
      event_sources_.push_back({type, storage.events(layout_.ids[type]).subscribe()});
  }
}

void Capturer::capture_blocks(Tick tick) {
  const Stamp seen = *cursor_;
  const std::size_t written = layout_.refresh(seen);
  veiled_.clear();
  standings_->find_veiled(veiled_);
  layout_.set_veiled(veiled_);
  const std::span<const Ref<Block>> old = last_ ? last_.data().blocks() : std::span<const Ref<Block>>();
  blocks_.resize(layout_.blocks.size());
  tallies_.resize((blocks_.size() + blocks_in_a_part - 1) / blocks_in_a_part);
  crew_.share(tallies_.size(), written * time_to_capture_an_entity, [&](std::size_t part, std::size_t hand) {
    const auto first = static_cast<std::uint32_t>(part * blocks_in_a_part);
    const std::span blocks(&blocks_[first], std::min<std::size_t>(blocks_in_a_part, blocks_.size() - first));
    tallies_[part] = capturers_.at(hand, layout_).capture(blocks, first, old, tick, seen);
  });
  layout_.storage.advance(*cursor_);
}

void Capturer::capture_events() {
  for (const auto& [type, cursor] : event_sources_) {
    const Descriptor& descriptor = (*schema())[type];
    const EventQueue::Unread unread = layout_.storage.events(layout_.ids[type]).take(*cursor);
    if (unread.count == 0) continue;
    event_lanes_.resize(std::max<std::size_t>(event_lanes_.size(), descriptor.lanes));
    for (std::size_t i = 0; i < unread.count; ++i) {
      quantise(descriptor, unread.data + i * descriptor.size, 1, event_lanes_.data(), 1);
      builder_.add(type, descriptor.lanes, event_lanes_.data(), 1);
      events_.push_back(builder_.finish(pool_, 0));
    }
  }
}

Ref<Subjects> Capturer::find_subjects() {
  subjects_.clear();
  for (std::uint32_t event = 0; event < events_.size(); ++event) {
    each_named(*schema(), *events_[event], [&](std::uint32_t bit, Entity entity) {
      if (bit == 1) standings_->each_upwards(entity, [&](const Standing& one) { subjects_.push_back({event, one}); });
    });
  }
  if (subjects_.empty()) return {};
  Ref<Subjects> made = pool_.make<Subjects>(std::span(subjects_).size_bytes());
  made.edit().count = subjects_.size();
  std::uninitialized_copy(subjects_.begin(), subjects_.end(), reinterpret_cast<Subjects::Entry*>(&made.edit() + 1));
  return made;
}

Frame Capturer::capture(Tick tick) {
  invariant(!last_ || tick > last_.tick(), "frames are captured at rising ticks");
  capture_blocks(tick);
  capture_events();
  standings_->set_tick(tick);
  Ref<Subjects> subjects = find_subjects();
  Ref<FrameData> data = make_frame(pool_, schema(), tick, blocks_, events_);
  data.edit().subjects = std::move(subjects);
  for (const CaptureTally& tally : tallies_) {
    data.edit().changing_rows += tally.changing_rows;
    if (tally.claims_changed) claims_changed_at_ = tick;
    if (!tally.unmarked) continue;
    layout_.storage.warn((*schema())[*tally.unmarked].name +
                         " was written through a pointer or reference kept from each() or edit(), so clients and "
                         "Changed<> miss it: keep the Entity, and call edit() for each write");
  }
  data.edit().claims_changed_at = claims_changed_at_;
  return last_ = Frame(std::move(data));
}

}  // namespace
}  // namespace codec

class FrameCapture::State : public codec::Capturer {
  using Capturer::Capturer;
};

FrameCapture::FrameCapture(World& world, Crew& crew) : state_(std::make_unique<State>(storage_of(world), crew)) {}
FrameCapture::~FrameCapture() = default;

const SharedSchema& FrameCapture::schema() const { return state_->schema(); }
Frame FrameCapture::capture(Tick tick) { return state_->capture(tick); }

}  // namespace tickhall::detail
