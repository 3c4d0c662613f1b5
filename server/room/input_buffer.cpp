#include "room/input_buffer.hpp"

#include <algorithm>

namespace tickhall::detail {

void InputBuffer::push(const PadChange& change) {
  if (count_ == capacity) apply_oldest();
  // A client's clock can step back, and then the earlier changes must not hold this one up.
  for (std::size_t index = 0; index < count_; ++index) at(index).tick = std::min(at(index).tick, change.tick);
  at(count_++) = change;
}

PadState InputBuffer::take(Tick tick) {
  view_age_.reset();
  std::uint32_t toggled = 0;
  while (count_ > 0 && at(0).tick <= tick) {
    const std::uint32_t toggles = switches_of(at(0).pad) ^ switches_of(pad_);
    if ((toggles & toggled) != 0) break;
    const bool fresh = tick - at(0).tick <= stale_after_;
    const bool pressed = (toggles & switches_of(at(0).pad)) != 0;
    if (fresh) toggled |= toggles;
    apply_oldest();
    // A press keeps the aim that it was made with.
    if (fresh && pressed && count_ > 0 && (at(0).pad.aim != pad_.aim || at(0).pad.pointer != pad_.pointer)) break;
  }
  return pad_;
}

void InputBuffer::apply_oldest() {
  pad_ = at(0).pad;
  view_age_ = at(0).view_age;
  first_ = (first_ + 1) % capacity;
  --count_;
}

}  // namespace tickhall::detail
