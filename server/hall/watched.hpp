// The server's side of `watch`.
#pragma once

#include "hall/hall.hpp"

namespace tickhall::detail {

/// Shows players the line in a file, for as long as it is there.
class WatchNotice {
 public:
  explicit WatchNotice(std::filesystem::path file) : file_(std::move(file)) {}

  /// Call it a few times a second.
  void show(const Hall& hall, Instant now);

 private:
  std::filesystem::path file_;
  std::string shown_;
  Instant repeat_at_;
};

/// Why a room has failed, if any has.
Status check_rooms(const Hall& hall);

}  // namespace tickhall::detail
