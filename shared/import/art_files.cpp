#include "import/art_files.hpp"

#include <zlib.h>

#include "art/png.hpp"
#include "base/files.hpp"
#include "platform/platform.hpp"

namespace tickhall::detail {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t longest_reference = 1024;

/// On an artist's Windows or macOS, the letter case of a file's name does not matter.
fs::path as_spelled_on_disk(const fs::path& file) {
  std::error_code code;
  if (!file.has_relative_path() || fs::exists(file, code)) return file;
  const fs::path folder = as_spelled_on_disk(file.parent_path());
  for (fs::directory_iterator other(folder.empty() ? "." : folder, code); !code && other != fs::directory_iterator();
       other.increment(code)) {
    const fs::path name = other->path().filename();
    if (equal_ignoring_case(name.string(), file.filename().string())) return folder / name;
  }
  return folder / file.filename();
}

std::uint32_t crc32_of(ByteView bytes) { return static_cast<std::uint32_t>(crc32_z(0, bytes.data(), bytes.size())); }

}  // namespace

Json parse_json(std::string_view text) {
  constexpr int deepest = 100;
  const auto limit = [](int depth, Json::parse_event_t, const Json&) {
    if (depth > deepest) refuse_file("it is nested more than {} deep", int{deepest});
    return true;
  };
  try {
    return Json::parse(text, limit);
  } catch (const Json::parse_error& fault) {
    if (fault.byte >= text.size()) refuse_file("it is cut short");
    refuse_file("it is not valid JSON, at byte {}", fault.byte);
  }
}

const Json& member_of(const Json& object, const std::string& key) {
  static const Json nothing;
  const auto found = object.find(key);
  return found != object.end() ? *found : nothing;
}

std::string property_text(const Json& value) {
  return value.is_string() ? value.get<std::string>() : value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

ArtFiles::Version ArtFiles::Version::of(const Path& file) {
  std::error_code ignored;
  return {file, fs::file_size(file, ignored), fs::last_write_time(file, ignored)};
}

ArtFiles::ArtFiles(const AssetStore& store, const std::string& file)
    : store_(store), main_(Path(file).lexically_normal()), is_built_in_(built_in(main_).has_value()) {
  if (is_built_in_) return;
  std::error_code ignored;
  const Path beside_program = program_path().parent_path() / main_;
  if (!fs::exists(main_, ignored) && fs::exists(beside_program, ignored)) main_ = beside_program;
  folder_ = fs::weakly_canonical(fs::absolute(main_).parent_path(), ignored);
}

std::optional<ByteView> ArtFiles::built_in(const Path& file) const {
  return store_.built_in ? store_.built_in(file.generic_string()) : std::nullopt;
}

std::string ArtFiles::identity() const {
  const std::optional<ByteView> bytes = built_in(main_);
  return bytes ? fmt::format("{}", fmt::ptr(bytes->data())) : fs::absolute(main_).string();
}

void ArtFiles::widen_to_project() {
  is_map_ = true;
  for (Path folder = folder_; folder.has_relative_path(); folder = folder.parent_path()) {
    if (list_files(folder, ".tiled-project").empty()) continue;
    folder_ = folder;
    return;
  }
}

fs::path ArtFiles::document_named_by(const Path& from, std::string reference) const {
  std::ranges::replace(reference, '\\', '/');
  if (reference.starts_with('/') || reference.find_first_of(std::string{':', 0}) != std::string::npos)
    refuse_file("it names {}, which is outside its folder; move that in, and name it by a relative path",
                quote(reference));
  if (reference.size() > longest_reference)
    refuse_file("it names a file by a path of over {} bytes", std::size_t{longest_reference});
  const Path file = (from.parent_path() / reference).lexically_normal();
  return is_built_in_ ? file : as_spelled_on_disk(file);
}

fs::path ArtFiles::named_by(const Path& from, const std::string& reference) const {
  Path file = document_named_by(from, reference);
  if (is_built_in_) return file;
  std::error_code ignored;
  const Path real = fs::weakly_canonical(fs::absolute(file), ignored);
  for (const Path& folder : {folder_, fs::weakly_canonical(fs::absolute(from).parent_path(), ignored)}) {
    if (const Path within = real.lexically_relative(folder); !within.empty() && *within.begin() != "..") return file;
  }
  refuse_file("{} names {}, which is {}outside its folder; move that in, or {}",
              from == main_ ? "it" : quote(from.generic_string()), quote(reference),
              fs::is_symlink(file, ignored) ? "a link to a file " : "",
              is_map_ ? "save a Tiled project in a folder that holds both" : "export as .glb");
}

Bytes ArtFiles::read(const Path& file) {
  const std::string subject = file == main_ ? "it" : "it names " + quote(file.generic_string()) + ", which";
  Bytes bytes;
  if (is_built_in_) {
    const std::optional<ByteView> found = built_in(file);
    if (!found) refuse_file("{} is not built in; list that after EMBED too", subject);
    bytes.assign(found->begin(), found->end());
  } else {
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored))
      refuse_file("{} {}", subject, fs::exists(file, ignored) ? "is not a file" : "is missing");
    versions_.push_back(Version::of(fs::absolute(file)));
    bytes = or_refuse_file(read_file(file, max_art_bytes));
  }
  if (bytes.empty()) refuse_file("{} is empty", subject);
  bytes_read_ += bytes.size();
  if (bytes_read_ > 2 * max_art_bytes) refuse_file("with the files that it names, it is over 1 GiB");
  return bytes;
}

SharedArt ArtFiles::picture(const Path& file, Imported& imported) {
  SharedArt& known = pictures_[file];
  if (!known) known = add_picture(read(file), quote(file.generic_string()), imported);
  return known;
}

SharedArt add_picture(ByteView file, std::string_view part, Imported& imported) {
  SharedArt picture = or_refuse_file(make_art(art::PictureFile{file}), part);
  // Only clients decode it, and then it is too late to tell the artist.
  if (!picture->as<art::PictureFile>()->jpeg) or_refuse_file(outline_png(file, art::max_picture_side, crc32_of), part);
  imported.assets.push_back({"", picture});
  return picture;
}

std::string add_part(const ArtFiles& files, std::string_view part, const Art::Content& content, Imported& imported) {
  const SharedArt art = or_refuse_file(make_art(content), quote(part));
  if (const auto same = std::ranges::find(imported.assets, art, &LoadedAsset::art); same != imported.assets.end())
    return same->name;
  if (imported.assets.size() >= max_catalogue_entries) refuse_file("it has too many different things");
  constexpr std::size_t longest = 100;
  const std::string file = files.main().filename().string();
  const std::string stem = fmt::format("{}#{}", utf8_prefix(file, longest), utf8_prefix(part, longest));
  std::string name = stem;
  if (std::ranges::count(imported.assets, name, &LoadedAsset::name) != 0)
    name += fmt::format("#{}", imported.assets.size());
  imported.assets.push_back({name, art});
  return name;
}

}  // namespace tickhall::detail
