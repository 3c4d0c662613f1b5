#include "render/sheet.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace tickhall::detail {
namespace {

constexpr int dot_side = 64;

void put_texel(Picture& sheet, int x, int y, Colour colour) {
  const auto premultiplied = [&](std::uint8_t channel) { return static_cast<std::uint8_t>(channel * colour.a / 255); };
  const Colour texel{premultiplied(colour.r), premultiplied(colour.g), premultiplied(colour.b), colour.a};
  std::memcpy(&sheet.rgba[(static_cast<std::size_t>(y) * sheet.size.width + x) * 4], &texel, 4);
}

void paint_dot(Picture& sheet) {
  constexpr float radius = dot_side / 2.0F;
  for (int y = 0; y < dot_side; ++y) {
    for (int x = 0; x < dot_side; ++x) {
      const float inside = std::clamp(radius - glm::length(Vec2(x, y) + 0.5F - radius), 0.0F, 1.0F);
      put_texel(sheet, x, y, {255, 255, 255, static_cast<std::uint8_t>(inside * 255)});
    }
  }
}

void paint_image(Picture& sheet, const ImageAsset& image, SheetFrame at) {
  Bytes pixels;
  if (!image.png) {
    pixels = image.data;
  } else if (Result<Picture> decoded = decode_png(image.data, std::max(image.width, image.height))) {
    pixels = std::move(decoded->rgba);
  }
  const bool intact = pixels.size() == static_cast<std::size_t>(image.width) * image.height * 4;
  const std::uint8_t* pixel = pixels.data();
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      put_texel(sheet, at.x + x, at.y + y, intact ? Colour{pixel[0], pixel[1], pixel[2], pixel[3]} : rgb(0xff00ff));
      if (intact) pixel += 4;
    }
  }
}

}  // namespace

Sheet::Sheet(std::shared_ptr<const AssetPack> assets)
    : assets_(std::move(assets)), dot_{{0, 0, dot_side, dot_side}, {.smooth = true}}, size_{dot_side, dot_side} {
  std::vector<std::pair<std::uint32_t, const ImageAsset*>> images;
  for (const auto& [hash, asset] : assets_->assets) {
    if (const auto* image = std::get_if<ImageAsset>(&asset.content)) images.emplace_back(hash, image);
  }
  // Shelves, tallest first. Each is over half full, so the pack's limits keep the sheet near 4096 texels high.
  std::ranges::sort(images, std::greater{}, [](const auto& entry) { return entry.second->height; });
  int x = dot_side;
  int y = 0;
  for (const auto& [hash, image] : images) {
    if (x + image->width > 2 * max_image_side) {
      x = 0;
      y = size_.height;
    }
    const auto narrow = [](int value) { return static_cast<std::uint16_t>(value); };
    images_[hash] = {{narrow(x), narrow(y), narrow(image->width / image->options.columns),
                      narrow(image->height / image->options.rows)},
                     image->options};
    x += image->width;
    size_ = {std::max(size_.width, x), std::max(size_.height, y + image->height)};
  }
}

const SheetImage& Sheet::find(AssetId image) const {
  const auto found = images_.find(image.hash);
  return found == images_.end() ? dot_ : found->second;
}

Picture Sheet::paint() const {
  Picture sheet{size_, Bytes(static_cast<std::size_t>(size_.width) * size_.height * 4)};
  paint_dot(sheet);
  for (const auto& [hash, image] : images_) {
    paint_image(sheet, std::get<ImageAsset>(assets_->assets.at(hash).content), image.first);
  }
  return sheet;
}

}  // namespace tickhall::detail
