// Where a room's saves are kept.
#pragma once

#include <array>

#include "storage/match_files.hpp"

namespace tickhall::detail {

struct SavePlace {
  std::filesystem::path folder;
  std::string room = "main";

  std::filesystem::path newest() const { return folder / (file_name_part(room) + ".save"); }
  /// What a start finds if the newest is damaged, or was being replaced.
  std::filesystem::path previous() const { return folder / (file_name_part(room) + ".previous.save"); }
  std::array<std::filesystem::path, 2> both() const { return {newest(), previous()}; }
};

}  // namespace tickhall::detail
