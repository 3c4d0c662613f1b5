// Runs the real programs from tests and benchmarks.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/files.hpp"

namespace tickhall::test {

/// Long enough for a sanitised build on a busy machine. Waits end as soon as their condition holds.
inline constexpr std::chrono::seconds patience{60};

/// Asks again and again until `condition` holds; false if patience runs out first.
bool eventually(const std::function<bool()>& condition);

/// A running program. It is killed when this is destroyed, or when the thread that started it ends.
class Process {
 public:
  /// `program` is a built program's name, such as "tickhall-server", or a path. `environment` holds NAME=VALUE pairs
  /// to add; inherited TICKHALL_* variables are removed, and XDG_CONFIG_HOME is a scratch folder unless given.
  Process(const std::filesystem::path& program, const std::vector<std::string>& arguments,
          const std::vector<std::string>& environment = {});
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// The first whole line of stdout or stderr that holds `text`; nothing if the program ends or time runs out first.
  std::optional<std::string> wait_for_line(std::string_view text, std::chrono::milliseconds timeout = patience);
  /// A server's "127.0.0.1:PORT", from its "listening on" line. Throws, with the program's output, if there is none.
  std::string wait_for_address();
  /// The exit status, or 128 plus the signal that ended it. Past the timeout it is killed, which gives 137.
  int wait(std::chrono::milliseconds timeout = patience);
  /// Sends SIGTERM and waits.
  int stop();
  void signal(int number);
  bool running();
  int id() const { return id_; }

  /// All of stdout, or of stderr, so far.
  std::string output() const;
  std::string errors() const;
  /// User and system time so far.
  std::chrono::duration<double> cpu_time() const;
  /// The most resident memory so far, in bytes.
  std::size_t peak_memory() const;

 private:
  ScratchFolder folder_;
  int id_ = 0;
  std::optional<int> status_;
  std::chrono::duration<double> final_cpu_time_{};
  std::size_t final_peak_memory_ = 0;
};

struct Finished {
  int status = 0;
  std::string output;
  std::string errors;
};

/// Runs a program to its end.
Finished run(const std::filesystem::path& program, const std::vector<std::string>& arguments,
             const std::vector<std::string>& environment = {});

}  // namespace tickhall::test
