#include "app/local_server.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace tickhall::detail {

LocalServer::~LocalServer() {
  if (server_) server_->stop();
}

Result<std::string> LocalServer::start(const std::filesystem::path& folder, std::span<const std::string> command) {
  if (const Status made = output_folder_.make(); !made) return made.error();
  std::filesystem::path program = folder / command.front();
  if (!to_lower(command.front()).ends_with(program_suffix())) program += program_suffix();
  std::vector<std::string> arguments{"--bind", "127.0.0.1", "--port", "0"};
  arguments.insert(arguments.end(), command.begin() + 1, command.end());
  Result<Tool> server = Tool::start(program, std::move(arguments), output_folder_.path() / "server", folder);
  if (!server) return server.error();
  server_ = *std::move(server);

  const std::string output = server_->await_listening();
  if (const std::string_view address = listening_address(output); !address.empty()) return std::string(address);
  const std::optional<int> status = server_->exit_status();
  return Error{fmt::format("cannot start {}: {}", quote(program.generic_string()),
                           status ? last_words(server_->take_errors(), *status)
                                  : fmt::format("it did not listen within {} s", Tool::patience.count()))};
}

Status LocalServer::check() {
  const int status = server_->exit_status().value_or(0);
  if (status == 0) return {};
  return Error{"the game's server has failed: " + last_words(server_->take_errors(), status)};
}

}  // namespace tickhall::detail
