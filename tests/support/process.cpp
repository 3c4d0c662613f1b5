#include "support/process.hpp"

#include <stdexcept>
#include <thread>

#include "base/clock.hpp"
#include "base/files.hpp"

namespace tickhall::test {
namespace {

constexpr std::chrono::milliseconds check_interval{2};

detail::Environment child_environment(const Arguments& added, const std::filesystem::path& settings) {
  detail::Environment environment = detail::process_environment();
  std::erase_if(environment, [](const auto& variable) { return variable.first.starts_with("TICKHALL_"); });
  environment["XDG_CONFIG_HOME"] = environment["APPDATA"] = settings.string();
  environment["XDG_CACHE_HOME"] = environment["LOCALAPPDATA"] = (settings / "cache").string();
  // The first of a name counts.
  for (auto pair = added.rbegin(); pair != added.rend(); ++pair) {
    environment[pair->substr(0, pair->find('='))] = pair->substr(pair->find('=') + 1);
  }
  return environment;
}

std::optional<std::string> line_holding(const std::string& output, std::string_view text) {
  const std::size_t found = output.find(text);
  const std::size_t end = output.find('\n', found);
  if (end == std::string::npos) return std::nullopt;
  const std::size_t start = found == 0 ? 0 : output.rfind('\n', found - 1) + 1;
  return output.substr(start, end - start);
}

}  // namespace

bool eventually(const std::function<bool()>& condition) {
  for (const detail::Instant deadline = detail::Clock::now() + patience; detail::Clock::now() < deadline;) {
    if (condition()) return true;
    std::this_thread::sleep_for(check_interval);
  }
  return false;
}

Process::Process(const std::filesystem::path& program, const Arguments& arguments, const Arguments& environment,
                 const std::filesystem::path& folder) {
  const detail::ChildOptions options{.program = program.has_parent_path() ? program : built_program(program.string()),
                                     .arguments = {arguments.begin(), arguments.end()},
                                     .environment = child_environment(environment, folder_ / "config"),
                                     .folder = folder,
                                     .output = folder_ / "stdout",
                                     .errors = folder_ / "stderr"};
  Result<std::unique_ptr<detail::ChildProcess>> child = detail::ChildProcess::start(options);
  if (!child) throw std::runtime_error("cannot start " + options.program.string() + ": " + child.error().message);
  child_ = *std::move(child);
}

std::optional<std::string> Process::wait_for_line(std::string_view text, std::chrono::milliseconds timeout) {
  const detail::Instant deadline = detail::Clock::now() + timeout;
  for (;;) {
    const bool last_look = !running() || detail::Clock::now() >= deadline;
    if (auto line = line_holding(output(), text)) return line;
    if (auto line = line_holding(errors(), text)) return line;
    if (last_look) return std::nullopt;
    std::this_thread::sleep_for(check_interval);
  }
}

std::string Process::wait_for_address() {
  const std::optional<std::string> line = wait_for_line("listening on ");
  if (!line) throw std::runtime_error("the server did not start:\n" + output() + errors());
  return "127.0.0.1:" + std::to_string(std::stoi(line->substr(line->rfind(':') + 1)));
}

int Process::wait(std::chrono::milliseconds timeout) {
  const detail::Instant deadline = detail::Clock::now() + timeout;
  while (running()) {
    if (detail::Clock::now() >= deadline) kill();
    std::this_thread::sleep_for(check_interval);
  }
  return child_->exit_status().value_or(-1);
}

int Process::stop() {
  child_->ask_to_stop();
  return wait();
}

std::string Process::output() const { return text_in(folder_ / "stdout"); }

std::string Process::errors() const { return text_in(folder_ / "stderr"); }

Finished run(const std::filesystem::path& program, const Arguments& arguments, const Arguments& environment,
             const std::filesystem::path& folder) {
  Process process(program, arguments, environment, folder);
  const int status = process.wait();
  return {status, process.output(), process.errors()};
}

}  // namespace tickhall::test
