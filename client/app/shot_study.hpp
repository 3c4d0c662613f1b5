// "Why did I miss?": finds the rays that a recording's players cast, and stages one as its shooter saw it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "prediction/overlay.hpp"
#include "recording/reader.hpp"
#include "ui/shot_card.hpp"

namespace tickhall::detail {

struct RecordedShot {
  Tick tick;
  /// Among its tick's events.
  std::size_t index = 0;
  CastReport report;
  /// The shooter's, in that tick.
  std::optional<Aim> aim;
  std::optional<Position> position;

  double seen_tick() const { return tick.value - static_cast<double>(report.age); }
  double own_tick() const { return tick.value - static_cast<double>(report.own_age); }
};

/// A search ends after so much of the match, since the picture stands still meanwhile.
inline constexpr int longest_shot_search_minutes = 5;

bool has_shots(const RecordingReader& reader);

/// The next one after `from`, or with a `direction` of -1 the last one before it. With a `shooter`, only theirs.
std::optional<RecordedShot> find_shot(RecordingReader& reader, const RecordedShot& from, int direction, Entity shooter);

/// For a world that shows the moment that was seen. It lays the shooter and those near the ray where the server took
/// them to be, and spawns the ray and their hit shapes in `effects`.
std::vector<Entity> stage_shot(const RecordedShot& shot, const World& world, Overlay& overlay, World& effects);

ShotCard describe_shot(const RecordedShot& shot, const World& world, int tick_rate);

}  // namespace tickhall::detail
