// Lays out all of a game's images in one texture, so that every sprite is drawn in one call.
#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>

#include "assets/pack.hpp"
#include "render/picture.hpp"

namespace tickhall::detail {

/// A frame's place in the sheet, in texels.
struct SheetFrame {
  std::uint16_t x = 0;
  std::uint16_t y = 0;
  std::uint16_t width = 0;
  std::uint16_t height = 0;
};

struct SheetImage {
  SheetFrame first;
  ImageOptions options;

  /// Numbers past the last frame start again at the first.
  SheetFrame frame(unsigned number) const {
    if (number == 0) return first;
    const auto columns = static_cast<unsigned>(options.columns);
    number %= columns * options.rows;
    return {static_cast<std::uint16_t>(first.x + number % columns * first.width),
            static_cast<std::uint16_t>(first.y + number / columns * first.height), first.width, first.height};
  }

  /// Height over width.
  float aspect() const { return static_cast<float>(first.height) / static_cast<float>(first.width); }
};

class Sheet {
 public:
  explicit Sheet(std::shared_ptr<const AssetPack> assets);

  /// A round dot if there is no such image.
  const SheetImage& find(AssetId image) const;

  /// Decodes every image, with premultiplied alpha. One that is damaged is painted magenta.
  Picture paint() const;

 private:
  std::shared_ptr<const AssetPack> assets_;
  std::unordered_map<std::uint32_t, SheetImage> images_;
  SheetImage dot_;
  PixelSize size_;
};

}  // namespace tickhall::detail
