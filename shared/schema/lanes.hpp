// Converts between a component's C++ bytes and its lanes: the 32-bit integers that replication carries.
//
//   bool, integers up to 32 bits, asset, colour, array length   1 lane
//   64-bit integers                                             2 lanes: low, high
//   entity                                                      2 lanes: index, generation
//   float with a precision      1 lane: value / precision, rounded half to even and saturated; NaN gives 0
//   float without               its bits: 1 lane, or 2 for a double
//   quaternion                  4 lanes: which part is largest, then the other three, signed, in `bits` bits each
//   string                      1 lane of length, then 4 bytes to a lane, zero past the end
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "schema/descriptor.hpp"

namespace tickhall::detail {

using Lane = std::int32_t;

/// Quantises `count` consecutive components. Lane `l` of component `i` goes to `lanes[l * stride + i]`.
void quantise(const Descriptor& descriptor, const std::byte* components, std::size_t count, Lane* lanes,
              std::size_t stride);

/// The reverse. Any lanes give a valid component: lengths and enums in range, finite floats, well-formed UTF-8.
void dequantise(const Descriptor& descriptor, const Lane* lanes, std::size_t stride, std::size_t count,
                std::byte* components);

/// One leaf of one component. `lanes` points at the leaf's first lane and `value` at the leaf's own bytes.
void dequantise_leaf(const Leaf& leaf, const Lane* lanes, std::size_t stride, std::byte* value);

}  // namespace tickhall::detail
