// One entity of a list at one tick. Mostly only its Position changes, so that lies beside the record: then many ticks
// share one record, and neither side need fetch it from memory.
#pragma once

#include <array>
#include <optional>

#include "frame/record.hpp"

namespace tickhall::detail::codec {

/// A Position, or the lack of one.
struct Place {
  std::array<Lane, 3> lanes{};
  bool present = false;

  friend bool operator==(const Place& a, const Place& b) {
    return a.present == b.present && equal_lanes(a.lanes.data(), b.lanes.data(), 3);
  }
};

struct Sample {
  Ref<Record> rest;  ///< Null for no sample. If it has a Position too, that is out of date.
  Place place;

  explicit operator bool() const { return static_cast<bool>(rest); }
};

/// The type that a Place holds.
inline std::optional<TypeIndex> placed_type(const FrameSchema& schema) {
  const std::optional<TypeIndex> type = schema.find("Position");
  return type && schema[*type].lanes == 3 && schema[*type].audience == Audience::everyone ? type : std::nullopt;
}

}  // namespace tickhall::detail::codec
