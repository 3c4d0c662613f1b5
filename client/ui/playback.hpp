// The replay viewer's clock, and the bar and buttons that work it.
#pragma once

#include <array>

#include <tickhall/tick.hpp>

#include "ui/ui_input.hpp"

namespace tickhall::detail {

class Playback {
 public:
  static constexpr std::array speeds{0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0};

  Playback(Tick first, Tick last, int tick_rate);

  /// At the end it waits without pausing, so that it goes on if the recording grows.
  void advance(double seconds);
  void set_last(Tick last);

  /// Pausing lands on a whole tick. At the end of a recording this starts it again.
  void toggle_pause();
  /// Pauses, and moves by whole ticks.
  void step(int ticks);
  /// To the nearest tick within the recording.
  void seek(double tick);
  /// At a moment that may lie between ticks.
  void pause_at(double tick);
  /// By this many places in `speeds`.
  void change_speed(int places);

  /// In ticks.
  double position() const { return position_; }
  Tick first() const { return first_; }
  Tick last() const { return last_; }
  int tick_rate() const { return tick_rate_; }
  double speed() const { return speeds[speed_index_]; }
  bool paused() const { return paused_; }
  bool at_end() const { return position_ >= last_.value; }
  /// From 0 to 1.
  float progress() const;

 private:
  Tick first_;
  Tick last_;
  int tick_rate_;
  double position_;
  int speed_index_ = 3;
  bool paused_ = false;
};

struct ReplayBarLayout {
  explicit ReplayBarLayout(Vec2 screen);

  Rect panel, track, to_start, step_back, play, step_on, to_end, slower, faster, follow, fly, inspect;
  /// Above the bar, for a game whose shots are recorded.
  Rect shots, last_shot, next_shot;
};

class ReplayControls {
 public:
  /// What the player asked for that is not the clock's business.
  struct Wishes {
    bool follow_next = false;
    bool toggle_flight = false;
    bool toggle_inspector = false;
    int shots = 0;  ///< -1 for the one before, and 1 for the next.
  };

  /// A click on the bar is removed from `input`.
  Wishes operate(Playback& playback, UiInput& input, bool has_shots = false);

 private:
  bool scrubbing_ = false;
};

}  // namespace tickhall::detail
