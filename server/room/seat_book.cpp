#include "room/seat_book.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "game/simulation.hpp"

namespace tickhall::detail {

SeatBook::SeatBook(const Simulation& simulation, std::chrono::seconds grace, std::span<const SeatClaim> claims)
    : simulation_(simulation),
      grace_ticks_(grace.count() * simulation.settings().tick_rate),
      last_seat_(simulation.last_seat()) {
  std::set<SeatId> unclaimed;
  simulation.world().each<const Seat>([&](const Seat& seat) { unclaimed.insert(SeatId{seat.id}); });
  taken_ = static_cast<int>(unclaimed.size());
  for (SeatClaim claim : claims) {
    for (SeatId& seat : claim.seats) {
      if (unclaimed.erase(seat) == 0) seat = SeatId::none;
    }
    hold(claim, true);
  }
  // No token has a hash of all zeros, so these can only run out.
  for (const SeatId seat : unclaimed) hold({.seats = {seat}}, true);
}

bool SeatBook::has_free_seat() const { return taken_ < simulation_.seat_limit(); }

SeatId SeatBook::join(std::string name, std::string id) {
  if (!has_free_seat()) return SeatId::none;
  ++taken_;
  last_seat_ = SeatId{static_cast<std::uint32_t>(last_seat_) + 1};
  events_.push_back({OutsideEvent::Kind::join, last_seat_, std::move(name), 0, std::move(id)});
  return last_seat_;
}

void SeatBook::note(OutsideEvent::Kind kind, SeatId seat) {
  if (seat != SeatId::none) events_.push_back({kind, seat});
}

void SeatBook::leave(SeatId seat) {
  if (seat != SeatId::none) ++left_;
  note(OutsideEvent::Kind::leave, seat);
}

void SeatBook::resume(SeatId seat, std::string id) {
  if (seat != SeatId::none)
    events_.push_back({.kind = OutsideEvent::Kind::resume, .seat = seat, .data = std::move(id)});
}

void SeatBook::hold(const SeatClaim& claim, bool were_present) {
  if (claim.seats == SeatClaim{}.seats) return;
  if (were_present) {
    for (const SeatId seat : claim.seats) note(OutsideEvent::Kind::absent, seat);
  }
  holds_.push_back({claim, simulation_.tick() + grace_ticks_});
}

std::optional<SeatClaim> SeatBook::reclaim(const std::function<bool(const SeatClaim&)>& fits) {
  const auto found = std::find_if(holds_.begin(), holds_.end(), [&](const Hold& held) { return fits(held.claim); });
  if (found == holds_.end()) return std::nullopt;
  SeatClaim claim = std::move(found->claim);
  holds_.erase(found);
  return claim;
}

template <class Condition>
bool SeatBook::end_holds(Condition condition) {
  for (const Hold& held : holds_) {
    if (!condition(held)) continue;
    for (const SeatId seat : held.claim.seats) leave(seat);
  }
  return std::erase_if(holds_, condition) > 0;
}

bool SeatBook::evict(SeatId seat) {
  return end_holds([&](const Hold& held) { return std::ranges::count(held.claim.seats, seat) > 0; });
}

void SeatBook::expire() {
  end_holds([now = simulation_.tick()](const Hold& held) { return held.until <= now; });
  taken_ -= std::exchange(left_, 0);
}

std::vector<SeatClaim> SeatBook::claims() const {
  std::vector<SeatClaim> claims;
  claims.reserve(holds_.size());
  for (const Hold& held : holds_) claims.push_back(held.claim);
  return claims;
}

}  // namespace tickhall::detail
