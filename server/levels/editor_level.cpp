// Turns what was placed in Blender or Tiled into a Level's objects.
#include <cstring>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <tickhall/art.hpp>
#include <tickhall/character_data.hpp>

#include "base/text.hpp"
#include "import/imported.hpp"
#include "levels/prefab_parts.hpp"
#include "schema/json.hpp"

namespace tickhall::detail {
namespace {

using Value = nlohmann::json;

/// Editors have fewer types than fields do. Blender gives a colour as linear floats, and before 3.5 a switch as 0 or 1.
std::vector<Value> readings_of(const std::string& text) {
  constexpr std::size_t longest_json = 4096;
  const Value parsed = text.size() <= longest_json ? Value::parse(text, nullptr, false) : Value(text);
  if (parsed.is_discarded()) return {Value(text)};
  std::vector<Value> readings{parsed, Value(text)};
  if (parsed == 0 || parsed == 1) readings.emplace_back(parsed == 1);
  if (parsed.is_array() && std::ranges::all_of(parsed, &Value::is_number)) {
    std::string colour = "#";
    for (const double linear : parsed)
      colour += fmt::format("{:02x}",
                            std::lround(std::pow(std::clamp(linear, 0.0, 1.0), colour.size() < 7 ? 1 / 2.2 : 1) * 255));
    readings.emplace_back(colour);
  }
  return readings;
}

/// `path` is a field's name, or several for one inside another. The error is that of the likeliest reading.
Status set_field(const Descriptor& descriptor, std::span<const std::string_view> path, const std::string& text,
                 PrefabPart& part) {
  constexpr std::size_t deepest = 8;
  Status first;
  for (Value value : readings_of(text)) {
    for (std::size_t depth = std::min(path.size(), deepest); depth > 0; --depth)
      value = Value::object({{std::string(path[depth - 1]), std::move(value)}});
    const Status read = read_json(value, descriptor, part.value.data());
    if (read) return {};
    if (first) first = read;
  }
  const bool meant_as_json = trim(text).starts_with('{') || trim(text).starts_with('[');
  if (meant_as_json && !Value::accept(text)) return Error{fmt::format("{} is not valid JSON", quote(text))};
  return first;
}

}  // namespace

class EditorLevel {
 public:
  EditorLevel(Game& game, Level level) : game_(game), parts_(game.world(), game.assets()), level_(std::move(level)) {}

  Result<Level> read(const std::string& file, const LevelOptions& options) && {
    terms_ = {.tile_size = options.tile_size, .flat = options.flat, .solid = options.solid};
    for (const Prefab& prefab : level_.prefabs_) terms_.prefabs.insert(to_lower(prefab.name()));
    for (const std::string& name : parts_.names()) terms_.components.insert(name);
    const Result<SharedImport> shared = import_level(store_of(game_.assets()), file, terms_);
    if (!shared) return shared.error();
    Imported imported = **shared;
    name_apart(imported);
    level_.file_name_ = level_.map_place_ = one_line(file);
    level_.name_ = std::filesystem::path(file).stem().string();
    if (const Status taken = take_assets(store_of(game_.assets()), imported); !taken)
      return level_.fault(taken.error().message);
    if (const art::Bounds& bounds = imported.bounds; !bounds.empty()) level_.bounds_ = {bounds.low, bounds.high};

    for (const EditorObject& source : imported.objects) {
      LevelObject& object = level_.objects_.emplace_back(LevelObject{source.name, source.kind, source.place.position,
                                                                     source.place.rotation, source.size, source.points,
                                                                     source.properties});
      if (const Status built = build(source, object); !built)
        return level_.fault(fmt::format("object {}: {}", quote(source.name.empty() ? source.kind : source.name),
                                        built.error().message));
    }
    return std::move(level_);
  }

 private:
  /// Unless the prefab has one, or is full.
  template <class T>
  void offer(Prefab& prefab, const T& value) const {
    if (prefab.has<T>()) return;
    if (const Result<PrefabPart*> part = parts_.part_in(prefab.parts_, type_info<T>()))
      std::memcpy((*part)->value.data(), &value, sizeof value);
  }

  template <class T>
  static void replace(Prefab& prefab, const T& value) {
    std::memcpy(std::ranges::find(prefab.parts_, &type_info<T>(), &PrefabPart::type)->value.data(), &value,
                sizeof value);
  }

  /// Two levels in different folders may have one name, and then so have their parts.
  void name_apart(Imported& imported) const {
    const AssetPack& pack = store_of(game_.assets()).pack();
    std::map<std::string, std::string> renamed;
    for (LoadedAsset& asset : imported.assets) {
      std::string& name = renamed[asset.name] = asset.name;
      const auto taken = [&] {
        const Art* other = pack.find_art(AssetId(name));
        return other != nullptr && other != asset.art.get();
      };
      while (!name.empty() && taken()) name += '+';
      asset.name = name;
    }
    for (EditorObject& object : imported.objects) object.asset = renamed[object.asset];
  }

  static void shape_collider(const EditorObject& source, Prefab& prefab) {
    if (!prefab.has<Collider>() || prefab.has<Shape>() || prefab.has<Model>()) return;
    Collider collider = *prefab.get<Collider>();
    if (!collider.mesh && collider.size == Vec3(0)) collider.size = source.box;
    replace(prefab, collider);
  }

  Status take_prefab(const std::string& name, Prefab& prefab) const {
    std::vector<std::string> names;
    for (const Prefab& known : level_.prefabs_) {
      if (!equal_ignoring_case(names.emplace_back(known.name()), name)) continue;
      prefab = known;
      return {};
    }
    return Error{"unknown prefab " + quote(name) + suggest(name, names)};
  }

  void take_look(const EditorObject& source, Prefab& prefab) const {
    using enum EditorObject::Look;
    const auto has = [&](const char* component) { return source.properties.contains(component); };
    const bool own_look = source.look == none || prefab.has<Model>() || prefab.has<Shape>() || prefab.has<Sprite>() ||
                          has("Shape") || has("Sprite") || has("Model.asset");
    const AssetId asset(source.asset);
    if (!own_look && source.look == model) offer(prefab, Model{asset});
    if (!own_look && source.look != model)
      offer(prefab, Tiles{.asset = asset, .in_front = source.look == tiles_in_front, .flat = terms_.flat});
    if (std::abs(source.place.rotation.w) < 1 - 1e-7F) offer(prefab, Rotation{source.place.rotation});
    if (own_look && glm::distance(source.place.scale, Vec3(1)) > 1e-3F) offer(prefab, Scale::of(source.place.scale));
    const bool has_characters = static_cast<bool>(parts_.type_named(Collider::tickhall_name));
    const bool has_form = !source.asset.empty() || source.box != Vec3(0);
    if (source.solid && has_form && source.prefab.empty() && has_characters)
      offer(prefab, Collider{.mesh = source.look == none ? asset : AssetId{}});
  }

  Status take_property(const std::string& key, const std::string& text, Prefab& prefab) const {
    const std::vector<std::string_view> path = split(key, '.');
    const Result<NativeType> type = parts_.type_named(path.front());
    if (!type) return type.error();
    const std::string word = path.size() == 1 ? to_lower(trim(text)) : "?";
    if (means_off(word)) {
      std::erase_if(prefab.parts_, [&](const PrefabPart& part) { return part.type == type->info; });
      return {};
    }
    const Result<PrefabPart*> part = parts_.part_in(prefab.parts_, *type->info);
    if (!part) return part.error();
    if (word.empty() || word == "true" || word == "1" || word == "1.0") return {};
    if (Status set = set_field(*type->descriptor, std::span(path).subspan(1), text, **part); !set) return set;
    if (const std::optional<std::string> unknown = parts_.unknown_name(*type->descriptor, **part, level_))
      return Error{
          fmt::format("{}.{} names no asset, clip or prefab: {}", type->descriptor->name, *unknown, quote(text))};
    return {};
  }

  /// A Path's points are given from the object, or are those of its polyline.
  Status place_path(const EditorObject& source, Prefab& prefab) const {
    if (!prefab.has<Path>()) return {};
    Path path = *prefab.get<Path>();
    for (Vec3& point : path.points) point += source.place.position;
    if (path.points.empty()) {
      if (source.points.size() > path.points.capacity())
        return Error{fmt::format("a Path has at most {} points", path.points.capacity())};
      for (const Vec3 point : source.points) path.points.push_back(point);
    }
    if (const auto* rotation = prefab.get<Rotation>(); rotation != nullptr && path.spin != Vec3(0))
      path.rotation = rotation->value;
    replace(prefab, path);
    return {};
  }

  Status build(const EditorObject& source, LevelObject& object) const {
    if (source.asset.empty() && !terms_.stands_alone(source)) return {};
    Prefab& prefab = object.prefab.emplace();
    if (Status taken = source.prefab.empty() ? Status() : take_prefab(source.prefab, prefab); !taken) return taken;
    take_look(source, prefab);
    for (const auto& [key, text] : source.properties) {
      if (Status taken = terms_.names_component(key) ? take_property(key, text, prefab) : Status(); !taken)
        return taken;
    }
    shape_collider(source, prefab);
    return place_path(source, prefab);
  }

  Game& game_;
  PrefabParts parts_;
  Level level_;
  LevelTerms terms_;
};

}  // namespace tickhall::detail

namespace tickhall {

Result<Level> Level::load(Game& game, const LevelFile& defaults, const LevelFile& file, const LevelOptions& options) {
  if (detail::kind_of_file(file.name, file.text) == detail::FileKind::other && !file.text.empty())
    return load(game.world(), game.assets(), defaults, file);
  if (!(options.tile_size >= 1.0F / 64 && options.tile_size <= 64))
    return Error{"a tile_size is from 1/64 to 64 metres"};
  Result<Level> prefabs = detail::read_prefabs(game.world(), game.assets(), defaults);
  return prefabs ? detail::EditorLevel(game, *std::move(prefabs)).read(file.name, options) : prefabs.error();
}

}  // namespace tickhall
