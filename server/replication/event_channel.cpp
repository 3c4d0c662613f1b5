#include "replication/event_channel.hpp"

#include <algorithm>
#include <optional>

#include "codec/event_codec.hpp"

namespace tickhall::detail::codec {
namespace {

/// So many bits of each snapshot go to repeats that are not yet overdue. A lost sound is then one tick late, not a
/// round trip.
constexpr std::size_t early_repeat_bits = std::size_t{48} * 8;
/// With more than these under way, each is repeated so only once, or the oldest would take all the room.
constexpr std::size_t few_events = 4;

}  // namespace

void EventChannel::push(const FrameSchema& schema, Tick tick, const Ref<Record>& event, const ProgressOf& progress) {
  if (waiting_.size() == max_waiting) {
    ++dropped_;
    return;
  }
  std::uint32_t awaited = 0;
  each_named(schema, *event,
             [&](std::uint32_t bit, Entity entity) { awaited |= progress(entity) != Progress::arrived ? bit : 0; });
  waiting_.push_back({tick, event, Instant::min(), awaited});
}

void EventChannel::review(const FrameSchema& schema, const ProgressOf& progress, std::vector<std::uint32_t>& awaited) {
  awaited.clear();
  for (std::size_t i = 0; i < std::min<std::size_t>(waiting_.size(), event_window); ++i) {
    Waiting& waiting = waiting_[i];
    if (waiting.awaited == 0) continue;
    each_named(schema, *waiting.event, [&](std::uint32_t bit, Entity entity) {
      if ((waiting.awaited & bit) == 0) return;
      const Progress now = progress(entity);
      if (now == Progress::on_its_way) return awaited.push_back(entity.index());
      waiting.awaited &= ~bit;
      waiting.cuts = waiting.cuts || now == Progress::not_coming;
    });
    if (waiting.awaited == 0) waiting.repeat_at = Instant::min();
  }
}

void EventChannel::write(Tick tick, BitWriter& scratch, Outgoing& out) {
  if (waiting_.empty()) return;
  const std::size_t share = std::min<std::size_t>(out.total_room() / 2, 32 * out.full_room());
  std::size_t used = 0;
  std::size_t repeated = 0;
  std::optional<Sent> previous;
  for (std::size_t i = 0; i < std::min<std::size_t>(waiting_.size(), event_window) && used <= share; ++i) {
    Waiting& waiting = waiting_[i];
    const bool early = out.now() < waiting.repeat_at;
    if (!waiting.event || (early && repeated >= early_repeat_bits)) continue;
    if (waiting.heard && (early || waiting.awaited != 0)) continue;
    if (early && waiting.repeated && waiting_.size() > few_events) continue;
    scratch.clear();
    scratch.put_natural(static_cast<std::uint32_t>(tick - waiting.tick));
    scratch.put_natural(waiting.awaited << 1 | (waiting.cuts ? 1 : 0));
    write_event(scratch, *waiting.event);
    const std::size_t bits = item_bits + event_serial_bits + scratch.bits();
    repeated += early ? bits : 0;
    if (early && repeated > early_repeat_bits) continue;
    if (!out.fit(bits)) return;
    const Sent sent{out.sequence(), first_serial_ + i, waiting.awaited == 0};
    const bool follows = previous && previous->sequence == sent.sequence && previous->serial + 1 == sent.serial;
    BitWriter& item = out.add(follows ? Item::next_event : Item::event);
    if (!follows) item.put(sent.serial & low_bits(event_serial_bits), event_serial_bits);
    item.append(scratch);
    in_flight_.push_back(*(previous = sent));
    waiting.repeated = early;
    if (!early) waiting.repeat_at = out.now() + out.patience();
    used += bits;
  }
}

void EventChannel::acknowledge(Sequence sequence) {
  in_flight_.each_in(sequence, [&](const Sent& sent) {
    if (sent.serial < first_serial_) return;
    Waiting& waiting = waiting_[sent.serial - first_serial_];
    waiting.heard = true;
    if (sent.last) waiting.event = {};
  });
  for (; !waiting_.empty() && !waiting_.front().event; ++first_serial_) waiting_.pop_front();
}

}  // namespace tickhall::detail::codec
