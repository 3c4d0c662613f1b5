// launch.json, which a game's author puts beside the client: the server to open on, or the one to start.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <tickhall/error.hpp>

namespace tickhall::detail {

/// Exactly one of `server` and `start` is set.
struct LaunchFile {
  static constexpr int version = 1;
  static constexpr std::size_t max_file_bytes = std::size_t{64} << 10;

  std::string server;
  std::string server_key;
  /// A program, by its path from the file's folder, and then its flags.
  std::vector<std::string> start;
  std::string room;
};

/// An error names the key.
Result<LaunchFile> parse_launch_file(std::string_view text);
Result<LaunchFile> load_launch_file(const std::filesystem::path& path);

}  // namespace tickhall::detail
