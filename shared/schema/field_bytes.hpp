// Reading and writing a field's bytes by its FieldType.
#pragma once

#include <charconv>
#include <cstddef>
#include <cstring>
#include <optional>
#include <string_view>

#include "schema/descriptor.hpp"

namespace tickhall::detail {

template <class T>
T read_as(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return value;
}

template <class T>
void write_as(std::byte* bytes, const T& value) {
  std::memcpy(bytes, &value, sizeof(T));
}

constexpr bool is_integer(FieldType type) { return type >= FieldType::int8 && type <= FieldType::uint64; }
constexpr bool is_float(FieldType type) { return type == FieldType::float32 || type == FieldType::float64; }

/// Calls `visit` with a zero of the C++ type of an integer field.
template <class Visit>
auto with_integer_type(FieldType type, Visit visit) {
  switch (type) {
    case FieldType::int8:
      return visit(std::int8_t{});
    case FieldType::uint8:
      return visit(std::uint8_t{});
    case FieldType::int16:
      return visit(std::int16_t{});
    case FieldType::uint16:
      return visit(std::uint16_t{});
    case FieldType::int32:
      return visit(std::int32_t{});
    case FieldType::uint32:
      return visit(std::uint32_t{});
    case FieldType::int64:
      return visit(std::int64_t{});
    default:
      return visit(std::uint64_t{});
  }
}

/// A uint64 comes back with the same bits.
inline std::int64_t read_integer(FieldType type, const std::byte* bytes) {
  return with_integer_type(type, [&]<class T>(T) { return static_cast<std::int64_t>(read_as<T>(bytes)); });
}

inline void write_integer(FieldType type, std::byte* bytes, std::int64_t value) {
  with_integer_type(type, [&]<class T>(T) { write_as(bytes, static_cast<T>(value)); });
}

inline const EnumValue* find_enum_value(const Field& field, std::int64_t value) {
  for (const EnumValue& known : field.values) {
    if (known.value == value) return &known;
  }
  return nullptr;
}

/// Strings and arrays start with their length.
using FieldLength = std::uint16_t;

inline std::size_t read_length(const Field& field, const std::byte* bytes) {
  const auto length = read_as<FieldLength>(bytes);
  return length < field.capacity ? length : field.capacity;
}

inline std::string_view read_string(const Field& field, const std::byte* bytes) {
  return {reinterpret_cast<const char*>(bytes + sizeof(FieldLength)), read_length(field, bytes)};
}

/// Keeps as much of `text` as fits and is well-formed. `text` may be the field's own.
void write_string(const Field& field, std::byte* bytes, std::string_view text);

/// "#rrggbb" or "#rrggbbaa", as 0xRRGGBBAA.
inline std::optional<std::uint32_t> parse_colour(std::string_view text) {
  if ((text.size() != 7 && text.size() != 9) || text[0] != '#') return std::nullopt;
  std::uint32_t value = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data() + 1, end, value, 16).ptr != end) return std::nullopt;
  return text.size() == 7 ? value << 8 | 0xFF : value;
}

}  // namespace tickhall::detail
