// A bot's thumbs. They know no game: they steer in strokes and press every control, A most often.
#pragma once

#include <tickhall/pad.hpp>
#include <tickhall/random.hpp>

#include "base/clock.hpp"

namespace tickhall::detail {

class Pilot {
 public:
  explicit Pilot(std::uint64_t seed) : random_{seed} {}

  /// Call it once a frame.
  const PadState& pad_at(Instant now);

 private:
  Instant after(Instant now, float least_seconds, float most_seconds);
  void choose_stroke();
  void choose_buttons(Instant now);

  Rng random_;
  PadState pad_;
  int target_x_ = 0;
  int target_y_ = 0;
  int right_x_ = 0;
  int right_y_ = 0;
  Instant next_stroke_;
  Instant next_buttons_;
};

}  // namespace tickhall::detail
