#include "import/tiled/tilesets.hpp"

namespace tickhall::detail::tiled {

const Json& TileRef::json() const {
  static const Json nothing = Json::object();
  const auto found = tileset->tiles.find(id);
  return found != tileset->tiles.end() ? found->second : nothing;
}

Tilesets::Tilesets(ArtFiles& files, Imported& imported, const Json& map) : files_(files), imported_(imported) {
  for (const Json& entry : member_of(map, "tilesets"))
    by_first_gid_[entry.value("firstgid", 1U)] = &open(entry, files.main());
}

const Tileset& Tilesets::open(const Json& entry, const ArtFiles::Path& from) {
  const bool external = entry.contains("source");
  const ArtFiles::Path file = external ? files_.document_named_by(from, entry.at("source")) : from;
  const auto [known, is_new] = open_.try_emplace(external ? file.string() : fmt::format("#{}", open_.size()));
  Tileset& tileset = known->second;
  if (!is_new) return tileset;
  tileset = {external ? read_document(files_, file) : entry, file};
  const Json& tiles = member_of(tileset.json, "tiles");
  // Before Tiled 1.2 they were an object, by their ids.
  for (const auto& [key, tile] : tiles.items())
    tileset.tiles[(tiles.is_object() ? parse_json(key) : tile.at("id")).get<std::uint32_t>()] = tile;
  return tileset;
}

TileRef Tilesets::find(std::uint32_t gid) const {
  const auto after = by_first_gid_.upper_bound(gid & tile_number_bits);
  if (after == by_first_gid_.begin())
    throw TileOutOfRange(fmt::format("the tile index {} is out of range: no tileset has it", gid & tile_number_bits));
  const auto& [first, tileset] = *std::prev(after);
  return {tileset, (gid & tile_number_bits) - first};
}

TileImage Tilesets::whole_image(const Json& owner, const ArtFiles::Path& from) {
  const std::string name = owner.value("image", "");
  if (name.empty()) refuse_file("tileset {} has no image file", quote(owner.value("name", "")));
  const SharedArt art = files_.picture(files_.named_by(from, name), imported_);
  const auto& picture = *art->as<art::PictureFile>();
  TileImage image{{art->parcel->hash},
                  {0, 0, static_cast<std::uint16_t>(picture.width), static_cast<std::uint16_t>(picture.height)}};
  if (owner.contains("transparentcolor")) image.source.clear = colour_of(owner.at("transparentcolor"));
  return image;
}

const TileImage& Tilesets::image_of(TileRef tile) {
  if (const auto known = images_.find(tile); known != images_.end()) return known->second;
  const Json& set = tile.tileset->json;
  const Json& own = tile.json();
  const auto refuse = [&] {
    throw TileOutOfRange(
        fmt::format("the tile index {} is out of range for tileset {}", tile.id, quote(set.value("name", ""))));
  };
  if (!own.contains("image") && !set.contains("image")) refuse();
  TileImage image = whole_image(own.contains("image") ? own : set, tile.tileset->file);
  const glm::dvec2 all = image.size();
  glm::dvec2 corner(own.value("x", 0), own.value("y", 0));
  glm::dvec2 size(own.value("width", all.x), own.value("height", all.y));
  if (!own.contains("image")) {
    size = {set.value("tilewidth", 0), set.value("tileheight", 0)};
    const double margin = set.value("margin", 0);
    const glm::dvec2 step = glm::max(size + set.value("spacing", 0.0), 1.0);
    const double columns = std::max(std::floor((all.x - margin - size.x) / step.x) + 1, 1.0);
    corner = margin + step * glm::dvec2(std::fmod(tile.id, columns), std::floor(tile.id / columns));
  }
  if (std::min({corner.x, corner.y, size.x - 1, size.y - 1, all.x - corner.x - size.x, all.y - corner.y - size.y}) < 0)
    refuse();
  const glm::u16vec4 area(corner, size);
  image.area = {area.x, area.y, area.z, area.w};
  return images_[tile] = image;
}

Quad Quad::over(Vec2 corner, Vec2 size, std::uint32_t gid) {
  const auto place = [&](Vec2 share) {
    if ((gid & flipped_diagonally) != 0) std::swap(share.x, share.y);
    if ((gid & flipped_across) != 0) share.x = 1 - share.x;
    if ((gid & flipped_down) != 0) share.y = 1 - share.y;
    return share * size;
  };
  return {corner + place({0, 0}), place({1, 0}) - place({0, 0}), place({0, 1}) - place({0, 0})};
}

std::uint32_t LayerBuilder::add_tile(const TileImage& image) {
  const auto same = std::ranges::find_if(layer.tilesets, [&](const art::Tileset& other) {
    return other.picture == image.source.picture && other.clear == image.source.clear;
  });
  layer.tiles.push_back({static_cast<std::uint32_t>(same - layer.tilesets.begin()), image.area});
  if (same == layer.tilesets.end()) layer.tilesets.push_back(image.source);
  return static_cast<std::uint32_t>(layer.tiles.size()) - 1;
}

void LayerBuilder::add_stamp(std::uint32_t tile, const Quad& quad) {
  if (layer.stamps.size() == art::max_stamps) refuse_file("a layer has more than {} tiles", art::max_stamps);
  layer.stamps.push_back({quad.corner * scale_, quad.across * scale_, quad.down * scale_, tile});
}

void LayerBuilder::stamp(TileRef tile, const Quad& quad) {
  const auto [known, is_new] = tiles_.try_emplace(tile);
  if (is_new) {
    known->second = add_tile(tilesets_.image_of(tile));
    for (const Json& frame : member_of(tile.json(), "animation")) {
      layer.frames.push_back(
          {add_tile(tilesets_.image_of({tile.tileset, frame.at("tileid")})), frame.value("duration", 100U)});
      ++layer.tiles[known->second].frames;
    }
  }
  add_stamp(known->second, quad);
}

}  // namespace tickhall::detail::tiled
