// Components as JSON, in both directions.
#pragma once

#include <cstddef>
#include <string>

#include <nlohmann/json_fwd.hpp>

#include <tickhall/error.hpp>

#include "schema/descriptor.hpp"

namespace tickhall::detail {

/// Appends a component as an object with its fields in declared order.
void append_json(std::string& out, const Descriptor& descriptor, const std::byte* component);

/// Appends one field. `value` points at the field's own bytes. A leaf of type `array` gives the length.
void append_json(std::string& out, const Field& field, const std::byte* value);

/// Sets the fields that `object` names and leaves the others. Names match in any letter case. Enums and assets are
/// given by name, colours as "#rrggbb" or "#rrggbbaa", vectors as objects or arrays. An error names the field.
Status read_json(const nlohmann::json& object, const Descriptor& descriptor, std::byte* component);

}  // namespace tickhall::detail
