#include "render/picture.hpp"

#include <gtest/gtest.h>
#include <png.h>

namespace tickhall::detail {
namespace {

constexpr std::size_t picture_side = 16;

std::uint8_t level_at(std::size_t pixel, std::size_t channel) {
  return static_cast<std::uint8_t>(pixel + 40 * channel);
}

Bytes png_of(int colour_type, std::size_t channels, int depth, int interlace) {
  Bytes values;
  for (std::size_t at = 0; at < picture_side * picture_side * channels; ++at)
    values.insert(values.end(), depth / 8, level_at(at / channels, at % channels));
  std::vector<png_bytep> rows(picture_side);
  for (std::size_t row = 0; row < picture_side; ++row) rows[row] = &values[row * values.size() / picture_side];

  Bytes file;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto take = [](png_structp from, png_bytep bytes, std::size_t size) {
    Bytes& out = *static_cast<Bytes*>(png_get_io_ptr(from));
    out.insert(out.end(), bytes, bytes + size);
  };
  png_set_write_fn(png, &file, take, nullptr);
  png_set_IHDR(png, info, picture_side, picture_side, depth, colour_type, interlace, 0, 0);
  png_set_rows(png, info, rows.data());
  png_write_png(png, info, PNG_TRANSFORM_IDENTITY, nullptr);
  png_destroy_write_struct(&png, &info);
  return file;
}

TEST(Pictures, EveryDepthAndInterlacingGivesTheSamePixels) {
  for (const auto& [type, channels] : {std::pair(PNG_COLOR_TYPE_GRAY, 1U),
                                       {PNG_COLOR_TYPE_GA, 2U},
                                       {PNG_COLOR_TYPE_RGB, 3U},
                                       {PNG_COLOR_TYPE_RGBA, 4U}}) {
    Bytes expected;
    for (std::size_t pixel = 0; pixel < picture_side * picture_side; ++pixel) {
      for (std::size_t colour = 0; colour < 3; ++colour) expected.push_back(level_at(pixel, channels < 3 ? 0 : colour));
      expected.push_back(channels % 2 == 0 ? level_at(pixel, channels - 1) : 255);
    }
    for (const int depth : {8, 16}) {
      for (const int interlace : {PNG_INTERLACE_NONE, PNG_INTERLACE_ADAM7})
        EXPECT_EQ(decode_png(png_of(type, channels, depth, interlace), 64)->rgba, expected)
            << type << ' ' << depth << ' ' << interlace;
    }
  }
}

TEST(Pictures, OneThatIsCutOrTooLargeIsRefused) {
  const Bytes file = png_of(PNG_COLOR_TYPE_RGB, 3, 8, PNG_INTERLACE_NONE);
  EXPECT_EQ(decode_png(file, 15).error().message, "PNG: too large");
  EXPECT_EQ(decode_png(ByteView(file).first(50), 64).error().message, "PNG: the file is cut short");
}

}  // namespace
}  // namespace tickhall::detail
