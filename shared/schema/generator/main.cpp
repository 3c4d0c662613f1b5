// tickhall-generate: turns a component schema into a C++ header.
#include <cstdio>

#include <tickhall/version.hpp>

#include "base/files.hpp"
#include "schema/generator/schema_model.hpp"

namespace {

constexpr const char* usage = R"(Turns a component schema into a C++ header.

Usage: tickhall-generate [--register] SCHEMA.fbs OUTPUT [FOLDER]...
       tickhall-generate --embed FILE OUTPUT NAME [GAME]

Each FOLDER is searched for included schemas. In CMake, tickhall_components(TARGET SCHEMA.fbs) runs it for you.

Options:
  --register  Write, in place of the header, a source file that adds the schema to tickhall::this_game
  --embed     Write a source file that builds FILE under NAME into that game, or into the GameDefinition GAME

Example:
  tickhall-generate pong.fbs pong.hpp /usr/share/tickhall/schemas
)";

int fail(const std::string& message, int status) {
  std::fprintf(stderr, "%s\n", message.c_str());
  return status;
}

int write_output(const std::string& path, const std::string& code) {
  const tickhall::Status written = tickhall::detail::write_file(path, tickhall::bytes_of(code));
  return written ? 0 : fail(written.error().message, 1);
}

int embed(const std::vector<std::string>& arguments) {
  constexpr std::size_t max_bytes = std::size_t{16} << 20;
  if (arguments.size() != 3 && arguments.size() != 4)
    return fail("tickhall-generate: --embed takes a file, an output and a name; see --help", 2);
  const auto content = tickhall::detail::read_file(arguments[0], max_bytes);
  if (!content) return fail(content.error().message, 2);
  return write_output(arguments[1],
                      tickhall::detail::write_embedding(arguments[2], *content,
                                                        arguments.size() == 4 ? arguments[3] : "tickhall::this_game"));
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
  if (std::erase(arguments, "--embed") > 0) return embed(arguments);
  const auto write = std::erase(arguments, "--register") > 0 ? detail::write_registration : detail::write_header;
  if (arguments.size() < 2) return fail("tickhall-generate: give a schema and a header; see --help", 2);
  const std::filesystem::path file = arguments[0];
  const Result<detail::SchemaModel> schema = detail::read_schema(file, std::span(arguments).subspan(2));
  if (!schema) return fail(schema.error().message, 2);
  return write_output(arguments[1], write(*schema, file.stem().string()));
}
