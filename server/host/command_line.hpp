// Parses one command's flags with CLI11, which no other file includes.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "host/config.hpp"

namespace tickhall::detail {

inline constexpr int exit_failed = 1;
inline constexpr int exit_bad_usage = 2;

struct CommandSyntax {
  struct ExtraFlag {
    std::string name;
    std::string value_name;  ///< Empty for a switch.
    std::string help;
  };

  std::string program;
  std::string command;  ///< Empty for the server itself.
  std::string summary;
  std::string footer;
  /// The settings that it takes as flags. With any, it also takes --config.
  std::vector<const Setting*> settings;
  std::vector<ExtraFlag> extra_flags;
};

struct ParsedCommand {
  /// What --help or --version asks to print. If it is set, nothing else is.
  std::string answer;
  std::string config_path;
  std::vector<Assignment> settings;
  std::map<std::string, std::string, std::less<>> extra_flags;
  std::vector<std::string> words;
};

Result<ParsedCommand> parse_command(const CommandSyntax& syntax, std::span<const std::string> arguments);

/// Prints the answer to --help or --version, and returns the exit status.
int show_answer(const ParsedCommand& parsed);

/// Prints the error as one line on stderr, and returns `status`.
int complain(std::string_view program, const Error& error, int status);

}  // namespace tickhall::detail
