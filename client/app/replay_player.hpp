// Keeps a world at the moment of a recording that the playback clock names.
#pragma once

#include <filesystem>
#include <memory>

#include <tickhall/ecs.hpp>

#include "app/shot_study.hpp"
#include "app/shown_match.hpp"
#include "base/clock.hpp"
#include "mirror/mirror.hpp"
#include "parcels/parcel_cache.hpp"
#include "prediction/foresight.hpp"
#include "recording/reader.hpp"
#include "replica/replica.hpp"
#include "ui/playback.hpp"

namespace tickhall::detail {

class ReplayPlayer {
 public:
  /// `seek` is in seconds from the recording's start, and must lie within it. `cache` may be null.
  static Result<std::unique_ptr<ReplayPlayer>> open(const std::filesystem::path& path, double seek, ParcelCache* cache);

  /// Shows another recording of the same game beside this one, as ghosts. Their starts are taken to be the same moment.
  Status haunt_with(const std::filesystem::path& path);

  /// Runs the clock for `seconds`, and shows where it then stands. In a damaged stretch the world stands still, and
  /// the clock runs on; the error comes once, on entering it.
  Status update(double seconds, Instant now);

  Playback& playback() { return playback_; }
  ShownMatch shown() const;

  bool has_shots() const { return detail::has_shots(reader_); }
  /// Pauses at the next shot, or for -1 the one before; with a `shooter`, theirs. It is shown until the clock moves.
  Status step_to_shot(int direction, Entity shooter);
  const std::optional<RecordedShot>& shot() const { return shot_; }
  std::optional<ShotCard> shot_card() const;

  bool complete() const { return reader_.complete(); }
  /// At the end, with no more to come: the file was closed, or has stopped growing.
  bool finished(Instant now) const;
  /// If the recording ends because its game failed, the cause.
  const std::string& failure() const { return reader_.failure(); }

 private:
  ReplayPlayer(RecordingReader reader, ShownAssets assets);
  Status load(Tick target);
  void show();
  void move_ghosts(Instant now);

  RecordingReader reader_;
  ShownAssets assets_;
  Playback playback_;
  World world_;
  World effects_;
  Replica replica_;
  std::optional<Mirror> mirror_;
  std::optional<Foresight> foresight_;
  std::optional<RecordedShot> shot_;
  double shot_shown_at_ = 0;
  std::vector<Entity> shot_props_;  ///< Of `effects_`.
  std::unique_ptr<ReplayPlayer> ghosts_;
  bool ghosts_shown_ = false;
  std::optional<Instant> last_growth_;
  double shown_tick_ = 0;
  double ticks_passed_ = 0;
  bool jumped_ = false;
  bool in_damage_ = false;
};

}  // namespace tickhall::detail
