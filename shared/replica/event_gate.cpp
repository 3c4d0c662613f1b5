#include "replica/event_gate.hpp"

#include "codec/datagram.hpp"

namespace tickhall::detail::codec {

bool EventGate::offer(std::uint64_t serial, TimedEvent event, std::uint32_t awaited) {
  const std::uint64_t ahead = (serial - next_) & low_bits(event_serial_bits);
  if (ahead >= event_window) return false;
  if (ahead == 0 && awaited == 0 && held_.empty()) {
    ++next_;
    store_.deliver(std::move(event));
    return true;
  }
  held_.try_emplace(next_ + ahead, Held{std::move(event), awaited}).first->second.awaited &= awaited;
  deliver_ready();
  return true;
}

void EventGate::release() {
  for (auto& entry : held_) {
    Held& held = entry.second;
    if (held.awaited == 0) continue;
    each_named(*store_.schema(), *held.event.value, [&](std::uint32_t bit, Entity entity) {
      const std::optional<EntityView> view = store_.scene().view(entity.index());
      if (view && view->entity() == entity) held.awaited &= ~bit;
    });
  }
  deliver_ready();
}

void EventGate::deliver_ready() {
  for (; !held_.empty() && held_.begin()->first == next_ && held_.begin()->second.awaited == 0; ++next_) {
    store_.deliver(std::move(held_.extract(held_.begin()).mapped().event));
  }
}

}  // namespace tickhall::detail::codec
