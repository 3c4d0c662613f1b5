#include "base/tool.hpp"

#include <fstream>
#include <thread>

#include <fmt/format.h>

#include "base/text.hpp"

namespace tickhall::detail {
namespace {

constexpr std::chrono::milliseconds between_looks{2};

}  // namespace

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

std::string last_words(std::string_view errors, int status) {
  const std::string_view line = split(trim(errors), '\n').back();
  return line.empty() ? fmt::format("it ended with status {}", status) : std::string(line);
}

std::string_view listening_address(std::string_view output) {
  constexpr std::string_view lead = "listening on ";
  for (const std::string_view line : split(output, '\n')) {
    if (const std::size_t start = line.find(lead); start != std::string_view::npos)
      return trim(line.substr(start + lead.size()));
  }
  return {};
}

Result<Tool> Tool::start(const std::filesystem::path& program, std::vector<std::string> arguments,
                         const std::filesystem::path& stem, const std::filesystem::path& folder) {
  const ChildOptions options{.program = program,
                             .arguments = std::move(arguments),
                             .folder = folder,
                             .output = std::filesystem::path(stem) += ".output",
                             .errors = std::filesystem::path(stem) += ".errors"};
  Result<std::unique_ptr<ChildProcess>> process = ChildProcess::start(options);
  if (!process)
    return Error{fmt::format("cannot start {}: {}", quote(program.generic_string()), process.error().message)};
  return Tool(*std::move(process), options);
}

bool Tool::await(const std::function<bool()>& done) {
  for (const Instant deadline = Clock::now() + patience; Clock::now() < deadline;) {
    if (exit_status() || done()) return true;
    std::this_thread::sleep_for(between_looks);
  }
  return false;
}

std::string Tool::await_listening() {
  std::string output;
  await([&] { return !listening_address(output += take_output()).empty(); });
  return output;
}

int Tool::stop() {
  // A server ends by itself within nine.
  const Instant deadline = Clock::now() + std::chrono::seconds(10);
  process_->ask_to_stop();
  while (!exit_status()) {
    if (Clock::now() > deadline) process_->kill();
    std::this_thread::sleep_for(between_looks);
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
