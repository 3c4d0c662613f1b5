#include "frame/frame_schema.hpp"

namespace tickhall::detail {

SharedSchema FrameSchema::adopt(std::vector<Descriptor> descriptors) {
  auto schema = std::make_shared<FrameSchema>();
  schema->owned_ = std::move(descriptors);
  for (const Descriptor& descriptor : schema->owned_) schema->types_.push_back(&descriptor);
  schema->replicated_ = schema->types_.size();
  schema->find_entity_lanes();
  return schema;
}

SharedSchema FrameSchema::refer_to(std::span<const Descriptor* const> replicated,
                                   std::span<const Descriptor* const> local) {
  auto schema = std::make_shared<FrameSchema>();
  schema->types_.assign(replicated.begin(), replicated.end());
  schema->types_.insert(schema->types_.end(), local.begin(), local.end());
  schema->replicated_ = replicated.size();
  schema->find_entity_lanes();
  return schema;
}

void FrameSchema::find_entity_lanes() {
  for (const Descriptor* type : descriptors()) {
    std::vector<std::uint32_t>& lanes = entity_lanes_.emplace_back();
    for (const Leaf& leaf : type->leaves) {
      if (type->role == Role::event && leaf.field.type == FieldType::entity && lanes.size() < max_named_entities)
        lanes.push_back(leaf.first_lane);
    }
  }
}

std::optional<TypeIndex> FrameSchema::find(std::string_view name) const {
  for (std::size_t type = 0; type < replicated_; ++type) {
    if (types_[type]->name == name) return static_cast<TypeIndex>(type);
  }
  return std::nullopt;
}

std::optional<TypeIndex> FrameSchema::find_local(std::string_view name) const {
  for (std::size_t type = replicated_; type < types_.size(); ++type) {
    if (types_[type]->name == name) return static_cast<TypeIndex>(type);
  }
  return std::nullopt;
}

}  // namespace tickhall::detail
