// Components as JSON, in both directions.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include <nlohmann/json_fwd.hpp>

#include <tickhall/error.hpp>

#include "schema/descriptor.hpp"

namespace tickhall::detail {

/// Appends a component as an object with its fields in declared order.
void append_json(std::string& out, const Descriptor& descriptor, const std::byte* component);

/// The same for only these of its fields.
void append_json(std::string& out, std::span<const Field> fields, const std::byte* component);

/// Appends one field. `value` points at the field's own bytes. A leaf of type `array` gives the length.
void append_json(std::string& out, const Field& field, const std::byte* value);

struct LeafChange {
  std::string path;
  std::string before;  ///< JSON.
  std::string after;
};

/// The values in which two components differ.
std::vector<LeafChange> changed_leaves(const Descriptor& descriptor, const std::byte* before, const std::byte* after);

/// Sets the fields that `object` names and leaves the others. Names match in any letter case. Enums and assets are
/// given by name, colours as "#rrggbb" or "#rrggbbaa", vectors as objects or arrays. An error names the field.
Status read_json(const nlohmann::json& object, const Descriptor& descriptor, std::byte* component);

/// The same from the text of a command, whose strings must be printable too. Safe on any bytes.
Status read_command_json(std::string_view text, const Descriptor& descriptor, std::byte* command);

/// For what another build may have written: a field that is gone or no longer fits is passed over.
void read_json_leniently(std::string_view text, const Descriptor& descriptor, std::byte* component);

}  // namespace tickhall::detail
