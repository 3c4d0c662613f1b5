// What the server knows about one entity in one client's list.
#pragma once

#include <optional>

#include "base/clock.hpp"
#include "codec/list_codec.hpp"
#include "replication/interest.hpp"

namespace tickhall::detail::codec {

/// Where the lists of a room get their memory.
struct RecordSource {
  const FrameSchema& schema;
  std::optional<TypeIndex> placed = placed_type(schema);
  Pool pool;
  RecordBuilder builder;
};

/// The ticks between an entity's baselines.
inline constexpr std::uint32_t list_grid = 6;

struct ListEntry {
  struct Baseline {
    Tick tick;
    Sample value;
  };

  std::uint32_t slot = 0;
  Lane generation = 0;
  Access access = Access::none;
  Removal removal = Removal::none;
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

  /// Forgets all but the slot, for a new entity or a removal.
  void restart(Tick tick);

  /// Brings `value` up to date, and notes whether that changed it.
  void sample(const FrameData& frame, RecordSource& source);

  /// Does what `sample` would, if what was seen in passing is enough for that.
  void glance(const Sighting& sighting, Tick tick) {
    if (!sighting.place.present || !value || sighting.rest_changed_at > sampled_at) return;
    if (sighting.place != value.place) note_change(tick);
    value.place = sighting.place;
    sampled_at = tick;
  }

  /// Whether what is sent at this tick may become a baseline.
  bool keeps(Tick tick) const { return !kept_at || kept_at->value / list_grid != tick.value / list_grid; }
  void describe(Tick tick, BatchRow& row, BatchPlaces& places) const;
  void acknowledge(Tick tick, Sample kept);

 private:
  void note_change(Tick tick) {
    changed_at = tick;
    sent = acknowledged = false;
  }
  bool resample_whole(const Block& block, RecordSource& source);
  bool resample_place(const Strip& positions);
  bool resample_part(const Strip& strip, RecordSource& source);
  bool resample_changes(const Block& block, RecordSource& source);
};

}  // namespace tickhall::detail::codec
