// The files of one import. Importers throw std::runtime_error, and loading.cpp makes an error of that.
#pragma once

#include <stdexcept>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "import/imported.hpp"

namespace tickhall::detail {

using Json = nlohmann::json;

template <class... Parts>
[[noreturn]] void refuse_file(fmt::format_string<Parts...> cause, Parts&&... parts) {
  throw std::runtime_error(fmt::format(cause, std::forward<Parts>(parts)...));
}

template <class T>
T or_refuse_file(Result<T> result, std::string_view part = {}) {
  if (!result) refuse_file("{}{}{}", part, part.empty() ? "" : ": ", result.error().message);
  return *std::move(result);
}

/// Refuses one that is nested absurdly deep.
Json parse_json(std::string_view text);
/// Null if `object` has no such member, or is no object.
const Json& member_of(const Json& object, const std::string& key);
/// For EditorObject::properties.
std::string property_text(const Json& value);

class ArtFiles {
 public:
  using Path = std::filesystem::path;

  struct Version {
    Path file;
    std::uintmax_t size = 0;
    std::filesystem::file_time_type written;

    static Version of(const Path& file);
    friend bool operator==(const Version&, const Version&) = default;
  };

  ArtFiles(const AssetStore& store, const std::string& file);

  const Path& main() const { return main_; }
  /// Tells this file from others of its name, in another folder or built into another game.
  std::string identity() const;
  /// Lets a map name the files of the Tiled project that it is in.
  void widen_to_project();

  /// The file that `from` means by `reference`, which must be relative. For a tileset or template, which is of no use
  /// unless it is one.
  Path document_named_by(const Path& from, std::string reference) const;
  /// For a picture or a buffer, which clients are sent. Refuses one outside the folders of both `from` and the main
  /// file.
  Path named_by(const Path& from, const std::string& reference) const;
  Bytes read(const Path& file);
  /// Reads each once, and adds it to `imported`.
  SharedArt picture(const Path& file, Imported& imported);

  /// Of all that was read from the disk.
  const std::vector<Version>& versions() const { return versions_; }

 private:
  std::optional<ByteView> built_in(const Path& file) const;

  const AssetStore& store_;
  Path main_;
  Path folder_;
  bool is_built_in_ = false;
  bool is_map_ = false;
  std::size_t bytes_read_ = 0;
  std::vector<Version> versions_;
  std::map<Path, SharedArt> pictures_;
};

/// `part` says in an error which picture it is.
SharedArt add_picture(ByteView file, std::string_view part, Imported& imported);

/// Adds it under a name made of the level's and `part`, and returns that. One that is there already keeps its name.
std::string add_part(const ArtFiles& files, std::string_view part, const Art::Content& content, Imported& imported);

}  // namespace tickhall::detail
