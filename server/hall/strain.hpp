// How far a room holds back because the server cannot keep up. It reads no clock.
#pragma once

#include "base/clock.hpp"

namespace tickhall::detail {

class Strain {
 public:
  /// With fewer connections than this, they are not what makes a server slow.
  static constexpr int fewest_clients = 32;
  /// From this level on, newcomers are turned away.
  static constexpr int closing_level = 2;
  /// How long datagrams may wait for the network thread, coming or going.
  static constexpr std::chrono::milliseconds tolerated_delay{30};

  /// `behind` if the tick was slipping, or datagrams wait too long.
  void note_tick(Instant now, bool behind);

  /// From 0. Clients are sent one snapshot in `level() + 1`.
  int level() const { return level_; }
  bool turns_newcomers_away() const { return level_ >= closing_level; }

 private:
  static constexpr std::chrono::seconds first_patience{3};

  void review(Instant now);

  int level_ = 0;
  int ticks_ = 0;
  int behind_ = 0;
  bool was_strained_ = false;
  Instant review_due_;
  Instant calm_since_;
  Instant eased_at_ = Instant::min();
  /// The calm that it takes to ease by a level. It doubles whenever that proves too early.
  Duration patience_ = first_patience;
};

}  // namespace tickhall::detail
