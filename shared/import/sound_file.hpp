// Reads sound files with libsndfile.
#pragma once

#include "assets/pack.hpp"

namespace tickhall::detail {

/// More are mixed into one.
enum class Channels : std::uint8_t { one, up_to_two };

Result<SampledSound> read_sound(ByteView file, Channels kept = Channels::one);

/// Whether a WAV or AIFF file ends well before its header says. `read_sound` gives what there is of one.
bool is_cut_sound(ByteView file);

}  // namespace tickhall::detail
