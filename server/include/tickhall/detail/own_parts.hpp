// How the schemas and files that are named in CMake's tickhall_game reach the game.
#pragma once

#include <optional>
#include <string_view>

#include <tickhall/bytes.hpp>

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

/// The same for each embedded file.
class OwnFile {
 public:
  OwnFile(const GameDefinition& game, std::string_view name, std::string_view content) noexcept;

  static std::optional<ByteView> look_for(std::string_view game, std::string_view name);
  /// Throws UsageError if the game has none of that name.
  static ByteView find(std::string_view game, std::string_view name);

 private:
  const GameDefinition* game_;
  std::string_view name_;
  std::string_view content_;
};

}  // namespace detail
}  // namespace tickhall
