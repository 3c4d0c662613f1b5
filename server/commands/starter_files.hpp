// The project that `new` writes: the files of starter/, built into the program.
#pragma once

#include <span>
#include <string_view>

namespace tickhall::detail {

struct StarterFile {
  std::string_view name;
  /// The word "starter" stands for the game's name.
  std::string_view text;
};

std::span<const StarterFile> starter_files();

}  // namespace tickhall::detail
