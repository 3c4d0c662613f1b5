// Turns notes into samples.
#pragma once

#include "assets/pack.hpp"

namespace tickhall::detail {

/// Notes that run past the sound's end wrap round to its start, so that a loop has no seam.
SampledSound synthesise(const SynthSound& sound);

}  // namespace tickhall::detail
