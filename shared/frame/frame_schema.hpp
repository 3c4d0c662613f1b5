// The numbered list of components, singletons and events that frames can hold.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "schema/descriptor.hpp"

namespace tickhall::detail {

/// A position in a FrameSchema.
using TypeIndex = std::uint16_t;

inline constexpr std::size_t max_named_entities = 30;

class FrameSchema;
using SharedSchema = std::shared_ptr<const FrameSchema>;

class FrameSchema {
 public:
  /// From the descriptors of a welcome message or a recording, in the order in which `descriptors()` gave them.
  static SharedSchema adopt(std::vector<Descriptor> descriptors);

  /// From descriptors that outlive the schema. `local` ones are captured for the server's use and never encoded.
  static SharedSchema refer_to(std::span<const Descriptor* const> replicated,
                               std::span<const Descriptor* const> local = {});

  /// The replicated types: what to pass to `encode_descriptors`.
  std::span<const Descriptor* const> descriptors() const { return {types_.data(), replicated_}; }
  std::size_t size() const { return replicated_; }

  const Descriptor& operator[](TypeIndex type) const { return *types_[type]; }

  /// The first lane of each of an event's Entity fields, up to max_named_entities. The first is its subject.
  std::span<const std::uint32_t> entity_lanes(TypeIndex type) const { return entity_lanes_[type]; }

  /// Both search by name, so keep the answer.
  std::optional<TypeIndex> find(std::string_view name) const;
  std::optional<TypeIndex> find_local(std::string_view name) const;

 private:
  void find_entity_lanes();

  std::vector<std::vector<std::uint32_t>> entity_lanes_;
  std::vector<Descriptor> owned_;
  std::vector<const Descriptor*> types_;
  std::size_t replicated_ = 0;
};

}  // namespace tickhall::detail
