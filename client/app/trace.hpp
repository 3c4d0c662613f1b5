// The file of --trace: a JSON line for each frame, with the players where they are shown.
#pragma once

#include <filesystem>
#include <fstream>

#include <tickhall/error.hpp>

#include "app/shown_match.hpp"

namespace tickhall::detail {

/// With its line feed.
std::string trace_line(double seconds, const ShownMatch& match);

class Trace {
 public:
  static Result<Trace> create(const std::filesystem::path& path);

  /// Each line is flushed, so that another program can follow the file.
  Status write(double seconds, const ShownMatch& match);

 private:
  explicit Trace(const std::filesystem::path& path) : path_(path), file_(path, std::ios::binary) {}

  std::filesystem::path path_;
  std::ofstream file_;
};

}  // namespace tickhall::detail
