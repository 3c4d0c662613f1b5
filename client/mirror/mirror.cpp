#include "mirror/mirror.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include <tickhall/ecs/world.hpp>

#include "mirror/timeline.hpp"
#include "replica/replica.hpp"
#include "replica/store.hpp"

namespace tickhall::detail {

class Mirror::State {
 public:
  State(codec::Store& store, Storage& storage, double max_extrapolation)
      : store_(store),
        scene_(*store.schema(), store.pool()),
        writer_(*store.schema(), storage),
        playback_{scene_, store.pool(), writer_, max_extrapolation} {
    scene_.on_departure = [this](Entity entity, bool destroyed) { writer_.emit_departure(entity, destroyed); };
    store_.follow([this](codec::Changes& changes) { take(changes); });
  }
  ~State() { store_.follow(nullptr); }
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  void show(double tick) {
    // The first thing to arrive is shown at once, even if its tick has not come.
    if (!started_ && !waiting_ticks_.empty()) tick = std::max<double>(tick, waiting_ticks_.front().value);
    const double before = now_;
    advance(tick);
    for (std::uint32_t block = 0; block < regions_.size(); ++block) {
      regions_[block].shared.blend(playback_, block, now_);
      for (codec::EntityTimeline& entity : regions_[block].listed) entity.blend(playback_, now_, now_ - before);
    }
  }

  std::optional<Blend> blend_of(std::uint32_t slot) const {
    if (slot / codec::block_rows >= regions_.size()) return std::nullopt;
    const Timelines& region = regions_[slot / codec::block_rows];
    const auto listed = std::ranges::lower_bound(region.listed, slot, {}, &codec::EntityTimeline::slot);
    return listed != region.listed.end() && listed->slot() == slot && listed->last_blend()
               ? listed->last_blend()
               : region.shared.last_blend(slot);
  }

 private:
  // If `show` is not called, or a server floods the client, updates are applied early rather than piled up.
  static constexpr std::size_t max_waiting_ticks = 64;
  static constexpr std::size_t max_waiting_updates = std::size_t{1} << 21;

  struct Timelines {
    codec::BlockTimeline shared;
    std::vector<codec::EntityTimeline> listed;  ///< In order of slot.
  };

  Timelines& timelines(std::uint32_t block) {
    if (block >= regions_.size()) regions_.resize(block + 1);
    return regions_[block];
  }

  void take(codec::Changes& changes) {
    if (changes.cleared) return reset();
    waiting_updates_ += changes.blocks.size() + changes.list.size() + changes.events.size();
    for (codec::BlockUpdate& update : changes.blocks) timelines(update.block).shared.add(std::move(update));
    for (codec::ListUpdate& update : changes.list) {
      std::vector<codec::EntityTimeline>& listed = timelines(update.slot / codec::block_rows).listed;
      auto entity = std::ranges::lower_bound(listed, update.slot, {}, &codec::EntityTimeline::slot);
      if (entity == listed.end() || entity->slot() != update.slot) entity = listed.emplace(entity, update.slot);
      entity->add(std::move(update), now_, playback_.max_extrapolation);
    }
    for (codec::TimedEvent& event : changes.events) events_.push_back(std::move(event));
    if (changes.blocks_dropped) drop_blocks_at_ = changes.tick;

    if (waiting_ticks_.empty() || changes.tick > waiting_ticks_.back()) waiting_ticks_.push_back(changes.tick);
    if (waiting_updates_ > max_waiting_updates) {
      advance(waiting_ticks_.back().value);
    } else if (waiting_ticks_.size() > max_waiting_ticks) {
      const Tick past_first_quarter = waiting_ticks_[max_waiting_ticks / 4];
      advance(past_first_quarter.value);
    }
  }

  void reset() {
    scene_.clear();
    regions_.clear();
    events_.clear();
    waiting_ticks_.clear();
    waiting_updates_ = 0;
    drop_blocks_at_.reset();
    started_ = false;
    now_ = 0;
  }

  void advance(double tick) {
    if (!started_) {
      writer_.remove_all();
      if (waiting_ticks_.empty()) return;
      started_ = true;
    }
    now_ = std::max(now_, std::min(tick, static_cast<double>(UINT32_MAX)));
    if (drop_blocks_at_ && drop_blocks_at_->value <= now_) {
      advance_timelines(drop_blocks_at_->value);
      drop_blocks();
    }
    advance_timelines(now_);
    for (; !events_.empty() && events_.front().tick.value <= now_; events_.pop_front()) {
      if (is_early(*events_.front().value)) break;
      writer_.emit(*events_.front().value);
    }
    waiting_updates_ += events_.size();
    for (; !waiting_ticks_.empty() && waiting_ticks_.front().value <= now_; waiting_ticks_.pop_front()) {
      scene_.forget_endings(waiting_ticks_.front());
    }
  }

  /// An entity that was held up on its way is shown later than its event's tick, so the event waits.
  bool is_early(const codec::Record& event) const {
    bool early = false;
    each_named(*store_.schema(), event, [&](std::uint32_t /*bit*/, Entity entity) {
      const std::optional<EntityView> shown = scene_.view(entity.index());
      if ((shown && shown->entity() == entity) || entity.index() / codec::block_rows >= regions_.size()) return;
      const Timelines& region = regions_[entity.index() / codec::block_rows];
      const auto listed = std::ranges::lower_bound(region.listed, entity.index(), {}, &codec::EntityTimeline::slot);
      // What a removal that is still to be played will uncover counts too.
      const std::optional<EntityView> newest = store_.scene().view(entity.index());
      early = early ||
              (newest && newest->entity() == entity && !waiting_ticks_.empty() && waiting_ticks_.back().value > now_) ||
              region.shared.will_bring(entity) || (listed != region.listed.end() && listed->will_bring(entity));
    });
    return early;
  }

  void advance_timelines(double tick) {
    waiting_updates_ = 0;
    for (Timelines& region : regions_) {
      for (codec::EntityTimeline& entity : region.listed) {
        entity.advance(playback_, tick);
        waiting_updates_ += entity.size();
      }
      std::erase_if(region.listed, [](const codec::EntityTimeline& entity) { return entity.finished(); });
      region.shared.advance(playback_, tick);
      waiting_updates_ += region.shared.size();
    }
  }

  void drop_blocks() {
    drop_blocks_at_.reset();
    std::vector<codec::Mask> before;
    for (std::uint32_t block = 0; block < scene_.regions().size(); ++block) before.push_back(scene_.occupied(block));
    scene_.drop_blocks();
    for (std::uint32_t block = 0; block < before.size(); ++block) {
      regions_[block].shared.forget_past();
      (before[block] - scene_.occupied(block)).each([&](std::uint32_t row) {
        writer_.set(block * codec::block_rows + row, std::nullopt);
      });
    }
  }

  codec::Store& store_;
  codec::Scene scene_;
  codec::WorldWriter writer_;
  codec::Playback playback_;
  std::vector<Timelines> regions_;
  std::deque<codec::TimedEvent> events_;
  std::deque<Tick> waiting_ticks_;
  std::size_t waiting_updates_ = 0;
  std::optional<Tick> drop_blocks_at_;
  double now_ = 0;
  bool started_ = false;
};

Mirror::Mirror(Replica& replica, World& world, double max_extrapolation)
    : state_(std::make_unique<State>(replica.store(), storage_of(world), max_extrapolation)) {}
Mirror::~Mirror() = default;

void Mirror::show(double tick) { state_->show(tick); }
std::optional<Blend> Mirror::blend_of(Entity entity) const { return state_->blend_of(entity.index()); }

}  // namespace tickhall::detail
