#include "hall/quick_play.hpp"

#include <algorithm>

namespace tickhall::detail {
namespace {

constexpr std::string_view quick_prefix = "quick-";

/// Only its set-up knows a game's seats, so a room that is still opening is taken to be like another of its game.
int capacity_of(const QuickCandidate& room, std::span<const QuickCandidate> all) {
  if (room.occupancy.capacity > 0) return room.occupancy.capacity;
  const auto like = std::ranges::find_if(
      all, [&](const QuickCandidate& other) { return other.game == room.game && other.occupancy.capacity > 0; });
  constexpr int cautious_guess = 2;
  return like != all.end() ? like->occupancy.capacity : cautious_guess;
}

}  // namespace

const QuickCandidate* fullest_with_a_seat(std::span<const QuickCandidate> rooms) {
  const auto taken = [](const QuickCandidate& room) { return room.connected + room.occupancy.further_seats; };
  const QuickCandidate* fullest = nullptr;
  for (const QuickCandidate& room : rooms) {
    if (taken(room) < capacity_of(room, rooms) && (fullest == nullptr || taken(room) > taken(*fullest)))
      fullest = &room;
  }
  return fullest;
}

std::string quick_room_name(int number) { return std::string(quick_prefix) + std::to_string(number); }

bool is_quick_room_name(std::string_view name) {
  return name.starts_with(quick_prefix) && name.size() > quick_prefix.size() &&
         name.find_first_not_of("0123456789", quick_prefix.size()) == std::string_view::npos;
}

}  // namespace tickhall::detail
