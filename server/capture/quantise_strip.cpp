#include "capture/quantise_strip.hpp"

#include <algorithm>
#include <bit>

#include "base/wide.hpp"

namespace tickhall::detail::codec {
namespace {

bool is_stepped_vector(const Descriptor& descriptor) {
  return descriptor.leaves.size() == 3 && descriptor.size == 3 * sizeof(float) &&
         std::ranges::all_of(descriptor.leaves, [&](const Leaf& leaf) {
           return leaf.field.type == FieldType::float32 && leaf.field.offset == leaf.first_lane * sizeof(float) &&
                  leaf.field.precision > 0 && leaf.field.precision == descriptor.leaves[0].field.precision;
         });
}

/// Adding 1.5 * 2^23 rounds half to even and leaves the integer in the float's low bits. That holds within 2^22 of
/// zero, so this returns false if any value is further out or not a number.
bool quantise_vectors(const float* values, float scale, Strip& strip) {
  return run_wide([values, scale, count = std::size_t{strip.count}, lanes = strip.lane(0)] {
    constexpr float shifter = 0x1.8p23F;
    constexpr auto shifter_bits = std::bit_cast<std::uint32_t>(shifter);
    constexpr std::uint32_t exponent_bits = 0xFF800000;
    std::array<Lane, 3 * block_rows> rounded;
    std::uint32_t strays = 0;
    const auto round = [&](std::size_t first, std::size_t end) {
      for (std::size_t i = first; i < end; ++i) {
        const auto bits = std::bit_cast<std::uint32_t>(values[i] * scale + shifter);
        strays |= bits ^ shifter_bits;
        rounded[i] = static_cast<Lane>(bits - shifter_bits);
      }
    };
    // A little at a time, between the loads of where these go and of the values that most likely come next.
    constexpr std::size_t piece = 64;
    std::size_t done = 0;
    for (; done + piece <= 3 * count; done += piece) {
      prefetch_all(lanes + done, piece);
      // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie past the column, where a pointer may not be stepped to.
      prefetch_all(reinterpret_cast<const float*>(reinterpret_cast<std::uintptr_t>(values + done) + 12 * count), piece);
      round(done, done + piece);
    }
    round(done, 3 * count);
    for (std::size_t i = 0; i < count; ++i) {
      lanes[i] = rounded[3 * i];
      lanes[count + i] = rounded[3 * i + 1];
      lanes[2 * count + i] = rounded[3 * i + 2];
    }
    return (strays & exponent_bits) == 0;
  });
}

}  // namespace

void quantise_strip(const Descriptor& descriptor, const std::byte* components, Strip& strip) {
  if (is_stepped_vector(descriptor)) {
    const auto scale = static_cast<float>(1 / descriptor.leaves[0].field.precision);
    if (quantise_vectors(reinterpret_cast<const float*>(components), scale, strip)) return;
  }
  quantise(descriptor, components, strip.count, strip.lane(0), strip.count);
}

}  // namespace tickhall::detail::codec
