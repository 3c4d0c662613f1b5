#include "app/replay_player.hpp"

#include <cmath>

#include <fmt/format.h>

#include <tickhall/components.hpp>
#include <tickhall/presentation.hpp>

#include "render/stage.hpp"

namespace tickhall::detail {

Result<std::unique_ptr<ReplayPlayer>> ReplayPlayer::open(const std::filesystem::path& path, double seek) {
  Result<RecordingReader> reader = RecordingReader::open(path);
  if (!reader) return reader.error();
  std::unique_ptr<ReplayPlayer> player(new ReplayPlayer(std::move(*reader)));
  Playback& playback = player->playback_;
  const auto length = static_cast<double>(playback.last() - playback.first());
  if (std::round(seek * playback.tick_rate()) > length) {
    return Error{fmt::format("--seek {} is past the end of the recording, which lasts {:.2f} s", seek,
                             length / playback.tick_rate())};
  }
  playback.seek(playback.first().value + seek * playback.tick_rate());
  return player;
}

ReplayPlayer::ReplayPlayer(RecordingReader reader)
    : reader_(std::move(reader)),
      playback_(reader_.first_tick(), reader_.last_tick(), reader_.header().tick_rate),
      replica_(reader_.schema()) {
  use_shown_components(world_);
  mirror_.emplace(replica_, world_);
}

Status ReplayPlayer::update(double seconds, Instant now) {
  if (!reader_.complete()) reader_.refresh();
  if (!last_growth_ || reader_.last_tick() != playback_.last()) last_growth_ = now;
  playback_.set_last(reader_.last_tick());

  // A step forward is shown as motion. Any other move that the clock did not make by running is a cut.
  const double moved = playback_.position() - shown_tick_;
  jumped_ = !replica_.started() || moved < 0 || moved > 2;
  ticks_passed_ = 0;
  playback_.advance(seconds);
  // The tick ahead is needed to blend towards.
  const Status loaded = load(Tick{static_cast<std::uint32_t>(std::ceil(playback_.position()))});
  const bool reported = std::exchange(in_damage_, !loaded);
  if (!loaded) return reported ? Status{} : loaded;
  if (!jumped_) ticks_passed_ = playback_.position() - shown_tick_;
  shown_tick_ = playback_.position();
  mirror_->show(shown_tick_);
  return {};
}

Status ReplayPlayer::load(Tick target) {
  // Past this many ticks in a frame, their events would only be noise.
  constexpr std::int64_t most_applied = 8;
  Tick tick = std::max(replica_.tick() + 1, target - std::min(most_applied - 1, target - playback_.first()));
  if (jumped_) tick = Tick{static_cast<std::uint32_t>(playback_.position())};
  for (bool clear = jumped_; tick <= target; ++tick) {
    const Result<Frame> frame = reader_.frame(tick);
    if (!frame) return frame.error();
    if (std::exchange(clear, false)) replica_.clear();
    replica_.apply(*frame);
  }
  return {};
}

ShownMatch ReplayPlayer::shown() const {
  return {.world = world_,
          .replica = &replica_,
          .game = reader_.header().game,
          .assets = reader_.header().assets,
          .tick = shown_tick_,
          .tick_rate = static_cast<double>(playback_.tick_rate()),
          .seconds = static_cast<float>(ticks_passed_ / playback_.tick_rate()),
          .jumped = jumped_,
          .audible = ticks_passed_ > 0 && !playback_.paused() && playback_.speed() <= 2};
}

bool ReplayPlayer::finished(Instant now) const {
  // A server writes about once a second.
  constexpr std::chrono::seconds longest_gap{3};
  return playback_.at_end() && (complete() || (last_growth_ && now - *last_growth_ > longest_gap));
}

}  // namespace tickhall::detail
