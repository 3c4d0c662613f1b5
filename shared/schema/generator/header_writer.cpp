#include <algorithm>
#include <cctype>
#include <iterator>

#include <fmt/format.h>

#include "schema/descriptor_codec.hpp"
#include "schema/generator/schema_model.hpp"

namespace tickhall::detail {
namespace {

std::string comment_lines(const Declaration& declaration, std::string_view indent) {
  std::string text;
  for (const std::string& line : declaration.comment)
    text += fmt::format("{}///{}\n", indent, line.substr(0, line.find_last_not_of(" \\") + 1));
  return text;
}

std::string in_namespace(const std::string& space, const std::string& code) {
  if (space == engine_space) return in_namespace("tickhall::inline engine", code);
  return space.empty() ? "\n" + code : fmt::format("\nnamespace {} {{\n{}}}\n", space, code);
}

std::string enum_code(const SchemaEnum& made) {
  std::string code = comment_lines(made, "") + fmt::format("enum class {} : {} {{\n", made.name, made.underlying);
  for (const EnumValue& value : made.values) code += fmt::format("  {} = {},\n", value.name, value.value);
  return code + "};\n";
}

/// Position, Velocity and the like work as a Vec3.
bool is_vector(const Descriptor& descriptor) {
  const auto is_axis = [](const Field& field, char axis) {
    return field.type == FieldType::float32 && field.name == std::string(1, axis);
  };
  return std::ranges::equal(descriptor.fields, std::string_view("xyz"), is_axis);
}

/// Where a Vec3 is taken through a template, that keeps braces and a second such component from being ambiguous.
std::string vector_code(const std::string& name) {
  return fmt::format(R"(
  {1} vec() const {{ return {{x, y, z}}; }}
  operator {1}() const {{ return vec(); }}
  static {0} of(const {1}& v) {{ return {{v.x, v.y, v.z}}; }}
  {0}& operator=(const std::same_as<{1}> auto& v) {{ return *this = of(v); }}
  {0}& operator+=(const {1}& v) {{ return *this = of(vec() + v); }}
  {0}& operator-=(const {1}& v) {{ return *this = of(vec() - v); }}
  {0}& operator*=(float factor) {{ return *this = of(vec() * factor); }}
  {1} operator+(const {1}& v) const {{ return vec() + v; }}
  {1} operator-(const {1}& v) const {{ return vec() - v; }}
  {1} operator*(float factor) const {{ return vec() * factor; }}
  {1} operator/(float divisor) const {{ return vec() / divisor; }}
  friend {1} operator+(const std::same_as<{1}> auto& v, const {0}& self) {{ return v + self.vec(); }}
  friend {1} operator-(const std::same_as<{1}> auto& v, const {0}& self) {{ return v - self.vec(); }}
)",
                     name, "::tickhall::Vec3");
}

/// What goes between the quotes of a string literal.
std::string escaped(ByteView bytes) {
  std::string text;
  for (const std::uint8_t byte : bytes) text += fmt::format("\\{:o}", byte);
  return text;
}

std::string identity_code(const Descriptor& descriptor) {
  constexpr const char* kinds[] = {"component", "singleton", "event"};
  const Descriptor* const only[] = {&descriptor};
  const Bytes encoded = encode_descriptors(only);
  return fmt::format(
      "  static constexpr ::tickhall::Kind tickhall_kind = ::tickhall::Kind::{};\n"
      "  static constexpr std::string_view tickhall_name = \"{}\";\n"
      "  static constexpr std::string_view tickhall_schema{{\"{}\", {}}};\n{}",
      kinds[static_cast<int>(descriptor.role)], descriptor.name, escaped(encoded), encoded.size(),
      !has_padding(descriptor) ? "" : "  static constexpr bool tickhall_padded = true;\n");
}

std::string struct_code(const SchemaStruct& made) {
  std::string code = comment_lines(made, "") + fmt::format("struct {} {{\n", made.name);
  for (const SchemaMember& member : made.members)
    code += comment_lines(member, "  ") + fmt::format("  {} {}{{{}}};\n", member.type, member.name, member.initial);
  if (is_vector(made.descriptor)) code += vector_code(made.name);
  code += fmt::format("\n  friend bool operator==(const {0}&, const {0}&) = default;\n", made.name);
  if (!made.record) code += identity_code(made.descriptor);
  return code + fmt::format("}};\nstatic_assert(sizeof({}) == {});\n", made.name, std::max(made.descriptor.size, 1U));
}

}  // namespace

std::string schema_name(const std::string& stem) {
  std::string name;
  bool starts_word = true;
  for (const unsigned char letter : stem) {
    if (std::isalnum(letter) != 0) name += static_cast<char>(starts_word ? std::toupper(letter) : letter);
    starts_word = std::isalnum(letter) == 0;
  }
  return (name.empty() || std::isdigit(name[0]) != 0 ? "Game" : "") + name + "Schema";
}

std::string schema_space(const SchemaModel& schema) {
  return schema.structs.empty() ? "" : schema.structs.back().space;
}

std::string write_registration(const SchemaModel& schema, const std::string& stem) {
  const std::string space = schema_space(schema);
  return fmt::format(
      "// Generated from {0}.fbs by tickhall-generate. It makes the schema's types known to tickhall::this_game.\n"
      "#include <{0}.hpp>\n\n#include <tickhall/detail/own_parts.hpp>\n#include <tickhall/this_game.hpp>\n\n"
      "static const ::tickhall::detail::OwnSchema own{1}(::tickhall::this_game, \"{1}\",\n"
      "    [](::tickhall::World& world) {{ world.use<{2}::{1}>(); }});\n",
      stem, schema_name(stem), space.empty() ? "" : "::" + space);
}

std::string write_embedding(std::string_view name, ByteView content, std::string_view game) {
  // A unity build holds several of these, so the variable is named after the file.
  std::string variable = "own_file_";
  for (const std::uint8_t byte : bytes_of(name)) variable += fmt::format("{:02x}", byte);
  return fmt::format(
      "// Generated by tickhall-generate. It builds a file into a game.\n"
      "#include <tickhall/detail/own_parts.hpp>\n\n"
      "namespace tickhall {{\nextern const GameDefinition this_game;\n}}\n\n"
      "static const ::tickhall::detail::OwnFile {}(::{}, \"{}\",\n    {{\"{}\", {}}});\n",
      variable, game, escaped(bytes_of(name)), escaped(content), content.size());
}

std::string write_header(const SchemaModel& schema, const std::string& stem) {
  std::string header = fmt::format(
      "// Generated from {}.fbs by tickhall-generate. Edit the schema, not this file.\n"
      "#pragma once\n\n#include <tickhall/fields.hpp>\n",
      stem);
  for (const std::string& include : schema.includes) header += fmt::format("#include <{}>\n", include);
  for (const SchemaEnum& made : schema.enums) header += in_namespace(made.space, enum_code(made));
  std::string types;
  for (const SchemaStruct& made : schema.structs) {
    header += in_namespace(made.space, struct_code(made));
    if (!made.record)
      types +=
          fmt::format("{}::{}{}", types.empty() ? " " : ", ", made.space.empty() ? "" : made.space + "::", made.name);
  }
  return header +
         in_namespace(schema_space(schema),
                      fmt::format("/// Stands for every type above, in World::use and Game::use.\nstruct {} {{\n"
                                  "  static void tickhall_use(auto& world) {{ world.template use<{}>(); }}\n}};\n",
                                  schema_name(stem), types));
}

}  // namespace tickhall::detail
