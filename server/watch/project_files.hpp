// Notices which of a project's files have changed, by looking at their sizes and times. That works alike on every
// system and file system, and for every way in which an editor saves.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <vector>

#include <tickhall/error.hpp>

#include "base/clock.hpp"

namespace tickhall::detail {

/// Whether a server may read such a file when it starts, as a level, an asset or its config.
bool is_game_data(const std::filesystem::path& file);
bool is_source(const std::filesystem::path& file);

class ProjectFiles {
 public:
  static constexpr std::size_t most_files = 100'000;

  /// `roots` are folders or files. Hidden files, build folders and what is under `skipped` are left out.
  ProjectFiles(std::vector<std::filesystem::path> roots, std::vector<std::filesystem::path> skipped);

  /// Call it often. Changes are given once two looks in a row agree, so that no file is still being written. The first
  /// look finds none.
  Result<std::vector<std::filesystem::path>> poll(Instant now);

 private:
  using Versions = std::map<std::filesystem::path, std::pair<std::uintmax_t, std::filesystem::file_time_type>>;

  void look_at(const std::filesystem::directory_entry& entry, Versions& versions, int depth) const;

  std::vector<std::filesystem::path> roots_;
  std::vector<std::filesystem::path> skipped_;
  std::optional<Versions> reported_;
  Versions seen_;
  Instant next_look_;
};

}  // namespace tickhall::detail
