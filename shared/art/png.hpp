// Reads the outline of a PNG file without decoding it, so that a server needs no image library.
#pragma once

#include <tickhall/bytes.hpp>
#include <tickhall/error.hpp>

namespace tickhall::detail {

struct PngOutline {
  int width = 0;
  int height = 0;
  /// The file with only the chunks that make up its pixels. The others can hold megabytes of compressed text.
  Bytes essentials;
};

using Crc32 = std::uint32_t (*)(ByteView);

/// Refuses a file that is cut short, or larger than `max_side` pixels either way; and given `crc32`, one whose
/// essential chunks have a wrong checksum.
Result<PngOutline> outline_png(ByteView file, int max_side, Crc32 crc32 = nullptr);

}  // namespace tickhall::detail
