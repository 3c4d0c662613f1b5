#include "mirror/timeline.hpp"

#include <algorithm>

namespace tickhall::detail::codec {
namespace {

constexpr double max_lag_ticks = 600;

double share_between(Tick from, Tick to, double now) { return (now - from.value) / static_cast<double>(to - from); }

}  // namespace

void BlockTimeline::add(BlockUpdate update) {
  pending_.insert(std::ranges::upper_bound(pending_, update.tick, {}, &BlockUpdate::tick), std::move(update));
}

void BlockTimeline::advance(const Playback& playback, double now) {
  auto next = pending_.begin();
  for (; next != pending_.end() && next->tick.value <= now; ++next) play(playback, *next);
  pending_.erase(pending_.begin(), next);
}

void BlockTimeline::play(const Playback& playback, const BlockUpdate& update) {
  Ref<Block> old;
  Mask uncovered;
  if (update.block < playback.scene.regions().size()) {
    const Region& region = playback.scene.regions()[update.block];
    const Mask rows = update.rows - region.ticks.since(update.tick);
    if (rows.none()) return;
    old = region.block;
    uncovered = region.ended_rows() & rows;
    if (old) previous_ = merge_blocks(playback.pool, previous_, old, rows);
    for (const RowTicks::Span& span : region.ticks.spans()) previous_ticks_.set(span.rows & rows, span.tick);
  }
  const Mask rows = playback.scene.apply(update);
  if (old != update.values) stale_ |= rows;
  const Mask listed = playback.scene.regions()[update.block].overridden_rows();
  ((playback.writer.needs_setting(old.get(), *update.values, rows) | uncovered) - listed).each([&](std::uint32_t row) {
    const std::uint32_t slot = update.block * block_rows + row;
    playback.writer.set(slot, playback.scene.view(slot));
  });
}

void BlockTimeline::blend(const Playback& playback, std::uint32_t block, double now) {
  blends_.clear();
  if (block >= playback.scene.regions().size()) return;
  const Region& region = playback.scene.regions()[block];
  if (!region.block) return;
  const Mask shown = region.block->rows() - region.overridden_rows();
  Mask moved;
  for (const RowTicks::Span& span : region.ticks.spans()) {
    Mask left = span.rows & shown;
    const auto blend_with = [&](const Block& other, const Mask& rows, Tick to, double moment) {
      if ((left & rows).any()) blends_.emplace_back(left & rows, Blend{span.tick, to, moment});
      const double share = to == span.tick ? 0 : share_between(span.tick, to, moment);
      moved |= playback.writer.blend(block, *region.block, other, left & rows, stale_, share);
      left -= rows;
    };
    for (auto next = pending_.begin(); next != pending_.end() && left.any(); ++next) {
      if (next->tick > span.tick) blend_with(*next->values, next->rows, next->tick, now);
    }
    const double reach = std::min(now, span.tick.value + playback.max_extrapolation);
    for (const RowTicks::Span& before : previous_ticks_.spans()) {
      if (before.tick < span.tick) blend_with(*previous_, before.rows, before.tick, reach);
    }
    blend_with(*region.block, Mask::all(), span.tick, span.tick.value);
  }
  stale_ = moved;
}

std::optional<Blend> BlockTimeline::last_blend(std::uint32_t slot) const {
  const auto found =
      std::ranges::find_if(blends_, [&](const auto& rows) { return rows.first.test(slot % block_rows); });
  return found != blends_.end() ? std::optional(found->second) : std::nullopt;
}

bool BlockTimeline::will_bring(Entity entity) const {
  const std::uint32_t row = entity.index() % block_rows;
  return std::ranges::any_of(pending_, [&](const BlockUpdate& update) {
    return update.rows.test(row) && update.values->has(row) &&
           entity_at(entity.index(), update.values->generation(row)) == entity;
  });
}

void BlockTimeline::forget_past() {
  previous_ = {};
  previous_ticks_.clear();
}

void EntityTimeline::add(ListUpdate update, double now, double max_extrapolation) {
  const auto at = std::ranges::upper_bound(samples_, update.tick, {}, &ListUpdate::tick);
  if (std::cmp_less(at - samples_.begin(), played_) || (at != samples_.begin() && at[-1].tick == update.tick)) return;
  if (at == samples_.end() && !samples_.empty()) {
    // One long wait is an outage or the end of a rest. Two in a row are this entity's rate.
    const double wait = std::clamp(now - samples_.back().tick.value, 0.0, max_lag_ticks);
    const double usual = last_wait_ < 0 ? wait : std::min(wait, last_wait_);
    lag_ = usual > max_extrapolation ? wait + 1 : 0;
    last_wait_ = wait;
  }
  samples_.insert(at, std::move(update));
}

void EntityTimeline::advance(const Playback& playback, double now) {
  while (played_ < samples_.size() && samples_[played_].tick.value <= now) play(playback);
  // Even if nothing is being shown, only a few samples are kept.
  constexpr std::uint32_t most_played = 16;
  if (played_ <= most_played) return;
  samples_.erase(samples_.begin(), samples_.begin() + (played_ - most_played));
  played_ = most_played;
}

bool EntityTimeline::will_bring(Entity entity) const {
  return std::any_of(samples_.begin() + played_, samples_.end(), [&](const ListUpdate& sample) {
    return sample.value && entity_at(slot_, sample.value->generation) == entity;
  });
}

void EntityTimeline::play(const Playback& playback) {
  const ListUpdate& sample = samples_[played_];
  const Record* const before = played_ != 0 ? samples_[played_ - 1].value.get() : nullptr;
  const bool applied = playback.scene.apply(sample);
  const bool unbroken = before != nullptr && sample.value && playback.writer.continuous(*before, *sample.value);
  if (applied && (!unbroken || playback.writer.needs_setting(*before, *sample.value))) {
    playback.writer.set(slot_, playback.scene.view(slot_));
  }
  if (unbroken) {
    ++played_;
    return;
  }
  const std::uint32_t kept = applied && sample.value ? 1 : 0;
  playhead_ = sample.tick.value;
  samples_.erase(samples_.begin(), samples_.begin() + played_ + 1 - kept);
  played_ = kept;
}

void EntityTimeline::blend(const Playback& playback, double now, double elapsed) {
  blend_.reset();
  if (played_ == 0) return;
  // A lagging playhead waits, or hurries at twice the speed, until it is the right distance behind.
  const double target = now - lag_;
  playhead_ = lag_ == 0 ? now : std::clamp(target, playhead_, playhead_ + 2 * elapsed);
  playhead_ = std::max({playhead_, target - lag_, static_cast<double>(samples_.front().tick.value)});

  std::uint32_t index = 0;
  while (index + 1 < played_ && samples_[index + 1].tick.value <= playhead_) ++index;
  const ListUpdate& from = samples_[index];
  const ListUpdate* other = &from;
  if (index + 1 < samples_.size()) {
    const ListUpdate& next = samples_[index + 1];
    if (next.value && playback.writer.continuous(*from.value, *next.value)) other = &next;
  } else {
    const bool slow = lag_ != 0 || last_wait_ > playback.max_extrapolation;
    playhead_ = std::min(playhead_, from.tick.value + (slow ? 0 : playback.max_extrapolation));
    if (index != 0) other = &samples_[index - 1];
  }
  const double share = other == &from ? 0 : share_between(from.tick, other->tick, playhead_);
  playback.writer.blend(slot_, *from.value, *other->value, share);
  blend_ = {from.tick, other->tick, other == &from ? from.tick.value : playhead_};

  if (index < 2) return;
  samples_.erase(samples_.begin(), samples_.begin() + (index - 1));
  played_ -= index - 1;
}

}  // namespace tickhall::detail::codec
