// Pixels in memory, and PNG and JPEG files of them.
#pragma once

#include <filesystem>

#include <tickhall/bytes.hpp>
#include <tickhall/error.hpp>

#include "render/geometry.hpp"

namespace tickhall::detail {

/// Four bytes a pixel, red first, in rows from the top.
struct Picture {
  PixelSize size;
  Bytes rgba;
};

/// Both refuse a file that is larger than `max_side` either way, before they decode anything.
Result<Picture> decode_png(ByteView file, int max_side);
Result<Picture> decode_jpeg(ByteView file, int max_side);

Result<Bytes> encode_png(const Picture& picture);
Status save_png(const std::filesystem::path& path, const Picture& picture);

}  // namespace tickhall::detail
