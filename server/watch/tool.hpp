// A program that `watch` runs, with its output at hand.
#pragma once

#include "platform/platform.hpp"

namespace tickhall::detail {

/// Beside this program, or else on the PATH. Empty if there is none.
std::filesystem::path find_program(std::string_view name);

/// Destroying it kills the program.
class Tool {
 public:
  /// Its output goes to files that are named after `stem`.
  static Result<Tool> start(const std::filesystem::path& program, std::vector<std::string> arguments,
                            const std::filesystem::path& stem);

  std::optional<int> exit_status() { return process_->exit_status(); }
  /// Asks it to end, and waits. After ten seconds it is killed.
  int stop();

  /// The whole lines that have come since the last call.
  std::string take_output() { return output_.take(); }
  std::string take_errors() { return errors_.take(); }

 private:
  struct Tail {
    std::string take();

    std::filesystem::path file;
    std::uintmax_t taken = 0;
  };

  Tool(std::unique_ptr<ChildProcess> process, const ChildOptions& options)
      : process_(std::move(process)), output_{options.output}, errors_{options.errors} {}

  std::unique_ptr<ChildProcess> process_;
  Tail output_;
  Tail errors_;
};

}  // namespace tickhall::detail
