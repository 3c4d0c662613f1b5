#include "watch/tool.hpp"

#include <fstream>
#include <thread>

#include <fmt/format.h>

#include "base/text.hpp"

namespace tickhall::detail {

std::filesystem::path find_program(std::string_view name) {
  std::vector<std::filesystem::path> folders{program_path().parent_path()};
  for (const auto& [variable, value] : process_environment()) {
    if (!equal_ignoring_case(variable, "PATH")) continue;
    for (const std::string_view folder : split(value, program_suffix().empty() ? ':' : ';'))
      folders.emplace_back(folder);
  }
  for (const std::filesystem::path& folder : folders) {
    std::filesystem::path program = folder / fmt::format("{}{}", name, program_suffix());
    if (std::error_code ignored; !folder.empty() && std::filesystem::is_regular_file(program, ignored)) return program;
  }
  return {};
}

Result<Tool> Tool::start(const std::filesystem::path& program, std::vector<std::string> arguments,
                         const std::filesystem::path& stem) {
  const ChildOptions options{.program = program,
                             .arguments = std::move(arguments),
                             .output = std::filesystem::path(stem) += ".output",
                             .errors = std::filesystem::path(stem) += ".errors"};
  Result<std::unique_ptr<ChildProcess>> process = ChildProcess::start(options);
  if (!process)
    return Error{fmt::format("cannot start {}: {}", quote(program.generic_string()), process.error().message)};
  return Tool(*std::move(process), options);
}

int Tool::stop() {
  // A server ends by itself within nine.
  const Instant deadline = Clock::now() + std::chrono::seconds(10);
  process_->ask_to_stop();
  while (!exit_status()) {
    if (Clock::now() > deadline) process_->kill();
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return *exit_status();
}

std::string Tool::Tail::take() {
  std::ifstream stream(file, std::ios::binary);
  stream.seekg(static_cast<std::streamoff>(taken));
  std::string text{std::istreambuf_iterator<char>(stream), {}};
  text.resize(text.rfind('\n') + 1);
  taken += text.size();
  return text;
}

}  // namespace tickhall::detail
