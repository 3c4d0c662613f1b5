// A game's server that the client starts for couch play, and stops when it quits.
#pragma once

#include "base/files.hpp"
#include "base/tool.hpp"

namespace tickhall::detail {

class LocalServer {
 public:
  LocalServer() = default;
  /// Gives the server time to save.
  ~LocalServer();
  LocalServer(const LocalServer&) = delete;
  LocalServer& operator=(const LocalServer&) = delete;

  /// Runs `command` in `folder`, on a free loopback port unless its flags say otherwise. Waits until it listens, and
  /// returns its address. If it fails, the error has the server's own words.
  Result<std::string> start(const std::filesystem::path& folder, std::span<const std::string> command);
  /// Fails, with the server's own words, if it has ended badly since.
  Status check();

 private:
  TemporaryFolder output_folder_;
  std::optional<Tool> server_;
};

}  // namespace tickhall::detail
