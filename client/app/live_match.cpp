#include "app/live_match.hpp"

#include <fmt/format.h>

#include <tickhall/components.hpp>
#include <tickhall/ecs.hpp>

#include "connection/connection.hpp"
#include "connection/session.hpp"

namespace tickhall::detail {

LiveMatch::LiveMatch(Client client, bool spectating, Notices& notices, float menu_zoom)
    : client_(std::move(client)), spectating_(spectating), notices_(notices), controls_(client_, notices, menu_zoom) {}

std::span<const NamedAction> LiveMatch::actions() const { return connection_of(client_).welcome().actions; }
bool LiveMatch::seats_by_click() const { return connection_of(client_).welcome().uses_mouse; }

void LiveMatch::admit(InputFrame& input, const Bindings& bindings, bool by_click) {
  if (spectating_) return;
  for (const int slot : seats_.admit(input, bindings, by_click && seats_by_click())) {
    invariant(client_.take_seat() == slot, "the devices and the connection both take the lowest free slot");
  }
}

void LiveMatch::leave_seat(int slot) {
  client_.leave_seat(slot);
  seats_.leave(slot);
}

void LiveMatch::restore(const std::map<int, DeviceId>& seats) {
  // Slots are taken from the lowest, so the way to have just these is to take all and give back the others.
  while (client_.take_seat()) continue;
  for (const LocalSeat& seat : client_.seats()) {
    const auto found = seats.find(seat.slot);
    found == seats.end() ? client_.leave_seat(seat.slot) : seats_.restore(seat.slot, found->second);
  }
}

void LiveMatch::update(const PlayFrame& frame) {
  const LocalSeats before = seats_;
  frame.in_menu || controls_.entry() ? seats_.rest(frame.input.raw, frame.bindings)
                                     : seats_.read(frame.input.raw, frame.bindings);
  controls_.update(frame, seats_);
  client_.update();
  controls_.turn_bodies();
  adopt_held_seats();
  seconds_ = frame.input.seconds;
  if (client_.joins() > 0) history_.record(client_.stats(), seconds_);
  report_seats(before);
}

/// Those that the server has kept from this player's last run.
void LiveMatch::adopt_held_seats() {
  for (const LocalSeat& seat : client_.seats()) {
    if (seats_[seat.slot]) continue;
    seats_.restore(seat.slot, DeviceId::awaited);
    notices_.post("Your seat was kept. Press any button to play on.");
  }
}

void LiveMatch::report_seats(const LocalSeats& before) {
  bool waiting = false;
  for (const LocalSeat& seat : client_.seats()) {
    waiting = waiting || seat.id == SeatId::none;
    if (before[seat.slot] && before[seat.slot]->plugged && !seats_[seat.slot]->plugged) {
      notices_.post(fmt::format("The pad of {} was unplugged. Its seat is kept.", seat_name(seat)));
    }
  }
  constexpr float longest_usual_wait = 2;
  seconds_unseated_ = waiting && client_.state() == ClientState::playing ? seconds_unseated_ + seconds_ : 0;
  constexpr const char* no_seat = "Waiting for a seat to come free.";
  seconds_unseated_ > longest_usual_wait ? notices_.post(no_seat) : notices_.withdraw(no_seat);
}

void LiveMatch::rumble(std::span<const Rumble> rumbles, Devices& devices) const {
  for (const Rumble& rumble : rumbles) {
    for (const LocalSeat& seat : client_.seats()) {
      if (rumble.avatar && rumble.avatar != seat.avatar) continue;
      const std::chrono::milliseconds length(std::lround(std::clamp(rumble.seconds, 0.0F, 5.0F) * 1000));
      devices.rumble(seats_[seat.slot]->device, rumble.strength, rumble.strength, length);
    }
  }
}

std::optional<ShownMatch> LiveMatch::shown() const {
  if (client_.joins() == 0) return std::nullopt;
  const bool playing = client_.state() == ClientState::playing;
  ShownMatch match{.world = client_.world(),
                   .effects = client_.effects(),
                   .replica = connection_of(client_).replica(),
                   .game = client_.match().game,
                   .assets = connection_of(client_).session()->content().assets,
                   .generation = client_.joins(),
                   .tick = client_.shown_tick(),
                   .tick_rate = static_cast<double>(client_.match().tick_rate),
                   .seconds = playing ? seconds_ : 0,
                   .audible = playing,
                   .controls = spectating_ ? nullptr : &controls_.shown(),
                   .correction = client_.stats().correction};
  for (const LocalSeat& seat : client_.seats()) {
    if (match.world.alive(seat.avatar)) match.local_avatars.push_back(seat.avatar);
  }
  return match;
}

std::vector<ScreenFacts::SeatLine> LiveMatch::seat_lines() const {
  std::vector<ScreenFacts::SeatLine> lines;
  for (const LocalSeat& seat : client_.seats()) {
    const std::optional<LocalSeats::Seat>& held = seats_[seat.slot];
    const std::string pad = held->device == DeviceId::awaited ? "no pad yet"
                                                              : fmt::format("pad {}{}", static_cast<int>(held->device),
                                                                            held->plugged ? "" : ", unplugged");
    lines.push_back({seat.slot, seat_name(seat), held->device == DeviceId::keyboard ? "keyboard" : pad});
  }
  return lines;
}

std::string LiveMatch::seat_name(const LocalSeat& seat) const {
  const Player* player = client_.world().get<Player>(seat.avatar);
  return player != nullptr ? std::string(player->name.view()) : fmt::format("player {}", seat.slot + 1);
}

}  // namespace tickhall::detail
