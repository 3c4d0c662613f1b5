#include "art/png.hpp"

#include <fmt/format.h>

namespace tickhall::detail {
namespace {

constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";
constexpr std::size_t chunk_overhead = 12;  // Length, type and checksum.
constexpr std::size_t header_length = 13;

std::uint32_t big_endian(ByteView bytes) {
  return std::uint32_t{bytes[0]} << 24 | std::uint32_t{bytes[1]} << 16 | std::uint32_t{bytes[2]} << 8 | bytes[3];
}

}  // namespace

Result<PngOutline> outline_png(ByteView file, int max_side, Crc32 crc32) {
  if (!text_of(file).starts_with(png_signature)) return Error{"it is not a PNG file"};
  PngOutline outline{.essentials = Bytes(file.begin(), file.begin() + png_signature.size())};
  bool has_pixels = false;

  for (ByteView rest = file.subspan(png_signature.size()); rest.size() >= chunk_overhead;) {
    const std::size_t length = big_endian(rest);
    if (length > rest.size() - chunk_overhead) break;
    const ByteView chunk = rest.first(length + chunk_overhead);
    const std::string_view type = text_of(chunk.subspan(4, 4));
    rest = rest.subspan(chunk.size());

    if ((type == "IHDR") != (outline.width == 0)) return Error{"the PNG file's header is out of place"};
    if (type == "IHDR") {
      if (length != header_length) return Error{"the PNG file's header is damaged"};
      const std::int64_t width = big_endian(chunk.subspan(8));
      const std::int64_t height = big_endian(chunk.subspan(12));
      if (width < 1 || height < 1 || width > max_side || height > max_side) {
        return Error{fmt::format("it is {} by {} pixels, and each side must be from 1 to {}", width, height, max_side)};
      }
      outline.width = static_cast<int>(width);
      outline.height = static_cast<int>(height);
    } else if (type != "PLTE" && type != "tRNS" && type != "IDAT" && type != "IEND") {
      continue;
    }
    if (crc32 != nullptr && crc32(chunk.subspan(4, 4 + length)) != big_endian(chunk.last(4)))
      return Error{"the PNG file is damaged"};
    outline.essentials.insert(outline.essentials.end(), chunk.begin(), chunk.end());
    has_pixels = has_pixels || type == "IDAT";
    if (type == "IEND") return has_pixels ? Result<PngOutline>(std::move(outline)) : Error{"the PNG file is empty"};
  }
  return Error{"the PNG file is cut short"};
}

}  // namespace tickhall::detail
