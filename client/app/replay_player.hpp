// Keeps a world at the moment of a recording that the playback clock names.
#pragma once

#include <filesystem>
#include <memory>

#include <tickhall/ecs.hpp>

#include "app/shown_match.hpp"
#include "base/clock.hpp"
#include "mirror/mirror.hpp"
#include "recording/reader.hpp"
#include "replica/replica.hpp"
#include "ui/playback.hpp"

namespace tickhall::detail {

class ReplayPlayer {
 public:
  /// `seek` is in seconds from the recording's start, and must lie within it.
  static Result<std::unique_ptr<ReplayPlayer>> open(const std::filesystem::path& path, double seek);

  /// Runs the clock for `seconds`, and shows where it then stands. In a damaged stretch the world stands still, and
  /// the clock runs on; the error comes once, on entering it.
  Status update(double seconds, Instant now);

  Playback& playback() { return playback_; }
  ShownMatch shown() const;

  bool complete() const { return reader_.complete(); }
  /// At the end, with no more to come: the file was closed, or has stopped growing.
  bool finished(Instant now) const;
  /// If the recording ends because its game failed, the cause.
  const std::string& failure() const { return reader_.failure(); }

 private:
  explicit ReplayPlayer(RecordingReader reader);
  Status load(Tick target);

  RecordingReader reader_;
  Playback playback_;
  World world_;
  Replica replica_;
  std::optional<Mirror> mirror_;
  std::optional<Instant> last_growth_;
  double shown_tick_ = 0;
  double ticks_passed_ = 0;
  bool jumped_ = false;
  bool in_damage_ = false;
};

}  // namespace tickhall::detail
