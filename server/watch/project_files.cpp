#include "watch/project_files.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/text.hpp"

namespace tickhall::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds between_looks{30};
/// A large project is looked at less often, so that looking takes at most one part in so many of a core.
constexpr int rest_for_each_look = 10;
/// Also what ends a circle of links.
constexpr int deepest_folder = 16;

bool ends_in(const fs::path& file, std::string_view endings) {
  const std::vector<std::string_view> known = split(endings, ' ');
  return std::ranges::count(known, to_lower(file.extension().string())) > 0;
}

bool is_clutter(const fs::directory_entry& entry) {
  const std::string name = entry.path().filename().string();
  if (name.starts_with('.') || name.starts_with('#') || name.ends_with('~')) return true;
  std::error_code ignored;
  if (!entry.is_directory(ignored)) return ends_in(entry.path(), ".tickhall .parcel .log .out .swp .tmp .blend1");
  return name == "build" || name == "node_modules" || fs::exists(entry.path() / "CMakeCache.txt", ignored);
}

}  // namespace

bool is_game_data(const fs::path& file) {
  return ends_in(file,
                 ".json .toml .glb .gltf .bin .png .jpg .jpeg .ogg .wav .flac .mp3 .aiff .tmx .tmj .tsx .tsj .tx .tj");
}

bool is_source(const fs::path& file) {
  return file.filename() == "CMakeLists.txt" || ends_in(file, ".cpp .cc .cxx .c .hpp .hh .h .inl .in .fbs .cmake");
}

ProjectFiles::ProjectFiles(std::vector<fs::path> roots, std::vector<fs::path> skipped)
    : roots_(std::move(roots)), skipped_(std::move(skipped)) {
  for (std::vector<fs::path>* paths : {&roots_, &skipped_}) {
    std::erase(*paths, fs::path());
    std::error_code ignored;
    for (fs::path& path : *paths) {
      path = fs::weakly_canonical(fs::absolute(path, ignored), ignored);
      if (!path.has_filename()) path = path.parent_path();
    }
  }
}

void ProjectFiles::look_at(const fs::directory_entry& entry, Versions& versions, int depth) const {
  std::error_code code;
  if (entry.is_regular_file(code)) versions[entry.path()] = {entry.file_size(code), entry.last_write_time(code)};
  if (!entry.is_directory(code) || depth == deepest_folder) return;
  for (fs::directory_iterator inside(entry, code);
       !code && inside != fs::directory_iterator() && versions.size() <= most_files; inside.increment(code)) {
    if (!is_clutter(*inside) && std::ranges::count(skipped_, inside->path()) == 0)
      look_at(*inside, versions, depth + 1);
  }
}

Result<std::vector<fs::path>> ProjectFiles::poll(Instant now) {
  if (now < next_look_) return std::vector<fs::path>();
  Versions versions;
  std::error_code ignored;
  for (const fs::path& root : roots_) look_at(fs::directory_entry(root, ignored), versions, 0);
  if (versions.size() > most_files)
    return Error{fmt::format("there are over {} files to watch; is this the project's folder?", most_files)};
  next_look_ = now + std::max<Duration>(between_looks, rest_for_each_look * (Clock::now() - now));

  if (!reported_) reported_ = versions;
  std::set<fs::path> changed;
  const auto compare = [&](const fs::path& file) {
    const auto version_in = [&](const Versions& all) {
      return all.contains(file) ? std::optional(all.at(file)) : std::nullopt;
    };
    if (version_in(versions) != version_in(*reported_) && version_in(versions) == version_in(seen_))
      changed.insert(file);
  };
  if (versions != *reported_) {
    for (const auto& [file, version] : versions) compare(file);
    for (const auto& [file, version] : *reported_) compare(file);
  }
  for (const fs::path& file : changed) {
    reported_->erase(file);
    if (versions.contains(file)) (*reported_)[file] = versions.at(file);
  }
  seen_ = std::move(versions);
  return std::vector(changed.begin(), changed.end());
}

}  // namespace tickhall::detail
