#include "replication/event_channel.hpp"

#include <algorithm>

#include "codec/event_codec.hpp"

namespace tickhall::detail::codec {
namespace {

/// So many bits of each snapshot go to repeats that are not yet overdue. A lost sound is then one tick late, not a
/// round trip.
constexpr std::size_t early_repeat_bits = std::size_t{48} * 8;

}  // namespace

void EventChannel::push(Tick tick, const Ref<Record>& event) {
  if (waiting_.size() == max_waiting) {
    ++dropped_;
    return;
  }
  waiting_.push_back({tick, event, Instant::min()});
}

void EventChannel::write(Tick tick, BitWriter& scratch, Outgoing& out) {
  if (waiting_.empty()) return;
  const std::size_t share = std::min<std::size_t>(out.total_room() / 2, 32 * out.full_room());
  std::size_t used = 0;
  std::size_t repeated = 0;
  for (std::size_t i = 0; i < std::min<std::size_t>(waiting_.size(), event_window) && used <= share; ++i) {
    Waiting& waiting = waiting_[i];
    const bool early = out.now() < waiting.repeat_at;
    if (!waiting.event || (early && repeated >= early_repeat_bits)) continue;
    scratch.clear();
    scratch.put((first_serial_ + i) & low_bits(event_serial_bits), event_serial_bits);
    scratch.put_natural(static_cast<std::uint32_t>(tick - waiting.tick));
    write_event(scratch, *waiting.event);
    const std::size_t bits = item_bits + scratch.bits();
    if (early && (repeated += bits) > early_repeat_bits) continue;
    if (!out.fit(bits)) return;
    out.add(Item::event).append(scratch);
    in_flight_.push_back({out.sequence(), first_serial_ + i});
    if (!early) waiting.repeat_at = out.now() + out.patience();
    used += bits;
  }
}

void EventChannel::acknowledge(Sequence sequence) {
  in_flight_.each_in(sequence, [&](const Sent& sent) {
    if (sent.serial >= first_serial_) waiting_[sent.serial - first_serial_].event = {};
  });
  for (; !waiting_.empty() && !waiting_.front().event; ++first_serial_) waiting_.pop_front();
}

}  // namespace tickhall::detail::codec
