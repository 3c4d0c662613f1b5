#include "input/local_seats.hpp"

#include <algorithm>

namespace tickhall::detail {
namespace {

const ControlSet all_buttons((1ULL << button_count) - 1);
const ControlSet both_triggers(3ULL << index_of(Control::left_trigger));

ControlSet controls_down(const ControlLevels& levels) {
  ControlSet down;
  for (std::size_t index = 0; index < control_count; ++index) down[index] = levels.values[index] >= press_level;
  return down;
}

/// Nothing if the device is unplugged.
std::optional<ControlLevels> levels_of(DeviceId device, const InputFrame& frame, const Bindings& bindings) {
  if (device == DeviceId::keyboard) return bindings.read(frame.keys_down);
  const auto pad = std::ranges::find(frame.pads, device, &PadReading::id);
  return pad == frame.pads.end() ? std::nullopt : std::optional(pad->levels);
}

}  // namespace

std::vector<int> LocalSeats::admit(InputFrame& frame, const Bindings& bindings, bool by_click) {
  std::vector<int> taken;
  for (PadReading& pad : frame.pads) {
    if ((pad.pressed & all_buttons).any() && seat(pad.id, pad.pressed & all_buttons, taken))
      pad.pressed &= ~all_buttons;
  }
  // Any other click may be meant for the window, or for a menu of someone who plays by pad.
  const ControlSet pressed = controls_down(bindings.read(frame.keys_pressed));
  const KeySet typed = frame.keys_pressed & ~(KeySet().set() << first_mouse_key);
  const bool unplayed = std::ranges::none_of(seats_, [](const auto& held) { return held && held->plugged; });
  const bool asks = controls_down(bindings.read(typed)).any() || typed[SDL_SCANCODE_SPACE] ||
                    typed[SDL_SCANCODE_RETURN] || (by_click && unplayed && frame.mouse.clicked);
  if (asks && seat(DeviceId::keyboard, pressed, taken)) {
    frame.keys_pressed.reset();
    frame.mouse.clicked = false;
  }
  return taken;
}

bool LocalSeats::seat(DeviceId device, const ControlSet& pressed, std::vector<int>& taken) {
  if (slot_of(device)) return false;
  auto place = std::ranges::find_if(seats_, [](const auto& held) { return !held; });
  if (const std::optional<int> restored = slot_of(DeviceId::awaited)) {
    place = seats_.begin() + *restored;
  } else if (place != seats_.end()) {
    taken.push_back(static_cast<int>(place - seats_.begin()));
  } else {
    place = std::ranges::find_if(seats_, [](const auto& held) { return !held->plugged; });
    if (place == seats_.end()) return false;
  }
  *place = Seat{.device = device, .hidden = pressed};
  return true;
}

void LocalSeats::read(const InputFrame& frame, const Bindings& bindings) {
  for (std::optional<Seat>& held : seats_) {
    if (!held) continue;
    const std::optional<ControlLevels> reading = levels_of(held->device, frame, bindings);
    held->plugged = reading.has_value();
    ControlLevels levels = reading.value_or(ControlLevels{});
    held->hidden &= controls_down(levels);
    for (std::size_t index = 0; index < control_count; ++index) {
      if (held->hidden[index]) levels.values[index] = 0;
    }
    held->levels = held->device == DeviceId::keyboard ? levels : bindings.read(levels);
    held->pad = to_pad_state(held->levels, bindings.dead_zone);
  }
}

void LocalSeats::rest(const InputFrame& frame, const Bindings& bindings) {
  for (std::optional<Seat>& held : seats_) {
    if (!held) continue;
    const std::optional<ControlLevels> reading = levels_of(held->device, frame, bindings);
    held->plugged = reading.has_value();
    held->hidden = controls_down(reading.value_or(ControlLevels{})) & (all_buttons | both_triggers);
    held->levels = {};
    held->pad = {};
  }
}

std::optional<int> LocalSeats::slot_of(DeviceId device) const {
  const auto found = std::ranges::find_if(seats_, [&](const auto& held) { return held && held->device == device; });
  return found == seats_.end() ? std::nullopt : std::optional(static_cast<int>(found - seats_.begin()));
}

int LocalSeats::count() const {
  return static_cast<int>(std::ranges::count_if(seats_, [](const auto& held) { return held.has_value(); }));
}

}  // namespace tickhall::detail
