// What the server knows about one entity in one client's list.
#pragma once

#include <optional>

#include "base/clock.hpp"
#include "replication/interest.hpp"
#include "snapshot/list_codec.hpp"

namespace tickhall::detail::codec {

/// Where the lists of a room get their memory.
struct RecordSource {
  explicit RecordSource(const FrameSchema& frame_schema);

  const FrameSchema& schema;
  std::optional<TypeIndex> placed;  ///< Position.
  Pool pool;
  RecordBuilder builder;
};

/// The ticks between an entity's baselines.
inline constexpr std::uint32_t list_grid = 6;

/// An entity's components at one tick. Mostly only Position changes, so it lies apart: then a value and its baselines
/// share one record, and a tick need not fetch that from memory.
struct Sample {
  Ref<Record> rest;  ///< Null for no sample.
  Place place;

  explicit operator bool() const { return static_cast<bool>(rest); }
};

struct ListEntry {
  struct Baseline {
    Tick tick;
    Sample value;
  };

  std::uint32_t slot = 0;
  Lane generation = 0;
  Access access = Access::none;
  Ending ending = Ending::none;
  bool may_be_held = false;   ///< Something has been sent for this slot, so the client must be told when it ends.
  bool sent = false;          ///< Since `changed_at`.
  bool acknowledged = false;  ///< Since `changed_at`.
  bool joined = false;        ///< Acknowledged at least once.
  Tick since;                 ///< Acknowledgements of earlier ticks are about a past life of this slot.
  Tick sampled_at;
  Tick changed_at;
  std::optional<Tick> kept_at;
  float priority = 0;
  float weight = 0;  ///< 0 until it is first needed.
  Instant repeat_at;
  Sample value;
  Baseline newer;
  Baseline older;

  /// Forgets all but the slot, for a new entity or an ending.
  void restart(Tick tick);

  /// Brings `value` up to date, and notes whether that changed it.
  void sample(const FrameData& frame, RecordSource& source);

  /// Whether what is sent at this tick may become a baseline.
  bool keeps(Tick tick) const { return !kept_at || kept_at->value / list_grid != tick.value / list_grid; }
  void describe(Tick tick, BatchRow& row, BatchPlaces& places) const;
  void acknowledge(Tick tick, Sample kept);

 private:
  bool resample_whole(const Block& block, RecordSource& source);
  bool resample_place(const Strip& positions);
  bool resample_part(const Strip& strip, RecordSource& source);
  bool resample_changes(const Block& block, RecordSource& source);
};

}  // namespace tickhall::detail::codec
