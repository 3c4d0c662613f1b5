// Another program that is run, such as a server or a build, with its output at hand.
#pragma once

#include <functional>

#include "platform/platform.hpp"

namespace tickhall::detail {

/// Beside this program, or else on the PATH. Empty if there is none.
std::filesystem::path find_program(std::string_view name);

/// Why a program ended: the last line of its `errors`, or else its status.
std::string last_words(std::string_view errors, int status);

/// The address that a server's output says it listens on. Empty if there is none.
std::string_view listening_address(std::string_view output);

/// Destroying it kills the program.
class Tool {
 public:
  static constexpr std::chrono::seconds patience{60};

  /// Its output goes to files that are named after `stem`. It works in `folder`, or else in ours.
  static Result<Tool> start(const std::filesystem::path& program, std::vector<std::string> arguments,
                            const std::filesystem::path& stem, const std::filesystem::path& folder = {});

  std::optional<int> exit_status() { return process_->exit_status(); }
  /// Waits until it has ended, or `done` holds. False if that takes longer than `patience`.
  bool await(const std::function<bool()>& done);
  /// The same, until a server has printed its address. Returns its output so far.
  std::string await_listening();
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
