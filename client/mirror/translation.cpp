#include "mirror/translation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>

#include "schema/field_bytes.hpp"

namespace tickhall::detail::codec {
namespace {

/// With any coarser step, a blend of extreme lanes could overflow a float.
constexpr double coarsest_step = 1e20;

bool reconcilable(const Leaf& remote, const Leaf& local) {
  const FieldType from = remote.field.type;
  const FieldType to = local.field.type;
  return from == to || (is_float(from) && is_float(to) && remote.field.precision > 0) ||
         (is_integer(from) && is_integer(to) && remote.lanes == local.lanes);
}

template <class Value>
Value leaf_value(const Leaf& leaf, const Lane* lanes, std::size_t stride) {
  Value value{};
  dequantise_leaf(leaf, lanes + leaf.first_lane * stride, stride, reinterpret_cast<std::byte*>(&value));
  return value;
}

template <class Real>
Real blend_value(Real from, Real to, double share) {
  const double value = from + (static_cast<double>(to) - from) * share;
  return std::abs(value) <= std::numeric_limits<Real>::max() ? static_cast<Real>(value) : from;
}

using QuaternionParts = std::array<float, 4>;

/// Along the shorter arc. Snapshots are close enough together for a normalised straight line.
QuaternionParts blend_value(QuaternionParts from, const QuaternionParts& to, double share) {
  if (share == 0 || from == to) return from;
  float dot = 0;
  for (std::size_t i = 0; i < 4; ++i) dot += from[i] * to[i];
  float squares = 0;
  for (std::size_t i = 0; i < 4; ++i) {
    from[i] += ((dot < 0 ? -to[i] : to[i]) - from[i]) * static_cast<float>(share);
    squares += from[i] * from[i];
  }
  for (float& part : from) part /= std::sqrt(squares);
  return from;
}

}  // namespace

Translation::Translation(const Descriptor& remote, const Descriptor& local) {
  auto expected = remote.leaves.begin();
  pairs_.reserve(local.leaves.size());
  for (const Leaf& wanted : local.leaves) {
    const bool in_step = expected != remote.leaves.end() && expected->path == wanted.path;
    const auto offered = in_step ? expected : std::ranges::find(remote.leaves, wanted.path, &Leaf::path);
    if (offered == remote.leaves.end() || !reconcilable(*offered, wanted)) continue;
    expected = offered + 1;
    Leaf& leaf = pairs_.emplace_back(Pair{wanted, offered->lanes}).leaf;
    leaf.first_lane = offered->first_lane;
    leaf.field.precision = offered->field.precision;
    leaf.field.bits = offered->field.bits;
    if (leaf.field.type != FieldType::string) leaf.lanes = offered->lanes;

    const Field& field = leaf.field;
    if (!offered->field.interpolated || !(is_float(field.type) || field.type == FieldType::quaternion)) {
      snaps_ = true;
    } else if (field.type == FieldType::float32 && field.precision > 0 && field.precision < coarsest_step) {
      steps_.push_back({leaf.first_lane, field.offset, field.precision});
    } else {
      blended_.push_back(pairs_.size() - 1);
    }
  }
}

void Translation::read(const Lane* lanes, std::size_t stride, std::byte* component) const {
  for (const auto& [leaf, remote_lanes] : pairs_) {
    const Lane* const first = lanes + leaf.first_lane * stride;
    if (remote_lanes >= leaf.lanes) {
      dequantise_leaf(leaf, first, stride, component + leaf.field.offset);
      continue;
    }
    // A string with less room on the server.
    std::vector<Lane> padded(leaf.lanes);
    for (std::size_t i = 0; i < remote_lanes; ++i) padded[i] = first[i * stride];
    dequantise_leaf(leaf, padded.data(), 1, component + leaf.field.offset);
  }
}

bool Translation::blend_others(const Lane* from, std::size_t from_stride, const Lane* to, std::size_t to_stride,
                               double share, std::byte* component) const {
  bool changed = false;
  for (const std::size_t index : blended_) {
    const Leaf& leaf = pairs_[index].leaf;
    const auto blend_as = [&]<class Value>(Value value) {
      value = blend_value(leaf_value<Value>(leaf, from, from_stride), leaf_value<Value>(leaf, to, to_stride), share);
      Value old;
      std::memcpy(&old, component + leaf.field.offset, sizeof old);
      changed |= old != value;
      std::memcpy(component + leaf.field.offset, &value, sizeof value);
    };
    if (leaf.field.type == FieldType::quaternion) blend_as(QuaternionParts{});
    if (leaf.field.type == FieldType::float32) blend_as(0.0F);
    if (leaf.field.type == FieldType::float64) blend_as(0.0);
  }
  return changed;
}

}  // namespace tickhall::detail::codec
