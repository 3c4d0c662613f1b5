#include "art/picture_file.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "art/png.hpp"

namespace tickhall::detail::art {
namespace {

/// The markers are those of ITU-T T.81, table B.1.
Result<PictureFile> outline_jpeg(ByteView file) {
  constexpr std::uint8_t start_of_scan = 0xDA;
  constexpr std::size_t frame_header_size = 10;
  PictureFile picture{file, true};
  for (ByteView rest = file.subspan(2); rest.size() >= frame_header_size;) {
    const auto word = [&](std::size_t at) { return rest[at] << 8 | rest[at + 1]; };
    const std::uint8_t marker = rest[1];
    if (rest[0] != 0xFF || marker == 0xFF) {
      rest = rest.subspan(1);
      continue;
    }
    if (marker == start_of_scan) {
      if (text_of(rest).find("\xFF\xD9") == std::string_view::npos) break;
      if (std::min(picture.width, picture.height) >= 1 && std::max(picture.width, picture.height) <= max_picture_side)
        return picture;
      return Error{fmt::format("it is {} by {} pixels, and each side must be from 1 to {}", picture.width,
                               picture.height, max_picture_side)};
    }
    if (marker >> 4 == 0xC && marker != 0xC4 && marker != 0xCC) {
      if (marker > 0xC2 || rest[4] != 8 || (rest[9] != 1 && rest[9] != 3))
        return Error{"it is a rare kind of JPEG, such as CMYK; save it as RGB with 8 bits"};
      picture.height = word(5);
      picture.width = word(7);
    }
    rest = rest.subspan(std::min<std::size_t>(2 + word(2), rest.size()));
  }
  return Error{"the JPEG file is cut short"};
}

}  // namespace

Result<PictureFile> outline_picture(ByteView file) {
  if (text_of(file).starts_with("\xFF\xD8")) return outline_jpeg(file);
  if (!text_of(file).starts_with("\x89PNG")) return Error{"it is neither a PNG nor a JPEG file; save it as one"};
  const Result<PngOutline> outline = outline_png(file, max_picture_side);
  if (!outline) return outline.error();
  return PictureFile{file, false, outline->width, outline->height};
}

}  // namespace tickhall::detail::art
