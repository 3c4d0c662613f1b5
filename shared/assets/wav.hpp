// Reads WAV files on the server, which has no SDL, so that clients are sent plain samples.
#pragma once

#include "assets/pack.hpp"

namespace tickhall::detail {

/// Takes 8, 16, 24 and 32-bit integers and 32-bit floats, and mixes the channels into one.
Result<SampledSound> read_wav(ByteView file);

}  // namespace tickhall::detail
