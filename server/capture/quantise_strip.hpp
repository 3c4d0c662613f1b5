// Quantises the components of a strip.
#pragma once

#include "frame/block.hpp"

namespace tickhall::detail::codec {

/// Gives the same lanes as `quantise`, and is quicker for vectors such as Position. `components` has one for each row.
void quantise_strip(const Descriptor& descriptor, const std::byte* components, Strip& strip);

}  // namespace tickhall::detail::codec
