#include <algorithm>

#include <tickhall/detail/own_parts.hpp>
#include <tickhall/game.hpp>

#include "base/text.hpp"

namespace tickhall::detail {
namespace {

/// In order of name. A part belongs to a game by the game's name, since definitions are copied.
template <class Part>
std::vector<const Part*>& own_parts() {
  static std::vector<const Part*> parts;
  return parts;
}

}  // namespace

OwnSchema::OwnSchema(const GameDefinition& game, std::string_view name, void (*use)(World&)) noexcept
    : game_(&game), name_(name), use_(use) {
  own_parts<OwnSchema>().insert(std::ranges::upper_bound(own_parts<OwnSchema>(), name, {}, &OwnSchema::name_), this);
}

void OwnSchema::use_all(const GameDefinition& game, World& world) {
  for (const OwnSchema* schema : own_parts<OwnSchema>()) {
    if (schema->game_->name == game.name) schema->use_(world);
  }
}

OwnFile::OwnFile(const GameDefinition& game, std::string_view name, std::string_view content) noexcept
    : game_(&game), name_(name), content_(content) {
  own_parts<OwnFile>().insert(std::ranges::upper_bound(own_parts<OwnFile>(), name, {}, &OwnFile::name_), this);
}

std::optional<ByteView> OwnFile::look_for(std::string_view game, std::string_view name) {
  for (const OwnFile* file : own_parts<OwnFile>()) {
    if (file->game_->name == game && file->name_ == name) return bytes_of(file->content_);
  }
  return std::nullopt;
}

ByteView OwnFile::find(std::string_view game, std::string_view name) {
  if (const std::optional<ByteView> found = look_for(game, name)) return *found;
  std::vector<std::string> names;
  for (const OwnFile* file : own_parts<OwnFile>()) {
    if (file->game_->name == game) names.emplace_back(file->name_);
  }
  throw UsageError("no file " + quote(name) + " is built in: list it after EMBED in CMake's tickhall_game" +
                   (names.empty() ? "" : suggest(name, names)));
}

}  // namespace tickhall::detail
