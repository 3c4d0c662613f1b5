// The refusal of a component that no schema declares.
#pragma once

#include <string>

#include <tickhall/detail/type_info.hpp>
#include <tickhall/error.hpp>

namespace tickhall::detail {

[[noreturn]] inline void refuse_plain_type(const TypeInfo& type) {
  // Arithmetic on a Position gives GLM's types, which are then easily spawned in its place.
  if (type.name.starts_with("vec<")) {
    throw UsageError("a bare vector is not a component: wrap it, as in Position::of(vector) or Velocity::of(vector)");
  }
  if (type.name.starts_with("qua<")) throw UsageError("a bare Quat is not a component: wrap it, as in Rotation{quat}");
  throw UsageError(std::string(type.name) +
                   " is a plain C++ type, so it cannot be saved or replayed: declare it in the game's schema");
}

}  // namespace tickhall::detail
