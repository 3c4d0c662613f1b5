// A component as clients get it.
#pragma once

#include <array>

#include "schema/lanes.hpp"
#include "schema/native.hpp"

namespace tickhall::detail {

template <class T>
T as_replicated(T value) {
  static const Descriptor& descriptor = descriptor_of<T>();
  // No field has more lanes than bytes.
  std::array<Lane, sizeof(T)> lanes{};
  auto* const bytes = reinterpret_cast<std::byte*>(&value);
  quantise(descriptor, bytes, 1, lanes.data(), 1);
  dequantise(descriptor, lanes.data(), 1, 1, bytes);
  return value;
}

}  // namespace tickhall::detail
