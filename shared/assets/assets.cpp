#include <algorithm>
#include <cstring>
#include <utility>

#include <tickhall/assets.hpp>

#include "art/png.hpp"
#include "assets/adding.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace tickhall {
namespace {

using detail::keep_asset;
using detail::or_refuse_asset;
using detail::refuse_asset;

/// Frames go in one row while that fits, and else in the fewest rows that they fill evenly.
ImageOptions grid_for(int frames, int frame_width) {
  int rows = 1;
  while (rows < frames && (frames % rows != 0 || frames / rows * frame_width > detail::max_image_side)) ++rows;
  return {.columns = frames / rows, .rows = rows};
}

void paint_row(std::string_view name, std::string_view row, const std::vector<Ink>& palette, std::uint8_t* pixel) {
  for (const char sign : row) {
    const auto ink = std::find_if(palette.begin(), palette.end(), [&](const Ink& one) { return one.sign == sign; });
    if (ink != palette.end()) {
      std::memcpy(pixel, &ink->colour, sizeof(Colour));
    } else if (sign != ' ' && sign != '.') {
      refuse_asset(name, detail::quote({&sign, 1}) + " in row " + detail::quote(row) + " is not in the palette");
    }
    pixel += 4;
  }
}

}  // namespace

Assets::Assets() : store_(std::make_unique<detail::AssetStore>()) {}
Assets::Assets(Assets&&) noexcept = default;
Assets& Assets::operator=(Assets&&) noexcept = default;
Assets::~Assets() = default;

AssetId Assets::add_image(std::string_view name, const std::string& png_file, const ImageOptions& options) {
  return add_image(name, or_refuse_asset(name, detail::read_file(png_file, detail::max_asset_file_bytes)), options);
}

AssetId Assets::add_image(std::string_view name, ByteView png, const ImageOptions& options) {
  detail::PngOutline outline = or_refuse_asset(name, detail::outline_png(png, detail::max_image_side));
  return keep_asset(store_->edit(), name,
                    detail::ImageAsset{outline.width, outline.height, options, true, std::move(outline.essentials)});
}

AssetId Assets::add_pixel_art(std::string_view name, const std::vector<Ink>& palette,
                              const std::vector<PixelRows>& frames) {
  std::size_t width = 0;
  std::size_t height = 0;
  for (const PixelRows& rows : frames) {
    height = std::max(height, rows.size());
    for (const std::string& row : rows) width = std::max(width, row.size());
  }
  if (width == 0) refuse_asset(name, "it has no pixels");
  if (width * height * frames.size() > detail::max_total_pixels) refuse_asset(name, "it has too many pixels");

  const ImageOptions grid = grid_for(static_cast<int>(frames.size()), static_cast<int>(width));
  detail::ImageAsset image{static_cast<int>(width) * grid.columns, static_cast<int>(height) * grid.rows, grid};
  image.data.resize(width * height * frames.size() * 4);
  for (std::size_t frame = 0; frame < frames.size(); ++frame) {
    const std::size_t left = frame % grid.columns * width;
    std::size_t y = (frame / grid.columns + 1) * height - frames[frame].size();
    for (const std::string& row : frames[frame]) {
      paint_row(name, row, palette, &image.data[(y++ * image.width + left) * 4]);
    }
  }
  return keep_asset(store_->edit(), name, std::move(image));
}

AssetId Assets::add_synth(std::string_view name, const std::vector<Note>& notes) { return add_tune(name, {notes}); }

AssetId Assets::add_tune(std::string_view name, const std::vector<std::vector<Note>>& voices, float seconds) {
  detail::SynthSound sound{.seconds = seconds};
  for (const std::vector<Note>& voice : voices) sound.notes.insert(sound.notes.end(), voice.begin(), voice.end());
  if (seconds == 0) {
    for (const Note& note : sound.notes) sound.seconds = std::max(sound.seconds, note.start + note.seconds);
  }
  return keep_asset(store_->edit(), name, std::move(sound));
}

AssetId Assets::add_model(std::string_view name, const std::vector<Part>& parts) {
  detail::ModelAsset model;
  for (Part part : parts) {
    const bool mirrored = std::exchange(part.mirrored, false);
    model.parts.push_back(part);
    if (!mirrored) continue;
    part.position.x = -part.position.x;
    part.rotation *= Vec3{1, -1, -1};
    model.parts.push_back(part);
  }
  return keep_asset(store_->edit(), name, std::move(model));
}

AssetId Assets::add_clip(std::string_view name, const Clip& clip) { return keep_asset(store_->edit(), name, clip); }

AssetId Assets::add_mesh(std::string_view name, const std::vector<Vec3>& points,
                         const std::vector<std::uint32_t>& indices) {
  return keep_asset(store_->edit(), name, detail::MeshAsset{points, indices});
}

bool Assets::contains(AssetId asset) const {
  return store_->pack().assets.contains(asset.hash) || store_->pack().loaded.contains(asset.hash);
}

Bytes Assets::pack() const { return detail::pack_assets(store_->pack()); }

}  // namespace tickhall
