#include "hall/watched.hpp"

#include "base/files.hpp"

namespace tickhall::detail {

void WatchNotice::show(const Hall& hall, Instant now) {
  // A client shows an announcement for at least three seconds, and may only just have come back.
  constexpr std::chrono::seconds between_repeats{1};
  constexpr std::size_t longest_notice = 4096;
  const Result<std::string> read = read_text_file(file_, longest_notice);
  const std::string line = read ? *read : "";
  if ((std::exchange(shown_, line) == line && now < repeat_at_) || line.empty()) return;
  repeat_at_ = now + between_repeats;
  for (const std::shared_ptr<HostedRoom>& room : hall.rooms()) {
    if (room->pulse().occupied) room->ask([line](OpenRoom& open) { return open.room().announce(line); });
  }
}

Status check_rooms(const Hall& hall) {
  for (const std::shared_ptr<HostedRoom>& room : hall.rooms()) {
    if (room->pulse().state == RoomState::failed) return Error{room->report().failure};
  }
  return {};
}

}  // namespace tickhall::detail
