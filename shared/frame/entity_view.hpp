// Read access to the exact replicated values of one entity or event.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <tickhall/ecs/entity.hpp>
#include <tickhall/tick.hpp>

#include "frame/frame_schema.hpp"
#include "schema/lanes.hpp"

namespace tickhall::detail {

namespace codec {
struct Block;
struct Record;
}  // namespace codec

/// One component or event, quantised. It borrows from the Frame or Replica that gave it, until that changes.
struct ValueView {
  TypeIndex type = 0;
  const Descriptor* descriptor = nullptr;
  const Lane* lanes = nullptr;
  std::size_t stride = 1;

  Lane lane(std::size_t index) const { return lanes[index * stride]; }

  /// Writes `descriptor->size` bytes, laid out as the descriptor says.
  void read(std::byte* out) const;

  /// As a JSON object.
  std::string json() const;

  /// Compares the lanes.
  friend bool operator==(const ValueView& a, const ValueView& b);
};

/// It borrows from the Frame or Replica that gave it, until that changes.
class EntityView {
 public:
  EntityView(const FrameSchema& schema, const codec::Block& block, std::uint32_t slot, Tick tick);
  EntityView(const FrameSchema& schema, const codec::Record& record, std::uint32_t slot, Tick tick);

  /// `Entity{}` for the holder of the singletons.
  Entity entity() const { return entity_; }

  /// The newest tick at which the server is known to have held these values.
  Tick tick() const { return tick_; }

  std::optional<ValueView> find(TypeIndex type) const;

  /// The replicated components, in the schema's order.
  std::vector<ValueView> components() const;
  void components(std::vector<ValueView>& out) const;

 private:
  const FrameSchema* schema_;
  const codec::Block* block_ = nullptr;
  const codec::Record* record_ = nullptr;
  Entity entity_;
  Tick tick_;
};

struct EventView {
  Tick tick;
  ValueView value;
};

}  // namespace tickhall::detail
