#include "app/replay_player.hpp"

#include <cmath>
#include <utility>

#include <fmt/format.h>

#include <tickhall/components.hpp>
#include <tickhall/presentation.hpp>

#include "base/text.hpp"
#include "recording/recorded_parcels.hpp"
#include "render/stage.hpp"

namespace tickhall::detail {
namespace {

ShownAssets assets_of(const std::filesystem::path& path, const RecordingHeader& header, ParcelCache* cache) {
  ShownAssets assets;
  assets.unpack(header.assets);
  const std::map<Digest, SharedParcel> parcels = find_recorded_parcels(path, header.catalogue, cache);
  for (const CatalogueEntry& entry : header.catalogue) {
    const Status loaded =
        parcels.contains(entry.hash)
            ? load_parcel(*assets.pack, entry, parcels.at(entry.hash))
            : Error{"it is not in the recording; where that was made, run `replay pack` for a copy that has it"};
    if (!loaded) assets.fault = loaded.error().message;
  }
  return assets;
}

}  // namespace

Result<std::unique_ptr<ReplayPlayer>> ReplayPlayer::open(const std::filesystem::path& path, double seek,
                                                         ParcelCache* cache) {
  Result<RecordingReader> reader = RecordingReader::open(path);
  if (!reader) return reader.error();
  ShownAssets assets = assets_of(path, reader->header(), cache);
  std::unique_ptr<ReplayPlayer> player(new ReplayPlayer(std::move(*reader), std::move(assets)));
  Playback& playback = player->playback_;
  const auto length = static_cast<double>(playback.last() - playback.first());
  if (std::round(seek * playback.tick_rate()) > length) {
    return Error{fmt::format("--seek {} is past the end of the recording, which lasts {:.2f} s", seek,
                             length / playback.tick_rate())};
  }
  playback.seek(playback.first().value + seek * playback.tick_rate());
  return player;
}

ReplayPlayer::ReplayPlayer(RecordingReader reader, ShownAssets assets)
    : reader_(std::move(reader)),
      assets_(std::move(assets)),
      playback_(reader_.first_tick(), reader_.last_tick(), reader_.header().tick_rate),
      replica_(reader_.schema()) {
  use_shown_components(world_);
  use_character_components(world_);
  mirror_.emplace(replica_, world_);
  foresight_.emplace(replica_, world_, effects_, *assets_.pack, reader_.header().tick_rate);
}

Status ReplayPlayer::haunt_with(const std::filesystem::path& path) {
  Result<RecordingReader> reader = RecordingReader::open(path);
  if (!reader) return reader.error();
  const RecordingHeader& header = reader->header();
  if (header.game != reader_.header().game || header.tick_rate != reader_.header().tick_rate) {
    return Error{fmt::format("the ghost must be of the same game and tick rate, and {} is of {} at {} Hz",
                             quote(path.generic_string()), quote(header.game), header.tick_rate)};
  }
  ghosts_.reset(new ReplayPlayer(std::move(*reader), assets_));
  return {};
}

void ReplayPlayer::move_ghosts(Instant now) {
  Playback& clock = ghosts_->playback_;
  const double tick = shown_tick_ + static_cast<double>(clock.first() - playback_.first());
  clock.pause_at(tick);
  ghosts_shown_ = ghosts_->update(0, now) && !ghosts_->in_damage_ && tick <= clock.last().value;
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
  show();
  if (ghosts_) move_ghosts(now);
  return {};
}

void ReplayPlayer::show() {
  if (shown_tick_ != shot_shown_at_) shot_.reset();
  for (const Entity prop : std::exchange(shot_props_, {})) effects_.destroy(prop);
  foresight_->withdraw();
  mirror_->show(shown_tick_);
  // Nothing from before a cut should linger after it.
  constexpr double ages = 1e6;
  foresight_->apply({shown_tick_, shown_tick_, jumped_ ? ages : ticks_passed_ / playback_.tick_rate()});
  if (!shot_) return;
  // Others' beams could be taken for the ray.
  foresight_->withdraw();
  foresight_->apply({shown_tick_, shot_->own_tick(), ages});
  shot_props_ = stage_shot(*shot_, world_, foresight_->overlay(), effects_);
}

Status ReplayPlayer::step_to_shot(int direction, Entity shooter) {
  const RecordedShot now{Tick{static_cast<std::uint32_t>(playback_.position())}};
  const std::optional<RecordedShot> found = find_shot(reader_, shot_.value_or(now), direction, shooter);
  if (!found) {
    return Error{fmt::format("{} no shot in the {} {} minutes", shooter ? "this player fires" : "people fire",
                             direction > 0 ? "next" : "last", longest_shot_search_minutes)};
  }
  shot_ = found;
  playback_.pause_at(found->seen_tick());
  shot_shown_at_ = playback_.position();
  return {};
}

std::optional<ShotCard> ReplayPlayer::shot_card() const {
  return shot_ ? std::optional(describe_shot(*shot_, world_, playback_.tick_rate())) : std::nullopt;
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
          .effects = effects_,
          .replica = &replica_,
          .game = reader_.header().game,
          .assets = assets_,
          .tick = shown_tick_,
          .tick_rate = static_cast<double>(playback_.tick_rate()),
          .seconds = static_cast<float>(ticks_passed_ / playback_.tick_rate()),
          .jumped = jumped_,
          .audible = ticks_passed_ > 0 && !playback_.paused() && playback_.speed() <= 2,
          .ghosts = ghosts_shown_ ? &ghosts_->world_ : nullptr,
          .ghost_tick = ghosts_shown_ ? ghosts_->shown_tick_ : 0};
}

bool ReplayPlayer::finished(Instant now) const {
  // A server writes about once a second.
  constexpr std::chrono::seconds longest_gap{3};
  return playback_.at_end() && (complete() || (last_growth_ && now - *last_growth_ > longest_gap));
}

}  // namespace tickhall::detail
