// Codes for runs of up to 256 numbers and for sets of rows. Both sides know the count; an empty run takes no bits.
#pragma once

#include <cstdint>

#include "codec/bits.hpp"
#include "frame/mask.hpp"

namespace tickhall::detail::codec {

/// Mostly small numbers, in whichever Rice or exponential code suits them.
void write_naturals(BitWriter& out, const std::uint32_t* values, std::uint32_t count);
void read_naturals(BitReader& in, std::uint32_t* values, std::uint32_t count);

/// Numbers that gather round some centre. Equal ones cost nothing each.
void write_integers(BitWriter& out, const std::int32_t* values, std::uint32_t count);
void read_integers(BitReader& in, std::int32_t* values, std::uint32_t count);

/// A subset of `universe`.
void write_set(BitWriter& out, const Mask& set, const Mask& universe);
Mask read_set(BitReader& in, const Mask& universe);

}  // namespace tickhall::detail::codec
