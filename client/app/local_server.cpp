#include "app/local_server.hpp"

#include <thread>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/text.hpp"

namespace tickhall::detail {
namespace {

constexpr std::chrono::seconds longest_start{60};
/// A server ends by itself within nine.
constexpr std::chrono::seconds longest_stop{10};
constexpr std::chrono::milliseconds between_looks{5};
constexpr std::size_t max_output_bytes = std::size_t{16} << 20;

std::string output_in(const std::filesystem::path& file) {
  Result<std::string> text = read_text_file(file, max_output_bytes);
  return text ? *std::move(text) : "";
}

std::optional<std::string> address_in(std::string_view output) {
  constexpr std::string_view lead = "listening on ";
  const std::size_t start = output.find(lead);
  const std::size_t end = output.find('\n', start);
  if (end == std::string_view::npos) return std::nullopt;
  return std::string(output.substr(start + lead.size(), end - start - lead.size()));
}

}  // namespace

LocalServer::~LocalServer() {
  if (process_) {
    process_->ask_to_stop();
    const Instant deadline = Clock::now() + longest_stop;
    while (!process_->exit_status() && Clock::now() < deadline) std::this_thread::sleep_for(between_looks);
    process_.reset();
  }
}

Result<std::string> LocalServer::start(const std::filesystem::path& folder, std::span<const std::string> command) {
  if (const Status made = output_folder_.make(); !made) return made.error();
  const std::filesystem::path& output = output_folder_.path();

  ChildOptions options{.program = folder / command.front(),
                       .arguments = {"--bind", "127.0.0.1", "--port", "0"},
                       .folder = folder,
                       .output = output / "stdout",
                       .errors = output / "stderr"};
  if (!to_lower(command.front()).ends_with(program_suffix())) options.program += program_suffix();
  options.arguments.insert(options.arguments.end(), command.begin() + 1, command.end());
  Result<std::unique_ptr<ChildProcess>> process = ChildProcess::start(options);
  if (process) process_ = std::move(*process);
  Result<std::string> address = process_ ? await_address(options) : process.error();
  if (!address)
    return Error{fmt::format("cannot start {}: {}", quote(options.program.generic_string()), address.error().message)};
  return address;
}

Status LocalServer::check() {
  if (process_->exit_status().value_or(0) == 0) return {};
  return Error{"the game's server has failed: " + last_words().message};
}

Error LocalServer::last_words() {
  const std::string errors = output_in(output_folder_.path() / "stderr");
  const std::string_view line = split(trim(errors), '\n').back();
  return {line.empty() ? fmt::format("it ended with status {}", process_->exit_status().value_or(0))
                       : std::string(line)};
}

Result<std::string> LocalServer::await_address(const ChildOptions& options) {
  for (const Instant deadline = Clock::now() + longest_start; Clock::now() < deadline;) {
    if (process_->exit_status()) return last_words();
    if (std::optional<std::string> address = address_in(output_in(options.output))) return *std::move(address);
    std::this_thread::sleep_for(between_looks);
  }
  return Error{fmt::format("it did not listen within {} s", longest_start.count())};
}

}  // namespace tickhall::detail
