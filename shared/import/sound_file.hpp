// Reads sound files with libsndfile.
#pragma once

#include "assets/pack.hpp"

namespace tickhall::detail {

/// More are mixed into one.
enum class Channels : std::uint8_t { one, up_to_two };

Result<SampledSound> read_sound(ByteView file, Channels kept = Channels::one);

}  // namespace tickhall::detail
