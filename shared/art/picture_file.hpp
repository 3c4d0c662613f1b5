// A PNG or JPEG file, which stays compressed until it is drawn.
#pragma once

#include <tickhall/bytes.hpp>
#include <tickhall/error.hpp>

namespace tickhall::detail::art {

inline constexpr int max_picture_side = 8192;

struct PictureFile {
  ByteView bytes;
  bool jpeg = false;
  int width = 0;
  int height = 0;
};

/// Finds its size without decoding it. Refuses one that is cut short or too large.
Result<PictureFile> outline_picture(ByteView file);

}  // namespace tickhall::detail::art
