// A component schema as the generator sees it, between reading the .fbs file and writing the header.
#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <vector>

#include <tickhall/bytes.hpp>
#include <tickhall/error.hpp>

#include "schema/descriptor.hpp"

namespace tickhall::detail {

/// Where the engine's types go, apart from those of its first release. It is an inline namespace, so they are named as
/// any other, and yet are not the same type as a game's own of that name.
inline constexpr std::string_view engine_space = "tickhall::engine";

/// What enums, structs and their members have in common.
struct Declaration {
  std::string name;
  std::string space;  ///< The C++ namespace, such as "my::game".
  std::vector<std::string> comment;
};

struct SchemaEnum : Declaration {
  std::string underlying;
  std::vector<EnumValue> values;
};

struct SchemaMember : Declaration {
  std::string type;
  std::string initial;  ///< What goes between the braces of its initialiser.
};

struct SchemaStruct : Declaration {
  bool record = false;
  std::vector<SchemaMember> members;
  Descriptor descriptor;
};

struct SchemaModel {
  std::set<std::string> includes;
  std::vector<SchemaEnum> enums;
  std::vector<SchemaStruct> structs;  ///< Each after the records that it holds.
};

/// `folders` are searched for included schemas, after the file's own.
Result<SchemaModel> read_schema(const std::filesystem::path& file, std::span<const std::string> folders);

/// The struct that stands for the whole schema: "my_game" gives "MyGameSchema". And its namespace.
std::string schema_name(const std::string& stem);
std::string schema_space(const SchemaModel& schema);

/// `stem` is the schema's file name without its extension.
std::string write_header(const SchemaModel& schema, const std::string& stem);

/// A source file by which a game built with tickhall_game uses the schema unasked.
std::string write_registration(const SchemaModel& schema, const std::string& stem);

/// A source file by which such a game finds `content` as Game::file(name).
std::string write_embedding(std::string_view name, ByteView content, std::string_view game);

}  // namespace tickhall::detail
