#include "render/art/textures.hpp"

#include <bit>

#include "render/picture.hpp"

namespace tickhall::detail {
namespace {

Picture decoded(const AssetPack& assets, const Digest& hash) {
  const auto found = assets.by_hash.find(hash);
  if (const auto* file = found != assets.by_hash.end() ? found->second->as<art::PictureFile>() : nullptr) {
    Result<Picture> picture = (file->jpeg ? decode_jpeg : decode_png)(file->bytes, std::max(file->width, file->height));
    if (picture && picture->size == PixelSize{file->width, file->height}) return *std::move(picture);
  }
  return {{1, 1}, {255, 0, 255, 255}};
}

void premultiply(Picture& picture, Colour clear) {
  for (std::size_t at = 0; at < picture.rgba.size(); at += 4) {
    std::uint8_t* const pixel = &picture.rgba[at];
    if (clear.a != 0 && pixel[0] == clear.r && pixel[1] == clear.g && pixel[2] == clear.b) pixel[3] = 0;
    for (int channel = 0; channel < 3; ++channel)
      pixel[channel] = static_cast<std::uint8_t>((pixel[channel] * pixel[3] + 127) / 255);
  }
}

Picture halved(const Picture& picture) {
  const auto [width, height] = picture.size;
  Picture half{{(width + 1) / 2, (height + 1) / 2}};
  const auto at = [&](std::size_t x, std::size_t y, std::size_t channel) -> int {
    return picture.rgba[(std::min<std::size_t>(y, picture.size.height - 1) * picture.size.width +
                         std::min<std::size_t>(x, picture.size.width - 1)) *
                            4 +
                        channel];
  };
  for (int y = 0; y < height; y += 2) {
    for (int x = 0; x < width; x += 2) {
      for (int channel = 0; channel < 4; ++channel)
        half.rgba.push_back(static_cast<std::uint8_t>(
            (at(x, y, channel) + at(x + 1, y, channel) + at(x, y + 1, channel) + at(x + 1, y + 1, channel)) / 4));
    }
  }
  return half;
}

}  // namespace

Vec2 Textures::bind(int unit, const AssetPack& assets, const Digest& picture, Use use, Colour clear) {
  const auto [known, is_new] = textures_.try_emplace({picture, use, std::bit_cast<std::uint32_t>(clear)});
  Texture& texture = known->second;
  bind_texture(unit, texture.object.name());
  if (!is_new) return texture.size;

  Picture pixels = decoded(assets, picture);
  texture.size = Vec2(pixels.size.width, pixels.size.height);
  if (use == Use::tiles) premultiply(pixels, clear);
  GLint largest = 0;
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
  while (std::max(pixels.size.width, pixels.size.height) > std::max(largest, 2048)) pixels = halved(pixels);
  glTexImage2D(GL_TEXTURE_2D, 0, use == Use::colour ? GL_SRGB8_ALPHA8 : GL_RGBA8, pixels.size.width, pixels.size.height,
               0, GL_RGBA, GL_UNSIGNED_BYTE, pixels.rgba.data());
  if (use != Use::tiles) glGenerateMipmap(GL_TEXTURE_2D);
  if (use != Use::tiles && fine_) filter_anisotropically();
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, use == Use::tiles ? GL_LINEAR : GL_LINEAR_MIPMAP_LINEAR);
  return texture.size;
}

}  // namespace tickhall::detail
