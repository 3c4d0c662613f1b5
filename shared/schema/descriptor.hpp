// A component's description at run time. Snapshots, recordings, saves, JSON and the inspector all work from it.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tickhall::detail {

/// The numbers are stored in files: append only.
enum class FieldType : std::uint8_t {
  boolean,
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float32,
  float64,
  quaternion,
  entity,
  asset,
  colour,
  string,
  array,
  record,
};

/// Which clients are sent a replicated component.
enum class Audience : std::uint8_t { everyone, owner, team };

enum class Role : std::uint8_t { component, singleton, event };

/// What the engine does with a type, beyond storing it.
enum class Duty : std::uint8_t { none, command, profile };

/// Starts the name of each type in the schema namespace tickhall.engine. No game's type can have such a name.
inline constexpr std::string_view engine_prefix = "tickhall.";

/// As it is written in C++.
constexpr std::string_view bare_name(std::string_view name) {
  return name.substr(name.starts_with(engine_prefix) ? engine_prefix.size() : 0);
}

struct EnumValue {
  std::string name;
  std::int64_t value = 0;
};

struct Field {
  std::string name;
  FieldType type = FieldType::record;
  double precision = 0;           ///< Step to which a float replicates; 0 sends its exact bits.
  std::uint8_t bits = 0;          ///< Bits for each of a quaternion's three smallest parts.
  std::uint16_t capacity = 0;     ///< Most bytes of a string, or elements of an array.
  bool interpolated = false;      ///< Clients blend it between snapshots.
  std::vector<EnumValue> values;  ///< Not empty if this integer is an enum.
  std::vector<Field> fields;      ///< A record's members, or an array's one element.
  std::uint32_t offset = 0;       ///< In bytes, from the start of the enclosing record or array.
  std::uint32_t size = 0;
};

/// One indivisible value of a component: a number, a quaternion, a string or, with type `array`, an array's length.
struct Leaf {
  std::string path;  ///< Such as "x" or "rows[2].name".
  Field field;       ///< With `offset` counted from the start of the component.
  /// Replication sees a component as a row of 32-bit integers, its lanes. These are this leaf's.
  std::uint32_t first_lane = 0;
  std::uint32_t lanes = 0;
};

struct Descriptor {
  std::string name;
  Role role = Role::component;
  bool replicated = false;
  Audience audience = Audience::everyone;
  Duty duty = Duty::none;
  std::vector<Field> fields;

  std::uint32_t size = 0;   ///< Of the C++ struct; 0 for a tag.
  std::uint32_t lanes = 0;  ///< Of all leaves together.
  std::vector<Leaf> leaves;
};

/// The fields of a command that its client fills in.
inline std::span<const Field> without_sender(const Descriptor& command) {
  return std::span(command.fields).first(command.fields.empty() ? 0 : command.fields.size() - 1);
}

}  // namespace tickhall::detail
