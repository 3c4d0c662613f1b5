#include "schema/convert.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "schema/field_bytes.hpp"

namespace tickhall::detail {
namespace {

bool is_number(FieldType type) { return is_integer(type) || is_float(type); }

void convert_number(const Field& from, const std::byte* source, const Field& to, std::byte* target) {
  const long double value =
      from.type == FieldType::float32 ? read_as<float>(source)
      : from.type == FieldType::float64
          ? read_as<double>(source)
          : with_integer_type(from.type, [&]<class T>(T) { return static_cast<long double>(read_as<T>(source)); });
  const auto saturate = [&]<class T>(T) {
    using Limits = std::numeric_limits<T>;
    if (std::isnan(value)) return;
    write_as(target, value >= Limits::max()      ? Limits::max()
                     : value <= Limits::lowest() ? Limits::lowest()
                                                 : static_cast<T>(value));
  };
  if (to.type == FieldType::float32) return saturate(float{});
  if (to.type == FieldType::float64) return saturate(double{});
  with_integer_type(to.type, saturate);
}

/// A value whose name is gone becomes the field's default.
void convert_enum(const Field& from, const std::byte* source, const Field& to, std::byte* target) {
  const std::int64_t value = read_integer(from.type, source);
  const EnumValue* stored = find_enum_value(from, value);
  for (const EnumValue& known : to.values) {
    if (stored != nullptr ? known.name == stored->name : known.value == value)
      write_integer(to.type, target, known.value);
  }
}

}  // namespace

Converter::Converter(const Descriptor& from, const Descriptor& to) {
  std::map<std::string_view, const Field*> places;
  for (const Leaf& leaf : to.leaves) places[leaf.path] = &leaf.field;
  for (const Leaf& leaf : from.leaves) {
    const Field* place = places[leaf.path];
    const FieldType type = leaf.field.type;
    if (place != nullptr && (place->type == type || (is_number(type) && is_number(place->type)))) {
      pairs_.push_back({&leaf.field, place});
    } else {
      dropped_.push_back(from.name + "." + leaf.path);
    }
  }
}

void Converter::convert(const std::byte* from, std::byte* to) const {
  for (const Pair& pair : pairs_) {
    const std::byte* source = from + pair.from->offset;
    std::byte* target = to + pair.to->offset;
    if (!pair.to->values.empty() && is_integer(pair.from->type)) {
      convert_enum(*pair.from, source, *pair.to, target);
    } else if (pair.from->type != pair.to->type) {
      convert_number(*pair.from, source, *pair.to, target);
    } else if (pair.to->type == FieldType::boolean) {
      write_as(target, *source != std::byte{0});
    } else if (pair.to->type == FieldType::string) {
      write_string(*pair.to, target, read_string(*pair.from, source));
    } else if (pair.to->type == FieldType::array) {
      write_as(target,
               static_cast<FieldLength>(std::min<std::size_t>(read_length(*pair.from, source), pair.to->capacity)));
    } else {
      std::memcpy(target, source, pair.to->size);
    }
  }
}

}  // namespace tickhall::detail
