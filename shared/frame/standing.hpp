// What decides who hears an event. It is kept beside the event, because the entity may be gone from every frame.
#pragma once

#include <array>
#include <span>

#include <tickhall/ecs/entity.hpp>

#include "frame/pool.hpp"
#include "schema/descriptor.hpp"

namespace tickhall::detail::codec {

/// Past this many links of Attached, a parent no longer hides its child.
inline constexpr int max_veiling_links = 64;

/// One entity, as it is or as it last was.
struct Standing {
  Entity entity;
  Entity owner;
  Entity parent;
  std::array<float, 3> place{};  ///< In metres.
  std::uint16_t team = 0;        ///< Its own, or else its owner's.
  Audience shown_to = Audience::everyone;
  bool placed = false;
  bool at_any_distance = false;
};

/// For each event of a frame that has a known subject: that entity, and then those that it is attached to. The entries
/// follow it in memory, in order of event.
struct Subjects : Pooled {
  struct Entry {
    std::uint32_t event = 0;
    Standing standing;
  };

  std::uint64_t count = 0;

  std::span<const Entry> entries() const {
    return {reinterpret_cast<const Entry*>(this + 1), static_cast<std::size_t>(count)};
  }
};

}  // namespace tickhall::detail::codec
