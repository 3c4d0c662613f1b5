#include "schema/lanes.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cfloat>
#include <cmath>
#include <numbers>

#include <tickhall/ecs/entity.hpp>

#include "schema/field_bytes.hpp"

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

namespace tickhall::detail {
namespace {

/// The largest float below 2^31.
constexpr float lane_limit = 2147483520.0F;

Lane round_to_lane(double scaled) {
  return std::isnan(scaled) ? 0 : static_cast<Lane>(std::rint(std::clamp<double>(scaled, -lane_limit, lane_limit)));
}

template <class Float>
Float finite_value(double value) {
  constexpr double largest = std::numeric_limits<Float>::max();
  return std::isnan(value) ? 0 : static_cast<Float>(std::clamp(value, -largest, largest));
}

/// `count` floats that lie `step` bytes apart. The vector loop and the scalar one give the same bits.
void quantise_floats(const std::byte* values, std::size_t step, std::size_t count, float scale, Lane* lanes) {
  std::size_t at = 0;
#if defined(__SSE2__)
  for (; at + 4 <= count; at += 4) {
    const auto value = [&](std::size_t next) { return read_as<float>(values + (at + next) * step); };
    __m128 scaled = _mm_mul_ps(_mm_setr_ps(value(0), value(1), value(2), value(3)), _mm_set1_ps(scale));
    scaled = _mm_and_ps(scaled, _mm_cmpord_ps(scaled, scaled));
    scaled = _mm_max_ps(_mm_min_ps(scaled, _mm_set1_ps(lane_limit)), _mm_set1_ps(-lane_limit));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(lanes + at), _mm_cvtps_epi32(scaled));
  }
#endif
  for (; at < count; ++at) lanes[at] = round_to_lane(read_as<float>(values + at * step) * scale);
}

/// The three smallest parts lie within 1/sqrt(2), which maps to the largest value of `bits` signed bits.
double quaternion_scale(const Field& field) { return ((1 << (field.bits - 1)) - 1) * std::numbers::sqrt2; }

void quantise_quaternion(const Field& field, const std::byte* value, Lane* lanes, std::size_t stride) {
  auto parts = read_as<std::array<float, 4>>(value);
  double length = 0;
  for (const double part : parts) length += part * part;
  if (!(length > 0 && length < DBL_MAX)) {
    parts = {0, 0, 0, 1};
    length = 1;
  }
  const auto largest = std::ranges::max_element(parts, {}, [](float part) { return std::abs(part); });
  const double scale = std::copysign(quaternion_scale(field) / std::sqrt(length), *largest);
  *lanes = static_cast<Lane>(largest - parts.begin());
  for (const float& part : parts) {
    if (&part != &*largest) *(lanes += stride) = round_to_lane(part * scale);
  }
}

void dequantise_quaternion(const Field& field, const Lane* lanes, std::size_t stride, std::byte* value) {
  const int largest = *lanes & 3;
  std::array<float, 4> parts{};
  double rest = 1;
  for (int index = 0; index < 4; ++index) {
    if (index == largest) continue;
    lanes += stride;
    const double part = std::clamp(*lanes / quaternion_scale(field), -1.0, 1.0);
    parts[index] = static_cast<float>(part);
    rest -= part * part;
  }
  parts[largest] = static_cast<float>(std::sqrt(std::max(rest, 0.0)));
  write_as(value, parts);
}

void quantise_leaf(const Leaf& leaf, const std::byte* value, Lane* lanes, std::size_t stride) {
  const Field& field = leaf.field;
  const auto split = [&](std::uint64_t bits) {
    lanes[0] = static_cast<Lane>(bits);
    if (leaf.lanes == 2) lanes[stride] = static_cast<Lane>(bits >> 32);
  };
  switch (field.type) {
    case FieldType::boolean:
      return split(*value != std::byte{0} ? 1 : 0);
    case FieldType::float32:
    case FieldType::asset:
    case FieldType::colour:
      return split(read_as<std::uint32_t>(value));
    case FieldType::float64:
      return split(field.precision > 0 ? round_to_lane(read_as<double>(value) / field.precision)
                                       : read_as<std::uint64_t>(value));
    case FieldType::entity: {
      const auto entity = read_as<Entity>(value);
      return split(std::uint64_t{entity.generation()} << 32 | entity.index());
    }
    case FieldType::quaternion:
      return quantise_quaternion(field, value, lanes, stride);
    case FieldType::array:
      return split(read_length(field, value));
    case FieldType::string: {
      const std::string_view text = read_string(field, value);
      lanes[0] = static_cast<Lane>(text.size());
      for (std::size_t word = 0; word + 1 < leaf.lanes; ++word) {
        std::array<char, 4> letters{};
        if (word * 4 < text.size()) text.copy(letters.data(), 4, word * 4);
        lanes[(word + 1) * stride] = std::bit_cast<Lane>(letters);
      }
      return;
    }
    default:
      return split(read_integer(field.type, value));
  }
}

void dequantise_string(const Field& field, const Lane* lanes, std::size_t stride, std::byte* value) {
  const std::size_t length = std::clamp<Lane>(lanes[0], 0, field.capacity);
  for (std::size_t at = 0; at < length; at += 4) {
    std::memcpy(value + sizeof(FieldLength) + at, &lanes[(at / 4 + 1) * stride], std::min<std::size_t>(4, length - at));
  }
  write_as(value, static_cast<FieldLength>(length));
  write_string(field, value, read_string(field, value));
}

bool is_stepped_float(const Field& field) { return field.type == FieldType::float32 && field.precision > 0; }

}  // namespace

void quantise(const Descriptor& descriptor, const std::byte* components, std::size_t count, Lane* lanes,
              std::size_t stride) {
  for (const Leaf& leaf : descriptor.leaves) {
    const std::byte* values = components + leaf.field.offset;
    Lane* first = lanes + leaf.first_lane * stride;
    if (is_stepped_float(leaf.field)) {
      quantise_floats(values, descriptor.size, count, static_cast<float>(1 / leaf.field.precision), first);
    } else {
      for (std::size_t at = 0; at < count; ++at) quantise_leaf(leaf, values + at * descriptor.size, first + at, stride);
    }
  }
}

void dequantise(const Descriptor& descriptor, const Lane* lanes, std::size_t stride, std::size_t count,
                std::byte* components) {
  const std::size_t size = descriptor.size;
  for (const Leaf& leaf : descriptor.leaves) {
    std::byte* values = components + leaf.field.offset;
    const Lane* first = lanes + leaf.first_lane * stride;
    if (const double precision = leaf.field.precision; is_stepped_float(leaf.field)) {
      for (std::size_t at = 0; at < count; ++at)
        write_as(values + at * size, static_cast<float>(first[at] * precision));
    } else {
      for (std::size_t at = 0; at < count; ++at) dequantise_leaf(leaf, first + at, stride, values + at * size);
    }
  }
}

void dequantise_leaf(const Leaf& leaf, const Lane* lanes, std::size_t stride, std::byte* value) {
  const Field& field = leaf.field;
  const auto low = static_cast<std::uint32_t>(lanes[0]);
  const std::uint32_t high = leaf.lanes == 2 ? lanes[stride] : 0;
  const std::uint64_t both = std::uint64_t{high} << 32 | low;
  const double stepped = lanes[0] * field.precision;
  switch (field.type) {
    case FieldType::boolean:
      return write_as(value, low != 0);
    case FieldType::float32:
      return write_as(value, finite_value<float>(field.precision > 0 ? stepped : std::bit_cast<float>(low)));
    case FieldType::float64:
      return write_as(value, finite_value<double>(field.precision > 0 ? stepped : std::bit_cast<double>(both)));
    case FieldType::asset:
    case FieldType::colour:
      return write_as(value, low);
    case FieldType::entity:
      return write_as(value, Entity::from(low & Entity::max_index, high & Entity::max_generation));
    case FieldType::quaternion:
      return dequantise_quaternion(field, lanes, stride, value);
    case FieldType::array:
      return write_as(value, static_cast<FieldLength>(std::clamp<Lane>(lanes[0], 0, field.capacity)));
    case FieldType::string:
      return dequantise_string(field, lanes, stride, value);
    default:
      write_integer(field.type, value, static_cast<std::int64_t>(both));
      if (!field.values.empty() && find_enum_value(field, read_integer(field.type, value)) == nullptr) {
        write_integer(field.type, value, field.values.front().value);
      }
  }
}

}  // namespace tickhall::detail
