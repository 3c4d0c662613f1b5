// What a game's marks, such as "[A]" and "[Fire]", look like for one device as it is bound.
#pragma once

#include <span>

#include "base/pad_names.hpp"
#include "input/bindings.hpp"
#include "render/local_controls.hpp"

namespace tickhall::detail {

struct SignFacts {
  bool keyboard = false;
  bool aims = false;
  bool points = false;
};

ButtonSigns signs_for(const Bindings& bindings, std::span<const NamedAction> actions, SignFacts facts);

}  // namespace tickhall::detail
