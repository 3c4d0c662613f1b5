// A fingerprint of a world's state, for telling whether two runs of a match agree.
#pragma once

#include <cstdint>
#include <vector>

#include <tickhall/ecs/world.hpp>

#include "schema/descriptor.hpp"

namespace tickhall::detail {

/// Covers the tick, the generator, entities in their order, free slots, singletons, unread events and every component
/// from a schema, replicated or not. Use one hasher for one world; once warm it allocates nothing.
class WorldHasher {
 public:
  std::uint64_t hash(const World& world);

 private:
  struct HashedType {
    const Descriptor* descriptor = nullptr;
    bool padded = false;
    std::uint64_t name_hash = 0;
  };

  std::uint64_t hash_values(std::size_t type, const std::byte* values, std::size_t count);

  std::vector<HashedType> types_;  ///< By TypeId.
  std::vector<std::byte> scratch_;
};

}  // namespace tickhall::detail
