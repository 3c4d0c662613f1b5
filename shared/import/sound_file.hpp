// Reads sound files with libsndfile.
#pragma once

#include "assets/pack.hpp"

namespace tickhall::detail {

/// Mixes the channels into one.
Result<SampledSound> read_sound(ByteView file);

}  // namespace tickhall::detail
