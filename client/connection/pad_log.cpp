#include "connection/pad_log.hpp"

#include <algorithm>
#include <utility>

#include "protocol/input_buffer.hpp"

namespace tickhall::detail {
namespace {

/// A small move of a stick that has been sent this often and then overtaken is not worth its bytes any more.
constexpr int sendings_of_small_moves = 4;
constexpr std::size_t remembered_changes = 512;

}  // namespace

void PadLog::set(int slot, const PadState& pad) {
  PadState& current = pads_[static_cast<std::size_t>(slot)];
  if (pad == current) return;
  const bool switched = switches_of(pad) != switches_of(current);
  current = pad;

  const auto newest = std::find_if(unacknowledged_.rbegin(), unacknowledged_.rend(),
                                   [&](const Entry& entry) { return entry.change.slot == slot; });
  // A press keeps the aim that it was made with.
  const auto keeps_aim = [&](const Entry& entry) {
    return entry.switched && (entry.change.pad.aim != pad.aim || entry.change.pad.pointer != pad.pointer);
  };
  if (!switched && newest != unacknowledged_.rend() && newest->sendings == 0 && !keeps_aim(*newest)) {
    newest->change.pad = pad;
    return;
  }
  unacknowledged_.push_back({{.slot = static_cast<std::uint8_t>(slot), .pad = pad}, switched});
  thin_out();
}

void PadLog::restart() {
  const auto pads = pads_;
  *this = {};
  for (int slot = 0; slot < max_seats_per_connection; ++slot) set(slot, pads[static_cast<std::size_t>(slot)]);
}

void PadLog::repeat_held_pads() {
  for (std::uint8_t slot = 0; slot < max_seats_per_connection; ++slot) {
    const auto is_unsent = [&](const Entry& entry) { return entry.change.slot == slot && entry.sendings == 0; };
    if (may_be_acting(pads_.at(slot)) && std::ranges::none_of(unacknowledged_, is_unsent))
      unacknowledged_.push_back({{.slot = slot, .pad = pads_.at(slot)}});
  }
}

void PadLog::fill(InputPacket& packet, Tick tick, const Glancer& glance) {
  if (glance) repeat_held_pads();
  thin_out();
  packet.changes.clear();
  for (Entry& entry : unacknowledged_) {
    if (entry.sendings == 0) {
      entry.change.tick = tick;
      entry.change.sequence = ++sequence_;
      entry.change.view_age = packet.view_age;
      const PadState& pad = entry.change.pad;
      if (glance) entry.change.glance = glance(entry.change.slot, pad, entry.switched || may_be_acting(pad));
      auto& history = history_[entry.change.slot];
      if (history.size() == remembered_changes) history.pop_front();
      history.push_back(entry.change);
    }
    entry.sendings = std::min(entry.sendings + 1, sendings_of_small_moves);
    packet.changes.push_back(entry.change);
  }
}

void PadLog::acknowledge(std::uint16_t sequence) {
  std::erase_if(unacknowledged_,
                [&](const Entry& entry) { return entry.sendings > 0 && !is_newer(entry.change.sequence, sequence); });
}

bool PadLog::urgent() const {
  return std::any_of(unacknowledged_.begin(), unacknowledged_.end(),
                     [](const Entry& entry) { return entry.switched && entry.sendings == 0; });
}

bool PadLog::settled() const { return unacknowledged_.empty() && std::ranges::none_of(pads_, may_be_acting); }

bool PadLog::idle() const { return unacknowledged_.empty() && pads_ == decltype(pads_){}; }

void PadLog::play(int slot, Tick first, std::span<PadState> pads) const {
  // Changes that shared a tick can have been put off into later ones, so it starts a little earlier.
  constexpr std::uint32_t run_up = 8;
  const auto& history = history_[static_cast<std::size_t>(slot)];
  Tick tick = first - std::min(run_up, first.value);
  auto next = std::find_if(history.rbegin(), history.rend(), [&](const PadChange& change) {
                return change.tick < tick;
              }).base();
  InputBuffer buffer;
  if (next != history.begin()) buffer.push(*std::prev(next));
  for (std::size_t filled = 0; filled < pads.size(); ++tick) {
    for (; next != history.end() && next->tick <= tick; ++next) buffer.push(*next);
    const PadState pad = buffer.take(tick);
    if (tick >= first) pads[filled++] = pad;
  }
}

bool PadLog::superseded(std::size_t index) const {
  return std::any_of(unacknowledged_.begin() + static_cast<std::ptrdiff_t>(index) + 1, unacknowledged_.end(),
                     [&](const Entry& later) { return later.change.slot == unacknowledged_[index].change.slot; });
}

void PadLog::thin_out() {
  const auto drop_oldest_where = [&](auto expendable) {
    for (std::size_t index = 0; index < unacknowledged_.size();) {
      if (expendable(unacknowledged_[index]) && superseded(index)) {
        unacknowledged_.erase(unacknowledged_.begin() + static_cast<std::ptrdiff_t>(index));
      } else {
        ++index;
      }
    }
  };
  const auto too_many = [&] { return unacknowledged_.size() > max_inputs_per_packet; };
  drop_oldest_where(
      [&](const Entry& entry) { return !entry.switched && (entry.sendings == sendings_of_small_moves || too_many()); });
  drop_oldest_where([&](const Entry& /*entry*/) { return too_many(); });
}

}  // namespace tickhall::detail
