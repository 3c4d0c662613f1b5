// The files of levels/, which are built into the program.
#pragma once

#include <span>
#include <string_view>

namespace tickhall::waves {

struct BuiltInLevel {
  std::string_view name;
  std::string_view text;
};

/// The signs and prefabs that every level starts from.
std::string_view default_prefabs();

/// The first is the default.
std::span<const BuiltInLevel> built_in_levels();

}  // namespace tickhall::waves
