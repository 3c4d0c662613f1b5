// Descriptors as bytes (schemas/descriptors.fbs), for welcome messages, recordings and saves.
#pragma once

#include <span>
#include <vector>

#include <tickhall/bytes.hpp>
#include <tickhall/error.hpp>

#include "schema/descriptor.hpp"

namespace tickhall::detail {

inline constexpr std::size_t max_descriptors = 1024;
inline constexpr std::size_t max_component_bytes = 64 * 1024;
inline constexpr std::size_t max_leaves = 8192;
inline constexpr int max_field_depth = 8;
inline constexpr std::size_t max_name_bytes = 64;

/// Checks the declared fields against the limits, and fills in offsets, sizes, leaves and lanes.
Status lay_out(Descriptor& descriptor);

/// Whether its struct has bytes that belong to no field.
bool has_padding(const Descriptor& descriptor);

Bytes encode_descriptors(std::span<const Descriptor* const> descriptors);

/// Safe on any bytes at any alignment.
Result<std::vector<Descriptor>> decode_descriptors(ByteView bytes);

}  // namespace tickhall::detail
