// Runs the real programs from tests and benchmarks.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "platform/platform.hpp"
#include "support/files.hpp"

namespace tickhall::test {

/// Long enough for a sanitised build on a busy machine. Waits end as soon as their condition holds.
inline constexpr std::chrono::seconds patience{60};

/// A word of a command line. A path converts to a plain string only on POSIX.
struct Argument : std::string {
  Argument(const char* text) : std::string(text) {}
  Argument(std::string text) : std::string(std::move(text)) {}
  Argument(const std::filesystem::path& path) : std::string(path.string()) {}
};

using Arguments = std::vector<Argument>;

/// Asks again and again until `condition` holds; false if patience runs out first.
bool eventually(const std::function<bool()>& condition);

/// A running program. It is killed when this is destroyed.
class Process {
 public:
  /// `program` is a built program's name, such as "tickhall-server", or a path. `environment` holds NAME=VALUE pairs
  /// to add; inherited TICKHALL_* variables are removed, and the folder of settings is a scratch one unless given.
  Process(const std::filesystem::path& program, const Arguments& arguments, const Arguments& environment = {},
          const std::filesystem::path& folder = {});

  /// The first whole line of stdout or stderr that holds `text`; nothing if the program ends or time runs out first.
  std::optional<std::string> wait_for_line(std::string_view text, std::chrono::milliseconds timeout = patience);
  /// A server's "127.0.0.1:PORT", from its "listening on" line. Throws, with the program's output, if there is none.
  std::string wait_for_address();
  /// The exit status, or 128 plus the signal that ended it. Past the timeout it is killed, which gives 137.
  int wait(std::chrono::milliseconds timeout = patience);
  /// Asks it to stop, and waits.
  int stop();
  void kill() { child_->kill(); }
  bool running() { return !child_->exit_status(); }
  int id() const { return static_cast<int>(child_->id()); }

  /// All of stdout, or of stderr, so far.
  std::string output() const;
  std::string errors() const;

 private:
  ScratchFolder folder_;
  std::unique_ptr<detail::ChildProcess> child_;
};

struct Finished {
  int status = 0;
  std::string output;
  std::string errors;
};

/// Runs a program to its end.
Finished run(const std::filesystem::path& program, const Arguments& arguments, const Arguments& environment = {},
             const std::filesystem::path& folder = {});

}  // namespace tickhall::test
