// The actions that a game has named.
#pragma once

#include <vector>

#include <tickhall/ecs/kind.hpp>

#include "base/pad_names.hpp"

namespace tickhall::detail {

struct ActionList {
  static constexpr Kind tickhall_kind = Kind::resource;

  std::vector<NamedAction> actions;
};

}  // namespace tickhall::detail
