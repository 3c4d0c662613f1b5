// tickhall-generate: turns a component schema into a C++ header.
#include <cstdio>

#include <tickhall/version.hpp>

#include "base/files.hpp"
#include "schema/generator/schema_model.hpp"

namespace {

constexpr const char* usage = R"(Turns a component schema into a C++ header.

Usage: tickhall-generate [--register] SCHEMA.fbs OUTPUT [FOLDER]...

Each FOLDER is searched for included schemas. In CMake, tickhall_components(TARGET SCHEMA.fbs) runs it for you.

Options:
  --register  Write, in place of the header, a source file that adds the schema to tickhall::this_game

Example:
  tickhall-generate pong.fbs pong.hpp /usr/share/tickhall/schemas
)";

int fail(const std::string& message, int status) {
  std::fprintf(stderr, "%s\n", message.c_str());
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  using namespace tickhall;
  std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() == 1 && (arguments[0] == "--help" || arguments[0] == "--version")) {
    std::fputs(arguments[0] == "--help" ? usage : ("tickhall-generate " + std::string(version()) + "\n").c_str(),
               stdout);
    return 0;
  }
  const auto write = std::erase(arguments, "--register") > 0 ? detail::write_registration : detail::write_header;
  if (arguments.size() < 2) return fail("tickhall-generate: give a schema and a header; see --help", 2);
  const std::filesystem::path file = arguments[0];
  const Result<detail::SchemaModel> schema = detail::read_schema(file, std::span(arguments).subspan(2));
  if (!schema) return fail(schema.error().message, 2);
  const Status written = detail::write_file(arguments[1], bytes_of(write(*schema, file.stem().string())));
  return written ? 0 : fail(written.error().message, 1);
}
