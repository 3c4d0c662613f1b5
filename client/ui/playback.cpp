#include "ui/playback.hpp"

#include <algorithm>
#include <cmath>

namespace tickhall::detail {

Playback::Playback(Tick first, Tick last, int tick_rate)
    : first_(first), last_(last), tick_rate_(tick_rate), position_(first.value) {}

void Playback::advance(double seconds) {
  if (paused_) return;
  position_ = std::min<double>(position_ + seconds * speed() * tick_rate_, last_.value);
  // A sum of frame times that should be a whole tick must not spill into the next one.
  if (std::abs(position_ - std::round(position_)) < 1e-6) position_ = std::round(position_);
}

void Playback::set_last(Tick last) {
  last_ = std::max(last, first_);
  position_ = std::min<double>(position_, last_.value);
}

void Playback::toggle_pause() {
  const bool restart = at_end();
  paused_ = !paused_ && !restart;
  position_ = restart ? first_.value : std::ceil(position_);
}

void Playback::step(int ticks) {
  paused_ = true;
  seek(std::ceil(position_) + ticks);
}

void Playback::seek(double tick) { position_ = std::clamp<double>(std::round(tick), first_.value, last_.value); }

void Playback::pause_at(double tick) {
  paused_ = true;
  position_ = std::clamp<double>(tick, first_.value, last_.value);
}

void Playback::change_speed(int places) {
  speed_index_ = std::clamp(speed_index_ + places, 0, static_cast<int>(speeds.size()) - 1);
}

float Playback::progress() const {
  return last_ == first_ ? 1 : static_cast<float>((position_ - first_.value) / static_cast<double>(last_ - first_));
}

ReplayBarLayout::ReplayBarLayout(Vec2 screen) {
  constexpr float margin = 16;
  constexpr float inset = 20;
  constexpr float side = 34;
  panel = {margin, screen.y - 116 - margin, screen.x - 2 * margin, 116};
  track = {panel.x + inset, panel.y + 8, panel.width - 2 * inset, 28};
  const float top = panel.y + 42;
  float left = track.x;
  for (Rect* button : {&to_start, &step_back, &play, &step_on, &to_end}) {
    *button = {left, top, button == &play ? 48 : side, side};
    left += button->width + 4;
  }
  inspect = {track.x + track.width - 82, top, 82, side};
  fly = {inspect.x - 60, top, 54, side};
  follow = {fly.x - 176, top, 170, side};
  faster = {follow.x - 18 - side, top, side, side};
  slower = {faster.x - 58 - side, top, side, side};
  shots = {panel.x, panel.y - 54, 250, 46};
  next_shot = {shots.x + shots.width - side - 6, shots.y + 6, side, side};
  last_shot = {next_shot.x - side - 4, next_shot.y, side, side};
}

ReplayControls::Wishes ReplayControls::operate(Playback& playback, UiInput& input, bool has_shots) {
  constexpr double jump_seconds = 5;
  const ReplayBarLayout bar(input.screen);
  const auto clicks = [&](const Rect& less, const Rect& more) {
    return int{input.clicked(more)} - int{input.clicked(less)};
  };

  if (input.accept() || input.clicked(bar.play)) playback.toggle_pause();
  if (const int ticks = input.shoulders + clicks(bar.step_back, bar.step_on); ticks != 0) playback.step(ticks);
  playback.change_speed(clicks(bar.slower, bar.faster) - input.arrows.down);
  if (input.arrows.right != 0) {
    // Holding the direction crosses even a long recording in a few seconds.
    const double jump =
        std::max(jump_seconds * playback.tick_rate(), static_cast<double>(playback.last() - playback.first()) / 100);
    playback.seek(playback.position() + input.arrows.right * jump);
  }
  if (input.key(SDL_SCANCODE_HOME) || input.clicked(bar.to_start)) playback.seek(playback.first().value);
  if (input.key(SDL_SCANCODE_END) || input.clicked(bar.to_end)) playback.seek(playback.last().value);

  scrubbing_ = input.clicked(bar.track) || (scrubbing_ && input.raw.mouse.left_down);
  if (scrubbing_) {
    const double share = (input.pointer().x - bar.track.x) / bar.track.width;
    playback.seek(playback.first().value + share * static_cast<double>(playback.last() - playback.first()));
  }

  const int shots = clicks(bar.last_shot, bar.next_shot) +
                    int{input.key(SDL_SCANCODE_N) || input.raw.pressed(Control::b)} -
                    int{input.key(SDL_SCANCODE_B) || input.raw.pressed(Control::right_stick)};
  const Wishes wishes{.follow_next = input.clicked(bar.follow),
                      .toggle_flight = input.clicked(bar.fly),
                      .toggle_inspector = input.clicked(bar.inspect) || input.raw.pressed(Control::start),
                      .shots = has_shots ? shots : 0};
  if (input.clicked(bar.panel) || (has_shots && input.clicked(bar.shots))) input.raw.mouse.clicked = false;
  return wishes;
}

}  // namespace tickhall::detail
