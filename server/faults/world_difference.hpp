// Names a value in which two worlds of one game differ.
#pragma once

#include <tickhall/ecs/world.hpp>

#include "faults/fault.hpp"

namespace tickhall::detail {

/// Fills in the fault's subject, detail and entity. The worlds' hashes must differ.
Fault name_difference(const World& first, const World& second, Fault fault);

}  // namespace tickhall::detail
