// Makes a map's layers into one entity each, its objects into a level's, and its collision shapes into one mesh.
#include "import/tiled/tilesets.hpp"
#include "import/tiled/walls.hpp"

namespace tickhall::detail::tiled {
namespace {

using Properties = std::map<std::string, std::string>;

/// Layers lie this far apart, which gives their order.
constexpr float layer_gap = 1.0F / 256;
constexpr float wall_depth_in_tiles = 2;

Vec2 pair_in(const Json& item, const std::string& x, const std::string& y, float otherwise = 0) {
  return {item.value(x, otherwise), item.value(y, otherwise)};
}

/// What an item says of itself by a `solid` property, or by being called so.
std::optional<bool> solidity_of(const Json& item, Properties properties = {}) {
  take_properties(item, properties);
  for (const auto& [key, value] : properties) {
    if (key == "solid") return value == "true" || value == "1";
  }
  for (const char* key : {"name", "class", "type"}) {
    const std::string name = to_lower(item.value(key, ""));
    if (name == "solid" || name == "collision" || name == "collisions") return true;
  }
  return {};
}

/// What a layer has of its own and from its groups.
struct Setting {
  Vec2 offset{0};
  Vec2 parallax{1};
  glm::vec4 tint{1};
  bool visible = true;
  std::optional<bool> solid;

  Setting with(const Json& layer) const {
    const auto [r, g, b, a] = colour_of(layer.value("tintcolor", "#ffffff"));
    const std::optional<bool> own = solidity_of(layer);
    return {offset + pair_in(layer, "offsetx", "offsety"), parallax * pair_in(layer, "parallaxx", "parallaxy", 1),
            tint * glm::vec4(r, g, b, static_cast<float>(a) * layer.value("opacity", 1.0F)) / 255.0F,
            visible && layer.value("visible", true), own ? own : solid};
  }
};

void check_kind(const Json& map) {
  if (map.contains("__header__") || map.contains("layerInstances") || map.contains("jsonVersion"))
    refuse_file(
        "it is an LDtk file, which Tickhall does not read; in LDtk's project settings, turn on Save as Tiled files");
  if (!map.is_object() || !map.contains("orientation"))
    refuse_file("it is not a Tiled map; if it is a tileset, a template or a world, give a map that uses it");
  if (const std::string orientation = map.at("orientation"); orientation != "orthogonal")
    refuse_file("it is a Tiled map whose orientation is {}, and Tickhall reads only orthogonal ones",
                quote(orientation));
  if (std::min(map.value("tilewidth", 0), map.value("tileheight", 0)) < 1) refuse_file("its tiles have no size");
}

class MapReader {
 public:
  MapReader(ArtFiles& files, const LevelTerms& terms, const Json& map)
      : files_(files),
        terms_(terms),
        map_(map),
        tilesets_(files, imported_, map),
        grid_(pair_in(map, "tilewidth", "tileheight")),
        unit_(terms.tile_size / grid_.x),
        plane_(terms.flat ? glm::normalize(Quat(1, -1, 0, 0)) : Quat(1, 0, 0, 0)) {}

  Imported read() && {
    if (map_.contains("backgroundcolor")) imported_.background = colour_of(map_.at("backgroundcolor"));
    if (const Json& infinite = member_of(map_, "infinite"); infinite != true && infinite != 1)
      cover(Quad::over({0, 0}, pair_in(map_, "width", "height") * grid_));
    read_layers(map_, {});
    // Players are drawn among the objects, so the layers above those cover them.
    for (const auto& [object, order] : layers_) {
      const int above = order - play_order_.value_or(order_);
      imported_.objects[object].place.position =
          plane_ * Vec3(0, 0, static_cast<float>(above) * layer_gap - layer_gap / 2);
      if (above > 0) imported_.objects[object].look = EditorObject::Look::tiles_in_front;
    }
    add_walls();
    return std::move(imported_);
  }

 private:
  Vec3 in_level(Vec2 pixel) const {
    return terms_.flat ? Vec3(pixel.x, 0, pixel.y) * unit_ : Vec3(pixel.x, -pixel.y, 0) * unit_;
  }

  void cover(const Quad& quad) {
    for (const Vec2 share : {Vec2(0), Vec2(1)}) imported_.bounds.take(in_level(quad.at(share)));
  }

  void read_layers(const Json& group, const Setting& above) {
    for (const Json& layer : member_of(group, "layers")) {
      Setting setting = above.with(layer);
      const std::string name = layer_names_.emplace_back(layer.value("name", ""));
      const auto is_it = [&](const std::string& other) { return equal_ignoring_case(other, name); };
      if (std::ranges::any_of(terms_.solid, is_it)) setting.solid = true;
      const std::string type = layer.value("type", "");
      LayerBuilder builder(tilesets_, unit_);
      ++order_;
      if (type == "group") read_layers(layer, setting);
      try {
        if (type == "tilelayer") read_cells(layer, setting, builder);
        if (type == "objectgroup") read_objects(layer, setting, builder);
      } catch (const TileOutOfRange& fault) {
        refuse_file("layer {}: {}", quote(name), fault.what());
      }
      if (type == "imagelayer" && !layer.value("image", "").empty() && setting.visible)
        read_image(layer, setting, builder);
      if (builder.layer.stamps.empty() || !setting.visible) continue;

      const glm::u8vec4 tint = glm::round(glm::clamp(setting.tint, 0.0F, 1.0F) * 255.0F);
      builder.layer.layer.tint = {tint.r, tint.g, tint.b, tint.a};
      builder.layer.layer.parallax = setting.parallax;
      builder.layer.layer.parallax_origin = pair_in(map_, "parallaxoriginx", "parallaxoriginy") * Vec2(unit_, -unit_);
      EditorObject object{.name = name, .kind = layer.value("class", "")};
      take_properties(layer, object.properties);
      give_look(object, builder);
      layers_.emplace_back(imported_.objects.size(), order_);
      imported_.objects.push_back(std::move(object));
    }
  }

  void give_look(EditorObject& object, LayerBuilder& builder) {
    object.asset = add_part(files_, object.name, std::move(builder.layer), imported_);
    object.look = EditorObject::Look::tiles;
  }

  void read_image(const Json& layer, const Setting& setting, LayerBuilder& builder) {
    const TileImage image = tilesets_.whole_image(layer, files_.main());
    builder.stamp(image, Quad::over(setting.offset, image.size()));
    builder.layer.layer.repeat =
        image.size() * unit_ * Vec2(layer.value("repeatx", false), layer.value("repeaty", false));
  }

  static Vec2 tile_offset(TileRef tile) {
    const Json& offset = member_of(tile.tileset->json, "tileoffset");
    return offset.is_object() ? pair_in(offset, "x", "y") : Vec2(0);
  }

  void read_cells(const Json& layer, const Setting& setting, LayerBuilder& builder) {
    std::vector<Cell> cells = cells_of(layer, cell_budget_);
    const std::string order = map_.value("renderorder", "right-down");
    const int across = order.starts_with("left") ? -1 : 1;
    const int down = order.ends_with("up") ? -1 : 1;
    std::ranges::stable_sort(cells, {},
                             [&](const Cell& cell) { return std::pair(cell.row * down, cell.column * across); });
    for (const auto& [column, row, gid] : cells) {
      const TileRef tile = tilesets_.find(gid);
      Vec2 size = member_of(tile.tileset->json, "tilerendersize") == "grid" ? grid_ : tilesets_.image_of(tile).size();
      if ((gid & flipped_diagonally) != 0) std::swap(size.x, size.y);
      // A tile that is larger than its cell stands on the cell's bottom left corner.
      const Vec2 foot = Vec2(column, row + 1) * grid_ + setting.offset + tile_offset(tile);
      const Quad quad = Quad::over(foot - Vec2(0, size.y), size, gid);
      if (setting.visible) builder.stamp(tile, quad);
      if (setting.parallax == Vec2(1)) cover(Quad::over(Vec2(column, row) * grid_ + setting.offset, grid_));
      add_tile_walls(tile, quad, setting);
    }
  }

  void add_tile_walls(TileRef tile, const Quad& quad, const Setting& setting) {
    if (setting.solid == false || (!setting.solid && setting.parallax != Vec2(1))) return;
    const std::optional<bool> solid = solidity_of(tile.json());
    if (solid == false) return;
    const Json& shapes = member_of(member_of(tile.json(), "objectgroup"), "objects");
    for (const Json& shape : shapes) {
      Outline outline = outline_of(shape);
      for (Vec2& point : outline.points) point = quad.at(point / tilesets_.image_of(tile).size());
      walls_.add(std::move(outline));
    }
    if (shapes.empty() && solid.value_or(setting.solid == true))
      walls_.add({{quad.at({0, 0}), quad.at({1, 0}), quad.at({1, 1}), quad.at({0, 1})}});
  }

  struct Resolved {
    Json json;
    std::optional<TileRef> tile;
    Properties properties;
  };

  /// With what it has from its template and its tile.
  Resolved resolve(const Json& own) {
    Resolved object{own};
    if (own.value("gid", 0U) != 0) object.tile = tilesets_.find(own.at("gid"));
    Json base = Json::object();
    if (own.contains("template")) {
      const ArtFiles::Path file = files_.document_named_by(files_.main(), own.at("template"));
      if (!templates_.contains(file)) templates_[file] = read_document(files_, file);
      base = object.json = templates_[file].at("object");
      object.json.update(own);
      if (!object.tile && base.contains("gid")) {
        const Json& entry = templates_[file].at("tileset");
        object.tile = {&tilesets_.open(entry, file),
                       (base.value("gid", 0U) & tile_number_bits) - entry.value("firstgid", 1U)};
      }
    }
    const Json& tile = object.tile ? object.tile->json() : base;
    for (const Json* item : {&tile, &std::as_const(base), &own}) take_properties(*item, object.properties);
    for (const Json* item : {&tile, &std::as_const(base), &own}) {
      if (const std::string kind = item->value("class", item->value("type", "")); !kind.empty())
        object.json["class"] = kind;
    }
    return object;
  }

  Quad quad_of(const Resolved& object, TileRef tile, Vec2 offset) {
    const Vec2 own = tilesets_.image_of(tile).size();
    const Vec2 given = pair_in(object.json, "width", "height");
    const Vec2 size = given.x > 0 && given.y > 0 ? given : own;
    const std::string align = tile.tileset->json.value("objectalignment", "unspecified");
    const auto side = [&](std::string_view low, std::string_view high) {
      return align.find(low) != std::string::npos ? 0 : align.find(high) != std::string::npos ? 1 : 0.5F;
    };
    const Vec2 anchor = align == "unspecified" ? Vec2(0, 1) : Vec2(side("left", "right"), side("top", "bottom"));
    const Quad quad = Quad::over(tile_offset(tile) * size / own - anchor * size, size, object.json.value("gid", 0U));
    // On whole pixels, as the editor draws it.
    return {glm::floor(offset + pair_in(object.json, "x", "y") + turned_by(object.json, quad.corner) + 0.5F),
            turned_by(object.json, quad.across), turned_by(object.json, quad.down)};
  }

  EditorObject describe(const Resolved& source, const Outline& outline, Vec2 centre, Vec2 size) const {
    const Json& json = source.json;
    const float angle = -glm::radians(json.value("rotation", 0.0F));
    EditorObject object{.name = json.value("name", ""),
                        .kind = json.value("class", ""),
                        .place = {in_level(centre), glm::angleAxis(angle, terms_.flat ? Vec3(0, 1, 0) : Vec3(0, 0, 1))},
                        .size = glm::abs(in_level(size)),
                        .properties = source.properties};
    if (!art::all_moderate(object.place.position, object.size, angle)) refuse_file("an object {}", art::number_fault);
    if (json.contains("polygon") || json.contains("polyline")) {
      for (const Vec2 point : outline.points) object.points.push_back(in_level(point));
    }
    object.prefab = terms_.prefab_of(object);
    return object;
  }

  void read_object(const Resolved& source, const Setting& setting, LayerBuilder& builder) {
    const Json& json = source.json;
    Outline outline = outline_of(json);
    for (Vec2& point : outline.points) point += setting.offset;
    const Vec2 size = pair_in(json, "width", "height");
    Quad quad = source.tile ? quad_of(source, *source.tile, setting.offset)
                            : Quad{setting.offset + pair_in(json, "x", "y"), turned_by(json, {size.x, 0}),
                                   turned_by(json, {0, size.y})};
    const Vec2 centre = quad.at(Vec2(0.5F));
    EditorObject object = describe(source, outline, centre, {glm::length(quad.across), glm::length(quad.down)});
    const bool shown = source.tile && json.value("visible", true) && setting.visible;
    Setting own = setting;
    if (const std::optional<bool> solid = solidity_of(json, source.properties)) own.solid = solid;

    if (terms_.stands_alone(object)) {
      play_order_ = order_;
      LayerBuilder alone(tilesets_, unit_);
      const Json back{{"rotation", -json.value("rotation", 0.0)}};
      quad = {turned_by(back, quad.corner - centre), turned_by(back, quad.across), turned_by(back, quad.down)};
      if (shown) alone.stamp(*source.tile, quad);
      if (shown) give_look(object, alone);
      const bool has_shapes = source.tile && source.tile->json().contains("objectgroup");
      object.solid = own.solid.value_or(has_shapes);
      const float depth = 2 * wall_depth_in_tiles * terms_.tile_size;
      if (glm::length(quad.across) > 0 && glm::length(quad.down) > 0)
        object.box = object.size + (terms_.flat ? Vec3(0, depth, 0) : Vec3(0, 0, depth));
    } else if (source.tile) {
      if (shown) builder.stamp(*source.tile, quad);
      add_tile_walls(*source.tile, quad, own);
    } else if (own.solid == true) {
      walls_.add(std::move(outline));
    }
    imported_.objects.push_back(std::move(object));
  }

  void read_objects(const Json& layer, const Setting& setting, LayerBuilder& builder) {
    std::vector<Resolved> objects;
    for (const Json& object : member_of(layer, "objects")) objects.push_back(resolve(object));
    if (layer.value("draworder", "topdown") == "topdown")
      std::ranges::stable_sort(objects, {}, [](const Resolved& object) { return object.json.value("y", 0.0); });
    for (const Resolved& object : objects) read_object(object, setting, builder);
  }

  void add_walls() {
    MeshAsset mesh = walls_.mesh(unit_, wall_depth_in_tiles * terms_.tile_size);
    // One that is missing is no fault while there are walls, since a game's maps need not have the same layers.
    if (mesh.indices.empty() && !terms_.solid.empty()) {
      const std::string& wanted = terms_.solid.front();
      refuse_file("nothing in it is solid: it has no layer {} with tiles or shapes{}", quote(wanted),
                  suggest(wanted, layer_names_));
    }
    if (terms_.flat && !imported_.bounds.empty()) {
      for (Vec3& point : mesh.points) point = {point.x, point.z, -point.y};
      const auto [low, high] = imported_.bounds;
      const auto first = static_cast<std::uint32_t>(mesh.points.size());
      mesh.points.insert(mesh.points.end(), {low, {high.x, 0, low.z}, {low.x, 0, high.z}, high});
      mesh.indices.insert(mesh.indices.end(), {first, first + 2, first + 1, first + 1, first + 2, first + 3});
    }
    if (mesh.indices.empty()) return;
    imported_.objects.push_back(
        {.name = "walls", .asset = add_part(files_, "walls", std::move(mesh), imported_), .solid = true});
  }

  ArtFiles& files_;
  const LevelTerms& terms_;
  const Json& map_;
  Imported imported_;
  Tilesets tilesets_;
  Walls walls_;
  std::map<ArtFiles::Path, Json> templates_;
  std::vector<std::string> layer_names_;
  Vec2 grid_;
  float unit_;  ///< Metres to a pixel.
  Quat plane_;
  std::size_t cell_budget_ = std::size_t{1} << 24;
  int order_ = 0;
  std::optional<int> play_order_;
  /// Each layer's place among the objects, and in the map's order.
  std::vector<std::pair<std::size_t, int>> layers_;
};

}  // namespace

Imported read_map(ArtFiles& files, const LevelTerms& terms) {
  files.widen_to_project();
  const Json map = read_document(files, files.main());
  check_kind(map);
  return MapReader(files, terms, map).read();
}

}  // namespace tickhall::detail::tiled
