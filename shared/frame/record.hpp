// One entity or one event by itself, for clients' own lists.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include <tickhall/ecs/entity.hpp>

#include "frame/frame_schema.hpp"
#include "frame/pool.hpp"
#include "schema/lanes.hpp"

namespace tickhall::detail::codec {

struct Part {
  std::uint32_t first_lane = 0;
  std::uint16_t lanes = 0;
  TypeIndex type = 0;

  friend bool operator==(const Part&, const Part&) = default;
};

/// Its parts follow it in memory, in order of type, and then their lanes.
struct Record : Pooled {
  Lane generation = 0;
  std::uint32_t part_count = 0;
  std::uint32_t lane_count = 0;

  std::span<const Part> parts() const { return {reinterpret_cast<const Part*>(this + 1), part_count}; }
  const Lane* lanes() const { return reinterpret_cast<const Lane*>(parts().data() + part_count); }
  Lane* lanes() { return reinterpret_cast<Lane*>(reinterpret_cast<Part*>(this + 1) + part_count); }

  std::size_t bytes() const { return parts().size_bytes() + lane_count * sizeof(Lane); }

  /// Null if it lacks that component.
  const Lane* find(TypeIndex type) const {
    for (const Part& part : parts()) {
      if (part.type == type) return lanes() + part.first_lane;
    }
    return nullptr;
  }
};

inline Entity entity_from_lanes(Lane index, Lane generation) {
  return Entity::from(static_cast<std::uint32_t>(index) & Entity::max_index,
                      static_cast<std::uint32_t>(generation) & Entity::max_generation);
}

/// Calls `visit(bit, entity)` for each entity that an event names. Each field has a bit of its own, from 1 upwards.
template <class Visit>
void each_named(const FrameSchema& schema, const Record& event, Visit visit) {
  std::uint32_t bit = 1;
  for (const std::uint32_t lane : schema.entity_lanes(event.parts().front().type)) {
    if (const Entity entity = entity_from_lanes(event.lanes()[lane], event.lanes()[lane + 1])) visit(bit, entity);
    bit <<= 1;
  }
}

/// Gathers the components of a record, wherever they lie.
class RecordBuilder {
 public:
  /// In order of type. The lanes must last until `finish`.
  void add(TypeIndex type, std::uint32_t count, const Lane* lanes, std::uint32_t stride) {
    sources_.push_back({{lane_count_, static_cast<std::uint16_t>(count), type}, lanes, stride});
    lane_count_ += count;
  }

  std::size_t bytes() const { return sources_.size() * sizeof(Part) + lane_count_ * sizeof(Lane); }

  /// Also makes the builder ready for the next record.
  Ref<Record> finish(Pool& pool, Lane generation);

 private:
  struct Source {
    Part part;
    const Lane* lanes;
    std::uint32_t stride;
  };

  std::vector<Source> sources_;
  std::uint32_t lane_count_ = 0;
};

Ref<Record> copy_record(Pool& pool, const Record& record);

/// Records have so few lanes that a call to memcmp would cost more than the comparison.
inline bool equal_lanes(const Lane* a, const Lane* b, std::uint32_t count) {
  Lane differences = 0;
  for (std::uint32_t i = 0; i < count; ++i) differences |= a[i] ^ b[i];
  return differences == 0;
}

inline bool same_parts(const Record& a, const Record& b) {
  return std::ranges::equal(a.parts(), b.parts(), {}, &Part::type, &Part::type);
}

}  // namespace tickhall::detail::codec
