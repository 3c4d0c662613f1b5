// The file of --trace: a JSON line for each frame, with the players where they are shown.
#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <span>
#include <string>

#include <tickhall/ecs.hpp>
#include <tickhall/error.hpp>
#include <tickhall/presentation.hpp>

#include "app/shown_match.hpp"

namespace tickhall::detail {

/// With its line feed.
std::string trace_line(double seconds, const ShownMatch& match, std::span<const Sound> sounds = {});

class Trace {
 public:
  static Result<Trace> create(const std::filesystem::path& path);

  /// Each line is flushed, so that another program can follow the file.
  Status write(double seconds, const ShownMatch& match);
  /// Before the world that it has written of goes.
  void forget_match() { sounds_.reset(); }

 private:
  explicit Trace(const std::filesystem::path& path) : path_(path), file_(path, std::ios::binary) {}

  std::filesystem::path path_;
  std::ofstream file_;
  std::optional<EventReader<Sound>> sounds_;
};

}  // namespace tickhall::detail
