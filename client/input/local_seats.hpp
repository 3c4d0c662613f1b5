// Which device plays which of this client's seats, and what each seat's pad says.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include <tickhall/pad.hpp>

#include "input/bindings.hpp"
#include "input/input_frame.hpp"

namespace tickhall::detail {

class LocalSeats {
 public:
  struct Seat {
    DeviceId device{};
    bool plugged = true;
    PadState pad;
    /// The pad's own controls, or for the keyboard the game's, that the game does not see until they are let go.
    ControlSet hidden;
    ControlLevels levels;  ///< The game's controls, from which `pad` is made.
  };

  /// Seats each device that pressed its first button, and returns the slots that were newly taken. When all are
  /// taken, such a device carries on for an unplugged one. The presses used are removed from `frame`.
  /// If `by_click`, a click seats the keyboard and mouse too, unless some device is already playing.
  std::vector<int> admit(InputFrame& frame, const Bindings& bindings, bool by_click = false);

  void read(const InputFrame& frame, const Bindings& bindings);

  /// Instead of `read` while a menu has the input. Pads go neutral, and the press that closes the menu stays hidden.
  void rest(const InputFrame& frame, const Bindings& bindings);

  /// For a seat from before the client was started again. With DeviceId::awaited, the next new device carries on.
  void restore(int slot, DeviceId device) {
    seats_.at(slot) = Seat{.device = device, .plugged = device != DeviceId::awaited};
  }
  void leave(int slot) { seats_.at(slot).reset(); }

  const std::optional<Seat>& operator[](int slot) const { return seats_.at(slot); }
  std::optional<int> slot_of(DeviceId device) const;
  int count() const;

 private:
  bool seat(DeviceId device, const ControlSet& pressed, std::vector<int>& taken);

  std::array<std::optional<Seat>, max_seats_per_connection> seats_;
};

}  // namespace tickhall::detail
