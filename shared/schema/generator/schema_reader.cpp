// Reads a schema with the FlatBuffers parser. Unlike a binary schema, it keeps the declared order and the comments.
#include <algorithm>
#include <cmath>
#include <regex>

#include <flatbuffers/idl.h>
#include <fmt/format.h>

#include "base/files.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"
#include "schema/descriptor_codec.hpp"
#include "schema/field_bytes.hpp"
#include "schema/generator/cpp_names.hpp"
#include "schema/generator/schema_model.hpp"

namespace tickhall::detail {
namespace {

namespace fb = flatbuffers;

constexpr std::size_t max_schema_bytes = 1 << 20;

/// Unwinds the reader; read_schema turns it into an Error.
struct SchemaFault {
  std::string message;
};

struct Scalar {
  fb::BaseType base;
  FieldType type;
  const char* spelling;
};

constexpr Scalar scalars[] = {
    {fb::BASE_TYPE_BOOL, FieldType::boolean, "bool"},           {fb::BASE_TYPE_CHAR, FieldType::int8, "std::int8_t"},
    {fb::BASE_TYPE_UCHAR, FieldType::uint8, "std::uint8_t"},    {fb::BASE_TYPE_SHORT, FieldType::int16, "std::int16_t"},
    {fb::BASE_TYPE_USHORT, FieldType::uint16, "std::uint16_t"}, {fb::BASE_TYPE_INT, FieldType::int32, "std::int32_t"},
    {fb::BASE_TYPE_UINT, FieldType::uint32, "std::uint32_t"},   {fb::BASE_TYPE_LONG, FieldType::int64, "std::int64_t"},
    {fb::BASE_TYPE_ULONG, FieldType::uint64, "std::uint64_t"},  {fb::BASE_TYPE_FLOAT, FieldType::float32, "float"},
    {fb::BASE_TYPE_DOUBLE, FieldType::float64, "double"}};

/// To the parser, "0" is the default of a string that has none.
constexpr std::string_view zero_in_disguise = "tickhall_zero";

std::string with_zeros_disguised(const std::string& source) {
  return std::regex_replace(source, std::regex(R"((string\s*=\s*)["']0["'])"),
                            fmt::format("$1\"{}\"", zero_in_disguise));
}

const Scalar* find_scalar(fb::BaseType base) {
  const Scalar* found = std::ranges::find(scalars, base, &Scalar::base);
  return found != std::end(scalars) ? found : nullptr;
}

std::optional<std::string> attribute(const fb::Definition& definition, const char* name) {
  const fb::Value* value = definition.attributes.Lookup(name);
  return value != nullptr ? std::optional(value->constant) : std::nullopt;
}

void require_cpp_name(const std::string& name) {
  if (std::string objection = objection_to(name); !objection.empty()) throw SchemaFault{std::move(objection)};
}

/// What the header declares beside the schema's own names.
void require_no_clash(const SchemaModel& model, const std::string& stem) {
  const auto refuse_if_taken = [&](const Declaration& declaration) {
    if (declaration.name != schema_name(stem) || declaration.space != schema_space(model)) return;
    throw SchemaFault{fmt::format("{} is the name of the struct that stands for {}.fbs: rename it, or the file",
                                  quote(declaration.name), stem)};
  };
  std::ranges::for_each(model.enums, refuse_if_taken);
  std::ranges::for_each(model.structs, refuse_if_taken);
}

Declaration declaration_of(const fb::Definition& definition) {
  require_cpp_name(definition.name);
  Declaration declaration{definition.name, "", definition.doc_comment};
  if (definition.defined_namespace == nullptr) return declaration;
  for (const std::string& part : definition.defined_namespace->components) {
    require_cpp_name(part);
    declaration.space += (declaration.space.empty() ? "" : "::") + part;
  }
  return declaration;
}

/// A decimal, or a fraction such as 1/512.
double parse_fraction(std::string_view text) {
  text = trim(text);
  if (const std::size_t slash = text.find('/'); slash != std::string_view::npos)
    return parse_fraction(text.substr(0, slash)) / parse_fraction(text.substr(slash + 1));
  const Result<double> value = parse_number<double>(text);
  if (!value) throw SchemaFault{quote(text) + " is not a number"};
  return *value;
}

std::string float_literal(double value, FieldType type) {
  if (!std::isfinite(value)) throw SchemaFault{"a default must be finite"};
  std::string text = fmt::format("{}", value);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return type == FieldType::float32 ? text + "F" : text;
}

std::string string_literal(std::string_view text) { return fmt::format("R\"text({})text\"", text); }

int whole_attribute(const fb::FieldDef& definition, const char* name, int otherwise, int most) {
  const std::optional<std::string> text = attribute(definition, name);
  if (!text && otherwise == 0)
    throw SchemaFault{fmt::format("a string or array needs a limit: add ({}: 32) or the like", name)};
  const double value = text ? parse_fraction(*text) : otherwise;
  if (!(value >= 1 && value <= most) || value != std::floor(value))
    throw SchemaFault{fmt::format("{} must be a whole number from 1 to {}", name, most)};
  return static_cast<int>(value);
}

bool holds_floats(const Field& field) {
  return is_float(field.type) || std::ranges::any_of(field.fields, holds_floats);
}

/// A field's precision and interpolation reach the floats inside it that have not set their own.
void pass_down(Field& field, double precision, bool interpolated) {
  if (is_float(field.type) && field.precision == 0) field.precision = precision;
  if (is_float(field.type) || field.type == FieldType::quaternion) field.interpolated |= interpolated;
  for (Field& inner : field.fields) pass_down(inner, precision, interpolated);
}

class SchemaReader {
 public:
  SchemaModel read(const fb::Parser& parser) {
    for (const fb::EnumDef* definition : parser.enums_.vec) {
      if (definition->generated) continue;
      if (definition->is_union)
        throw SchemaFault{definition->name + ": unions are not supported: use a component for each case"};
      model_.enums.push_back({declaration_of(*definition), find_scalar(definition->underlying_type.base_type)->spelling,
                              enum_values(*definition)});
    }
    for (const fb::StructDef* definition : parser.structs_.vec) {
      if (!definition->generated) read_struct(*definition);
    }
    return std::move(model_);
  }

 private:
  struct Typed {
    Field field;
    std::string spelling;
    std::string initial;
  };

  static std::vector<EnumValue> enum_values(const fb::EnumDef& definition) {
    if (attribute(definition, "bit_flags"))
      throw SchemaFault{definition.name + ": bit_flags is not supported: use an integer field"};
    std::vector<EnumValue> values;
    for (const fb::EnumVal* value : definition.Vals()) {
      require_cpp_name(value->name);
      values.push_back({value->name, value->GetAsInt64()});
    }
    return values;
  }

  /// The C++ name of a type, whose header is included if it comes from another schema.
  std::string refer_to(const fb::Definition& definition) {
    const std::string space = declaration_of(definition).space;
    if (definition.generated)
      model_.includes.insert((space == "tickhall"     ? "tickhall/"
                              : space == engine_space ? "tickhall/detail/"
                                                      : "") +
                             std::filesystem::path(definition.file).stem().string() + ".hpp");
    return (space.empty() ? "::" : "::" + space + "::") + definition.name;
  }

  Typed read_scalar(const Scalar& scalar, const fb::EnumDef* enumeration, const std::string& initial) {
    Typed typed{{.type = scalar.type}, scalar.spelling, initial};
    if (scalar.type == FieldType::boolean) typed.initial = initial == "0" || initial == "false" ? "false" : "true";
    if (scalar.type == FieldType::uint64) typed.initial += "U";
    if (is_float(scalar.type)) typed.initial = float_literal(parse_fraction(initial), scalar.type);
    if (enumeration != nullptr) {
      typed.field.values = enum_values(*enumeration);
      typed.spelling = refer_to(*enumeration);
    }
    return typed;
  }

  static Typed read_built_in(const std::string& name, const fb::FieldDef& definition) {
    const std::optional<std::string> initial = attribute(definition, "initial");
    Typed typed{{}, "::tickhall::" + name, ""};
    if (name == "Vec2" || name == "Vec3") {
      const std::size_t size = name == "Vec2" ? 2 : 3;
      const std::string text = initial.value_or(size == 2 ? "0, 0" : "0, 0, 0");
      const std::vector<std::string_view> parts = split(text, ',');
      if (parts.size() != size)
        throw SchemaFault{fmt::format("the initial value of a {} is {} numbers with commas between", name, size)};
      for (std::size_t axis = 0; axis < size; ++axis) {
        typed.field.fields.push_back({.name = std::string(1, "xyz"[axis]), .type = FieldType::float32});
        typed.initial += (axis == 0 ? "" : ", ") + float_literal(parse_fraction(parts[axis]), FieldType::float32);
      }
    } else if (name == "Colour") {
      const std::optional<std::uint32_t> colour = parse_colour(initial.value_or("#000000"));
      if (!colour) throw SchemaFault{"the initial value of a Colour is \"#rrggbb\" or \"#rrggbbaa\""};
      typed.field.type = FieldType::colour;
      typed.initial = fmt::format("::tickhall::rgb(0x{:06x}, {})", *colour >> 8, *colour & 0xFF);
    } else if (name == "AssetId") {
      typed.field.type = FieldType::asset;
      if (initial) typed.initial = string_literal(*initial);
    } else if (initial) {
      throw SchemaFault{"a field of type " + name + " takes no initial value"};
    } else if (name == "Quat") {
      typed.field = {.type = FieldType::quaternion,
                     .bits = static_cast<std::uint8_t>(whole_attribute(definition, "bits", 12, 24))};
      typed.initial = "1.0F, 0.0F, 0.0F, 0.0F";
    } else {
      typed.field.type = name == "Entity" ? FieldType::entity : FieldType::uint32;
    }
    return typed;
  }

  Typed read_type(const fb::Type& type, const fb::FieldDef& definition, const std::string& initial) {
    if (const Scalar* scalar = find_scalar(type.base_type)) {
      if (attribute(definition, "initial"))
        throw SchemaFault{"give a number its default with `= value`, not `initial`"};
      return read_scalar(*scalar, type.enum_def, initial);
    }
    if (fb::IsStruct(type) && std::filesystem::path(type.struct_def->file).filename() == "types.fbs")
      return read_built_in(type.struct_def->name, definition);
    if (type.base_type == fb::BASE_TYPE_STRUCT) {
      if (!attribute(*type.struct_def, "record"))
        throw SchemaFault{"to use it as a field, declare `table " + type.struct_def->name + " (record)`"};
      return {{.fields = read_struct(*type.struct_def).descriptor.fields}, refer_to(*type.struct_def), ""};
    }
    if (!fb::IsString(type) && !fb::IsVector(type))
      throw SchemaFault{"this type is not supported: see the field types in types.fbs"};
    const auto capacity = static_cast<std::uint16_t>(whole_attribute(definition, "max_length", 0, 0xFFFF));
    if (fb::IsString(type)) {
      std::optional<std::string> text = attribute(definition, "initial");
      if (!text && initial != "0") text = initial == zero_in_disguise ? "0" : initial;
      if (!attribute(definition, "initial") && text && text->size() > capacity)
        throw SchemaFault{"its default is longer than its max_length"};
      return {{.type = FieldType::string, .capacity = capacity},
              fmt::format("::tickhall::FixedString<{}>", capacity),
              text ? string_literal(*text) : ""};
    }
    if (type.element == fb::BASE_TYPE_STRING)
      throw SchemaFault{"an array of strings is not supported: put the string in a (record) table"};
    Typed element = read_type(type.VectorType(), definition, "0");
    element.field.name = "item";
    return {{.type = FieldType::array, .capacity = capacity, .fields = {element.field}},
            fmt::format("::tickhall::FixedArray<{}, {}>", element.spelling, capacity),
            ""};
  }

  void read_member(const fb::FieldDef& definition, SchemaStruct& made) {
    if (definition.IsScalarOptional())
      throw SchemaFault{"optional scalars are not supported: give a default, or use a component"};
    Typed typed = read_type(definition.value.type, definition, definition.value.constant);
    typed.field.name = definition.name;
    const std::optional<std::string> precision = attribute(definition, "precision");
    if (precision && !holds_floats(typed.field)) throw SchemaFault{"precision is only for floats and vectors"};
    pass_down(typed.field, precision ? parse_fraction(*precision) : 0,
              attribute(definition, "interpolated").has_value());
    made.members.push_back({declaration_of(definition), typed.spelling, typed.initial});
    made.descriptor.fields.push_back(std::move(typed.field));
  }

  static void read_table_attributes(const fb::StructDef& definition, SchemaStruct& made) {
    const auto has = [&](const char* name) { return attribute(definition, name).has_value(); };
    const auto refuse = [&](const char* why) { return SchemaFault{definition.name + ": " + why}; };
    Descriptor& descriptor = made.descriptor;
    descriptor.name = std::string(made.space == engine_space ? engine_prefix : "") + definition.name;
    descriptor.replicated = has("replicated");
    descriptor.role = has("singleton")                 ? Role::singleton
                      : has("event") || has("command") ? Role::event
                                                       : Role::component;
    descriptor.duty = has("command") ? Duty::command : has("profile") ? Duty::profile : Duty::none;
    made.record = has("record");
    const std::string audience = attribute(definition, "audience").value_or("everyone");
    descriptor.audience = audience == "owner"  ? Audience::owner
                          : audience == "team" ? Audience::team
                                               : Audience::everyone;
    if (definition.fixed) throw refuse("write `table`, not `struct`, so that its fields can have defaults");
    if (int{has("singleton")} + int{has("event")} + int{made.record} > 1)
      throw refuse("choose one of singleton, event and record");
    if (has("command") && (has("singleton") || made.record || has("profile") || descriptor.replicated))
      throw refuse("a command goes only from a client to the server, so it takes no other attribute");
    if (has("command") && definition.fields.Lookup("sender") != nullptr)
      throw refuse("every command gets the field sender by itself: leave it out");
    if (has("profile") && (descriptor.role != Role::component || made.record || definition.fields.vec.empty()))
      throw refuse("a profile is a component with at least one field");
    if (descriptor.audience == Audience::everyone && audience != "everyone")
      throw refuse("audience is \"owner\", \"team\" or \"everyone\"");
    if (descriptor.audience != Audience::everyone && (!descriptor.replicated || has("singleton")))
      throw refuse("only a replicated component or event has an audience");
    if (definition.fields.vec.empty() && !has("command") && (made.record || descriptor.role != Role::component))
      throw refuse("only a component may have no fields");
  }

  SchemaStruct read_struct(const fb::StructDef& definition) {
    if (std::ranges::count(path_, &definition) != 0)
      throw SchemaFault{definition.name + " contains itself: refer to it by Entity"};
    path_.push_back(&definition);
    SchemaStruct made{declaration_of(definition)};
    read_table_attributes(definition, made);
    for (const fb::FieldDef* field : definition.fields.vec) {
      try {
        if (!field->deprecated) read_member(*field, made);
      } catch (const SchemaFault& fault) {
        throw SchemaFault{fmt::format("{}.{}: {}", definition.name, field->name, fault.message)};
      }
    }
    if (made.descriptor.duty == Duty::command) {
      made.members.push_back(
          {{"sender", "", {" The avatar that sent it. The room fills it in."}}, "::tickhall::Entity", ""});
      made.descriptor.fields.push_back({.name = "sender", .type = FieldType::entity});
    }
    if (const Status laid = lay_out(made.descriptor); !laid) throw SchemaFault{laid.error().message};
    path_.pop_back();
    if (!definition.generated && written_.insert(&definition).second) model_.structs.push_back(made);
    return made;
  }

  SchemaModel model_;
  std::vector<const fb::StructDef*> path_;
  std::set<const fb::StructDef*> written_;
};

/// The parser's last line is its error; warnings come before it. Its own advice is for FlatBuffers, not for components.
Error parser_error(const fb::Parser& parser) {
  constexpr std::pair<std::string_view, std::string_view> advice[] = {
      {"must be declared before use", R"(; check its spelling, and start the schema with: include "types.fbs";)"},
      {"not defined", R"(; use a number, bool, string or array, include "types.fbs" for Vec2, Vec3, Quat, Entity, )"
                      "AssetId, Colour and Tick, or include the schema that declares it"}};
  constexpr std::pair<std::string_view, std::string_view> rewordings[] = {
      {"fixed-length array in table", "write an array as [int] (max_length: 4)"},
      {"nested vector types", "an array of arrays is not supported: put the inner one in a (record) table"}};
  const std::string message(split(trim(parser.error_), '\n').back());
  for (const auto& [sign, words] : advice) {
    if (message.find(sign) != std::string::npos) return {message + std::string(words)};
  }
  for (const auto& [sign, words] : rewordings) {
    if (const auto at = message.find(sign); at != std::string::npos)
      return {message.substr(0, at) + std::string(words)};
  }
  return {message};
}

}  // namespace

Result<SchemaModel> read_schema(const std::filesystem::path& file, std::span<const std::string> folders) {
  const Result<std::string> source = read_text_file(file, max_schema_bytes);
  if (!source) return source.error();
  std::vector<const char*> search;
  for (const std::string& folder : folders) search.push_back(folder.c_str());
  search.push_back(nullptr);
  fb::IDLOptions options;
  options.no_warnings = true;
  fb::Parser parser(options);
  if (!parser.Parse(with_zeros_disguised(*source).c_str(), search.data(), file.string().c_str()))
    return parser_error(parser);
  try {
    SchemaModel model = SchemaReader().read(parser);
    require_no_clash(model, file.stem().string());
    return model;
  } catch (const SchemaFault& fault) {
    return Error{file.string() + ": error: " + fault.message};
  }
}

}  // namespace tickhall::detail
