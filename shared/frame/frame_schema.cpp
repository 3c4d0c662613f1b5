#include "frame/frame_schema.hpp"

namespace tickhall::detail {

SharedSchema FrameSchema::adopt(std::vector<Descriptor> descriptors) {
  auto schema = std::make_shared<FrameSchema>();
  schema->owned_ = std::move(descriptors);
  for (const Descriptor& descriptor : schema->owned_) schema->types_.push_back(&descriptor);
  schema->replicated_ = schema->types_.size();
  return schema;
}

SharedSchema FrameSchema::refer_to(std::span<const Descriptor* const> replicated,
                                   std::span<const Descriptor* const> local) {
  auto schema = std::make_shared<FrameSchema>();
  schema->types_.assign(replicated.begin(), replicated.end());
  schema->types_.insert(schema->types_.end(), local.begin(), local.end());
  schema->replicated_ = replicated.size();
  return schema;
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
