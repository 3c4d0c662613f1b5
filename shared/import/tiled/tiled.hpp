// Reads orthogonal Tiled maps, by Tiled's references for TMX and JSON. Inside, places are in pixels with y down.
#pragma once

#include "import/art_files.hpp"

namespace tickhall::detail::tiled {

Imported read_map(ArtFiles& files, const LevelTerms& terms);

/// A map, tileset or template. XML is given the form that Tiled's JSON has.
Json read_document(ArtFiles& files, const ArtFiles::Path& file);

/// From "#rrggbb" or "#aarrggbb", with or without the "#".
Colour colour_of(const std::string& text);
/// Adds an item's custom properties to `properties`, over those that are there.
void take_properties(const Json& item, std::map<std::string, std::string>& properties);

struct Cell {
  int column = 0;
  int row = 0;
  /// A tile's number, with its flips in the top four bits.
  std::uint32_t gid = 0;
};

/// Those of a tile layer that are not empty. `budget` counts down the cells that a map may yet have.
std::vector<Cell> cells_of(const Json& layer, std::size_t& budget);

}  // namespace tickhall::detail::tiled
