// The `new` subcommand: writes a small, complete game to start from.
#include <filesystem>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "commands/commands.hpp"
#include "commands/starter_files.hpp"

namespace tickhall::detail {
namespace {

constexpr std::size_t longest_project_name = 32;

constexpr std::string_view new_footer = R"(DIR must be new or empty. The game is named after it.

Example:
  {} new my-game)";

constexpr std::string_view steps_after_new = R"(Wrote the game {0}. In {1}, run:

  tickhall-server watch

That builds it, serves it and opens a client. Edit game.cpp, and the match goes on under the new code.
The server is build/{0}-server, and README.md says how to test and host it.
)";

/// The folder's name, reduced to what is safe in CMake, C++, a shell and an image's tag.
std::string project_name(const std::filesystem::path& folder) {
  std::string name;
  for (const char letter : to_lower(folder.filename().string())) {
    if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9')) {
      name += letter;
    } else if (!name.empty() && name.back() != '-' && name.back() != '_') {
      name += letter == '_' ? '_' : '-';
    }
  }
  name = name.substr(0, name.find_last_not_of("-_", longest_project_name - 1) + 1);
  // The engine has a target named tickhall-server.
  return name.empty() || name == "tickhall" ? "game" : name;
}

std::string with_project_name(std::string_view original, const std::string& name) {
  constexpr std::string_view word = "starter";
  std::string text(original);
  for (auto at = text.find(word); at != std::string::npos; at = text.find(word, at + name.size())) {
    text.replace(at, word.size(), name);
  }
  return text;
}

/// Returns the folder's full path.
Result<std::filesystem::path> make_empty_folder(const std::string& folder) {
  std::error_code problem;
  std::filesystem::create_directories(folder, problem);
  const bool empty = !problem && std::filesystem::is_empty(folder, problem);
  std::filesystem::path path = problem ? std::filesystem::path() : std::filesystem::canonical(folder, problem);
  if (problem) return Error{fmt::format("cannot make the folder {}: {}", quote(folder), problem.message())};
  if (!empty) return Error{fmt::format("{} is not empty; name a new folder", quote(folder))};
  return path;
}

CommandOutcome write_project(const ParsedCommand& parsed) {
  if (parsed.words.size() != 1) return bad_input({"new takes one folder, as in: new my-game"});
  const Result<std::filesystem::path> folder = make_empty_folder(parsed.words.front());
  if (!folder) return bad_input(folder.error());
  const std::string name = project_name(*folder);
  for (const StarterFile& file : starter_files()) {
    std::error_code ignored;
    std::filesystem::create_directories((*folder / file.name).parent_path(), ignored);
    const Status written = write_file(*folder / file.name, bytes_of(with_project_name(file.text, name)));
    if (!written) return job_failed(written.error());
  }
  fmt::print(steps_after_new, name, quote(parsed.words.front()));
  return {};
}

}  // namespace

int run_new(const Invocation& invocation) {
  const CommandSyntax syntax{.program = invocation.program,
                             .usage = {"new DIR"},
                             .summary = "Writes a small game with a schema, a test, a CMake project and a Dockerfile.",
                             .footer = fmt::format(new_footer, invocation.program)};
  return run_command(syntax, invocation.arguments, write_project);
}

}  // namespace tickhall::detail
