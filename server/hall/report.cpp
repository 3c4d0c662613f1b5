#include "hall/report.hpp"

#include <array>

namespace tickhall::detail {

std::string_view name_of(RoomState state) {
  constexpr std::array names{"starting", "awake", "asleep", "failed", "closed"};
  return names.at(static_cast<std::size_t>(state));
}

std::string_view name_of(RoomOrigin origin) {
  constexpr std::array names{"config", "admin", "on_demand"};
  return names.at(static_cast<std::size_t>(origin));
}

std::string_view name_of(RecordingState state) {
  constexpr std::array names{"off", "on", "stopped"};
  return names.at(static_cast<std::size_t>(state));
}

void TickCounters::merge(const TickCounters& other) {
  times.merge(other.times);
  late += other.late;
  skipped += other.skipped;
  cpu += other.cpu;
}

TickCounters ServerReport::all_ticks() const {
  TickCounters all = former_rooms;
  for (const RoomReport& room : rooms) all.merge(room.ticks);
  return all;
}

std::map<std::string, std::uint64_t> ServerReport::all_refusals() const {
  std::map<std::string, std::uint64_t> all = refusals;
  all["full"] += network.refused_full;
  all["banned"] += network.refused_banned;
  all["wrong_version"] += network.refused_version;
  all["address_limit"] += network.refused_address_limit;
  all["bad_cookie"] += network.refused_cookie;
  all["handshake_rate"] += network.refused_rate;
  return all;
}

}  // namespace tickhall::detail
