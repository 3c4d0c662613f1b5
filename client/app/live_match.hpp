// A connection to a server, with this machine's pads and keyboard in its seats.
#pragma once

#include <map>
#include <optional>
#include <span>

#include <tickhall/client.hpp>
#include <tickhall/presentation.hpp>

#include "app/shown_match.hpp"
#include "input/devices.hpp"
#include "input/local_seats.hpp"
#include "ui/network_history.hpp"
#include "ui/notices.hpp"
#include "ui/screens.hpp"

namespace tickhall::detail {

class LiveMatch {
 public:
  LiveMatch(Client client, bool spectating, Notices& notices);

  /// Seats the devices that pressed their first button, and takes those presses out of `input`.
  void admit(InputFrame& input, const Bindings& bindings);
  void leave_seat(int slot);
  /// Asks again for seats that this client had before it was started anew, by slot.
  void restore(const std::map<int, DeviceId>& seats);

  /// Sends the pads, or neutral ones while a menu has the input, and moves the world on.
  void update(const InputFrame& input, const Bindings& bindings, bool in_menu, float seconds);

  void rumble(std::span<const Rumble> rumbles, Devices& devices) const;

  /// Nothing before joining.
  std::optional<ShownMatch> shown() const;
  std::vector<ScreenFacts::SeatLine> seat_lines() const;

  const Client& client() const { return client_; }
  bool spectating() const { return spectating_; }
  DeviceId device_in(int slot) const { return seats_[slot]->device; }
  bool seated() const { return seats_.count() > 0; }
  const NetworkHistory& history() const { return history_; }

 private:
  std::string seat_name(const LocalSeat& seat) const;
  void report_seats(const LocalSeats& before);

  Client client_;
  bool spectating_;
  Notices& notices_;
  LocalSeats seats_;
  NetworkHistory history_;
  float seconds_ = 0;
  float seconds_unseated_ = 0;
};

}  // namespace tickhall::detail
