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
#include "play/play_controls.hpp"
#include "ui/network_history.hpp"
#include "ui/notices.hpp"
#include "ui/screens.hpp"

namespace tickhall::detail {

class LiveMatch {
 public:
  LiveMatch(Client client, bool spectating, Notices& notices, float menu_zoom);
  LiveMatch(const LiveMatch&) = delete;
  LiveMatch& operator=(const LiveMatch&) = delete;

  /// Seats the devices that pressed their first button, and takes those presses out of `input`.
  void admit(InputFrame& input, const Bindings& bindings, bool by_click);
  void leave_seat(int slot);
  /// Asks again for seats that this client had before it was started anew, by slot.
  void restore(const std::map<int, DeviceId>& seats);

  /// Sends the pads, or neutral ones while a menu has the input, and moves the world on.
  void update(const PlayFrame& frame);

  void rumble(std::span<const Rumble> rumbles, Devices& devices) const;

  /// Nothing before joining.
  std::optional<ShownMatch> shown() const;
  std::vector<ScreenFacts::SeatLine> seat_lines() const;

  const Client& client() const { return client_; }
  PlayControls& controls() { return controls_; }
  const PlayControls& controls() const { return controls_; }
  std::span<const NamedAction> actions() const;
  /// Whether a click would take a seat.
  bool seats_by_click() const;
  bool spectating() const { return spectating_; }
  DeviceId device_in(int slot) const { return seats_[slot]->device; }
  bool seated() const { return seats_.count() > 0; }
  const NetworkHistory& history() const { return history_; }

 private:
  std::string seat_name(const LocalSeat& seat) const;
  void adopt_held_seats();
  void report_seats(const LocalSeats& before);

  Client client_;
  bool spectating_;
  Notices& notices_;
  LocalSeats seats_;
  PlayControls controls_;
  NetworkHistory history_;
  float seconds_ = 0;
  float seconds_unseated_ = 0;
};

}  // namespace tickhall::detail
