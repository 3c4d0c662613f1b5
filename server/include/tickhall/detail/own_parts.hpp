// How the schemas that are named in CMake's tickhall_game reach the game without a line of its own.
#pragma once

#include <string_view>

namespace tickhall {

class World;
struct GameDefinition;

namespace detail {

/// Generated code makes one for each schema, before `main`. It must outlast every match.
class OwnSchema {
 public:
  OwnSchema(const GameDefinition& game, std::string_view name, void (*use)(World&)) noexcept;

  /// In order of name, so that the order of linking does not matter.
  static void use_all(const GameDefinition& game, World& world);

 private:
  const GameDefinition* game_;
  std::string_view name_;
  void (*use_)(World&);
};

}  // namespace detail
}  // namespace tickhall
