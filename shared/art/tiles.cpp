#include "art/tiles.hpp"

#include <fmt/format.h>

namespace tickhall::detail::art {

Status TileLayer::complete() {
  const Error missing{"a tile names something that is not there"};
  if (stamps.size() > max_stamps) return Error{fmt::format("a layer has more than {} tiles", max_stamps)};
  if (!all_moderate(layer.parallax, layer.parallax_origin, layer.repeat))
    return Error{fmt::format("a layer {}", number_fault)};
  for (const Tile& tile : tiles) {
    const std::size_t first = first_frames.emplace_back(static_cast<std::uint32_t>(frame_ends.size()));
    if (tile.tileset >= tilesets.size() || tile.frames > frames.size() - first) return missing;
    double end = 0;
    for (const TileFrame& frame : std::span(frames).subspan(first, tile.frames)) {
      if (frame.tile >= tiles.size()) return missing;
      frame_ends.push_back(end += std::max(frame.milliseconds, 1U));
    }
  }
  runs.resize((stamps.size() + run_length - 1) / run_length);
  for (std::size_t index = 0; index < stamps.size(); ++index) {
    const auto& [corner, across, down, tile] = stamps[index];
    if (tile >= tiles.size()) return missing;
    if (!all_moderate(corner, across, down)) return Error{fmt::format("a tile {}", number_fault)};
    for (const Vec2 point : {corner, corner + across, corner + down, corner + across + down}) {
      runs[index / run_length].take({point, 0});
      bounds.take({point, 0});
    }
  }
  return {};
}

const Tile& TileLayer::shown(std::uint32_t tile, double seconds) const {
  if (tiles[tile].frames == 0) return tiles[tile];
  const auto ends = std::span(frame_ends).subspan(first_frames[tile], tiles[tile].frames);
  const auto frame = std::upper_bound(ends.begin(), ends.end() - 1, std::fmod(seconds * 1000, ends.back()));
  return tiles[frames[first_frames[tile] + (frame - ends.begin())].tile];
}

}  // namespace tickhall::detail::art
