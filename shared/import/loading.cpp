// Chooses a file's importer, remembers what that made, and hands it to Assets.
#include <fmt/ranges.h>

#include "assets/adding.hpp"
#include "import/gltf/gltf.hpp"
#include "import/sound_file.hpp"
#include "import/tiled/tiled.hpp"

namespace tickhall::detail {
namespace {

struct Remembered {
  std::vector<ArtFiles::Version> versions;
  SharedImport imported;
};

/// `how` tells apart the ways in which one file may be read.
Result<SharedImport> import_once(const AssetStore& store, const std::string& file, const std::string& how,
                                 const std::function<Imported(ArtFiles&)>& read) {
  // Held throughout, so that rooms that open together read a file once.
  static std::mutex one_at_a_time;
  static std::map<std::pair<std::string, std::string>, Remembered> remembered;
  const std::scoped_lock lock(one_at_a_time);
  try {
    ArtFiles files(store, file);
    Remembered& known = remembered[{files.identity(), how}];
    const auto is_current = [](const ArtFiles::Version& read_as) {
      return read_as == ArtFiles::Version::of(read_as.file);
    };
    if (known.imported && std::ranges::all_of(known.versions, is_current)) return known.imported;
    SharedImport imported = std::make_shared<const Imported>(read(files));
    known = {files.versions(), imported};
    return imported;
  } catch (const Json::exception& fault) {
    const std::string_view cause = fault.what();
    return Error{
        fmt::format("{}: a value is missing or wrong:{}", one_line(file), one_line(cause.substr(cause.find(']') + 1)))};
  } catch (const std::out_of_range&) {
    return Error{fmt::format("{}: it has an index out of range", one_line(file))};
  } catch (const std::runtime_error& fault) {
    return Error{fmt::format("{}: {}", one_line(file), one_line(fault.what()))};
  }
}

std::string lower_ending(std::string_view name) { return to_lower(std::filesystem::path(name).extension().string()); }

std::string without_copy_number(const std::string& name) {
  const std::size_t stop = name.find_last_not_of("0123456789");
  return stop != std::string::npos && name[stop] == '.' ? name.substr(0, stop) : name;
}

AssetId load_as(Assets& assets, std::string_view name, const Result<SharedImport>& imported, bool music = false) {
  const Imported& made = *or_refuse_asset(name, imported);
  Status status = take_assets(store_of(assets), made);
  if (status) status = store_of(assets).edit().load({std::string(name), made.main, music});
  if (!status) refuse_asset(name, status.error().message);
  return AssetId(name);
}

}  // namespace

bool means_off(std::string_view value) {
  const std::string word = to_lower(trim(value));
  return word == "false" || word == "0" || word == "0.0" || word == "null";
}

std::string LevelTerms::prefab_of(const EditorObject& object) const {
  for (const auto& [key, value] : object.properties) {
    if (equal_ignoring_case(key, "prefab") && !trim(value).empty()) return std::string(trim(value));
  }
  for (const std::string& name : {object.kind, object.name, without_copy_number(object.name)}) {
    if (prefabs.contains(to_lower(trim(name)))) return std::string(trim(name));
  }
  return {};
}

bool LevelTerms::names_component(std::string_view property) const {
  const bool has_field = property.find('.') != std::string_view::npos;
  return (has_field && property[0] >= 'A' && property[0] <= 'Z') ||
         components.contains(std::string(property.substr(0, property.find('.'))));
}

bool LevelTerms::stands_alone(const EditorObject& object) const {
  return !object.prefab.empty() ||
         std::ranges::any_of(object.properties, [&](const auto& property) { return names_component(property.first); });
}

FileKind kind_of_file(std::string_view name, std::string_view text) {
  const std::string ending = lower_ending(name);
  const auto has = [&](std::string_view key) { return text.find(key) != std::string_view::npos; };
  if (ending == ".glb" || ending == ".gltf") return FileKind::gltf;
  if (ending == ".blend" || ending == ".fbx" || ending == ".obj" || ending == ".dae") return FileKind::other_model;
  if (ending == ".ldtk" || ending == ".ldtkl" || (has("\"__header__\"") && has("LDtk"))) return FileKind::ldtk;
  const bool tiled = ending == ".tmx" || ending == ".tmj" ||
                     (!has("\"prefabs\"") && (has("\"tilesets\":") || has("\"tiledversion\"")));
  return tiled ? FileKind::tiled : FileKind::other;
}

Result<SharedImport> import_model(const AssetStore& store, const std::string& file, const ModelOptions& options,
                                  std::optional<float> height) {
  const auto& [scale, turn, offset, painted, hidden] = options;
  const std::array numbers{height.value_or(0), scale, turn.x, turn.y, turn.z, offset.x, offset.y, offset.z};
  return import_once(store, file, fmt::format("model {} {} {}", numbers, painted, hidden),
                     [&](ArtFiles& files) { return gltf::read_model(files, options, height); });
}

Result<SharedImport> import_sound(const AssetStore& store, const std::string& file) {
  return import_once(store, file, "sound", [](ArtFiles& files) {
    const Bytes bytes = files.read(files.main());
    if (art::is_ogg_vorbis(bytes)) return Imported{or_refuse_file(make_art(art::OggFile{bytes}))};
    if (is_cut_sound(bytes)) refuse_file("it is cut short");
    return Imported{or_refuse_file(make_art(or_refuse_file(read_sound(bytes, Channels::up_to_two))))};
  });
}

Result<SharedImport> import_level(const AssetStore& store, const std::string& file, const LevelTerms& terms) {
  const std::string how =
      fmt::format("level {} {} {} {} {}", terms.prefabs, terms.components, terms.tile_size, terms.flat, terms.solid);
  return import_once(store, file, how, [&](ArtFiles& files) {
    return is_scene(kind_of_file(file)) ? gltf::read_level(files, terms) : tiled::read_map(files, terms);
  });
}

Status take_assets(AssetStore& store, const Imported& imported) {
  for (const LoadedAsset& asset : imported.assets) {
    if (store.pack().find_art(AssetId(asset.name)) == asset.art.get()) continue;
    if (const Status loaded = store.edit().load(asset); !loaded)
      return Error{(asset.name.empty() ? "" : quote(asset.name) + ": ") + loaded.error().message};
  }
  return {};
}

}  // namespace tickhall::detail

namespace tickhall {

AssetId Assets::load_model(std::string_view name, const std::string& file, const ModelOptions& options) {
  return detail::load_as(*this, name, detail::import_model(*store_, file, options));
}

AssetId Assets::load_character(std::string_view name, const std::string& file, float height,
                               const ModelOptions& options) {
  return detail::load_as(*this, name, detail::import_model(*store_, file, options, height));
}

AssetId Assets::load_sound(std::string_view name, const std::string& file) {
  return detail::load_as(*this, name, detail::import_sound(*store_, file));
}

AssetId Assets::load_music(std::string_view name, const std::string& file) {
  return detail::load_as(*this, name, detail::import_sound(*store_, file), true);
}

}  // namespace tickhall
