// What the programs' command lines have in common: flags, --help, --version, errors and exit statuses.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/parse.hpp"

namespace tickhall::detail {

inline constexpr int exit_failed = 1;
inline constexpr int exit_bad_usage = 2;

struct CommandFailure {
  Error error;
  int exit_status = exit_failed;
};

/// Nothing means success.
using CommandOutcome = std::optional<CommandFailure>;

inline CommandFailure job_failed(Error error) { return {std::move(error), exit_failed}; }
inline CommandFailure bad_input(Error error) { return {std::move(error), exit_bad_usage}; }

struct Flag {
  /// Called for each time that the flag is given. A switch that stands alone has the value "true".
  using Reader = std::function<Status(std::string_view value)>;

  std::string name;        ///< Without the dashes in front.
  std::string value_name;  ///< Empty for a switch.
  std::string help;
  Reader read;
  std::string group = "Options";
};

/// Readers that store the value, so the last one given counts.
Flag::Reader into(std::string& out);
Flag::Reader into(std::filesystem::path& out);
Flag::Reader into(bool& out);

template <class Out, class Number>
Flag::Reader into(Out& out, Number low, Number high) {
  return [&out, low, high](std::string_view text) { return assign(parse_number(text, low, high), out); };
}

struct CommandSyntax {
  std::string program;
  /// Each way to call it, after the program's name.
  std::vector<std::string> usage;
  std::string summary;
  std::string footer;
  std::vector<Flag> flags;

  /// Adds flags under a heading of their own.
  void add_group(const std::string& group, std::vector<Flag> more);
};

struct ParsedCommand {
  /// What --help or --version asks to print. If it is set, nothing else is.
  std::string answer;
  std::vector<std::string> words;
  /// The names of the flags that were given.
  std::set<std::string> given;
};

/// Reads the flags in the order of `syntax`, and leaves the other words.
Result<ParsedCommand> parse_command(const CommandSyntax& syntax, std::span<const std::string> arguments);

/// Parses, and then answers --help or --version, or else calls `run`. A failure is printed as one line on stderr.
/// Returns the exit status.
int run_command(const CommandSyntax& syntax, std::span<const std::string> arguments,
                const std::function<CommandOutcome(const ParsedCommand&)>& run);

/// What follows the program's name.
std::vector<std::string> arguments_of(int argc, const char* const* argv);

Error unexpected_argument(std::string_view word);

}  // namespace tickhall::detail
