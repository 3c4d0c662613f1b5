#include "protocol/input_buffer.hpp"

#include <algorithm>
#include <tuple>

namespace tickhall::detail {

void InputBuffer::push(const PadChange& change) {
  if (count_ == capacity) apply_oldest();
  // A client's clock can step back, and then the earlier changes must not hold this one up.
  for (std::size_t index = 0; index < count_; ++index)
    waiting_[index].tick = std::min(waiting_[index].tick, change.tick);
  waiting_[count_++] = change;
}

PadState InputBuffer::take(Tick tick) {
  view_age_.reset();
  // While a control is held, an old aim goes with the old view. Otherwise the view has moved on.
  if (!may_be_acting(pad_)) glance_.reset();
  std::uint32_t toggled = 0;
  while (count_ > 0 && waiting_[0].tick <= tick) {
    const std::uint32_t toggles = switches_of(waiting_[0].pad) ^ switches_of(pad_);
    if ((toggles & toggled) != 0) break;
    const bool fresh = tick - waiting_[0].tick <= stale_after_;
    const bool pressed = (toggles & switches_of(waiting_[0].pad)) != 0;
    if (fresh) toggled |= toggles;
    apply_oldest();
    // A press keeps the aim and the view that it was made with.
    if (fresh && pressed && count_ > 0 &&
        std::tie(waiting_[0].pad.aim, waiting_[0].pad.pointer, waiting_[0].glance) !=
            std::tie(pad_.aim, pad_.pointer, glance_))
      break;
  }
  return pad_;
}

void InputBuffer::apply_oldest() {
  pad_ = waiting_[0].pad;
  glance_ = waiting_[0].glance;
  view_age_ = waiting_[0].view_age;
  std::shift_left(waiting_.begin(), waiting_.begin() + static_cast<std::ptrdiff_t>(count_--), 1);
}

}  // namespace tickhall::detail
