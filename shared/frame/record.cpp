#include "frame/record.hpp"

#include <cstring>

namespace tickhall::detail::codec {

Ref<Record> RecordBuilder::finish(Pool& pool, Lane generation) {
  Ref<Record> made = pool.make<Record>(bytes());
  Record& record = made.edit();
  record.generation = generation;
  record.part_count = static_cast<std::uint32_t>(sources_.size());
  record.lane_count = std::exchange(lane_count_, 0);
  auto* part = reinterpret_cast<Part*>(&record + 1);
  Lane* lane = record.lanes();
  for (const Source& source : sources_) {
    new (part++) Part(source.part);
    for (std::size_t i = 0; i < source.part.lanes; ++i) *lane++ = source.lanes[i * source.stride];
  }
  sources_.clear();
  return made;
}

Ref<Record> copy_record(Pool& pool, const Record& record) {
  const std::size_t bytes = record.bytes();
  Ref<Record> made = pool.make<Record>(bytes);
  Record& copy = made.edit();
  copy.generation = record.generation;
  copy.part_count = record.part_count;
  copy.lane_count = record.lane_count;
  std::memcpy(reinterpret_cast<std::byte*>(&copy + 1), record.parts().data(), bytes);
  return made;
}

}  // namespace tickhall::detail::codec
