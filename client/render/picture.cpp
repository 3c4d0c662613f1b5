#include "render/picture.hpp"

#include <png.h>

#include "base/files.hpp"

namespace tickhall::detail {
namespace {

struct PngImage : png_image {
  PngImage() : png_image{.version = PNG_IMAGE_VERSION} {}
  PngImage(const PngImage&) = delete;
  PngImage& operator=(const PngImage&) = delete;
  ~PngImage() { png_image_free(this); }

  Error failure() const { return {std::string("PNG: ") + message}; }
};

}  // namespace

Result<Picture> decode_png(ByteView file, int max_side) {
  PngImage image;
  if (png_image_begin_read_from_memory(&image, file.data(), file.size()) == 0) return image.failure();
  if (std::max(image.width, image.height) > static_cast<png_uint_32>(max_side)) return Error{"PNG: too large"};
  image.format = PNG_FORMAT_RGBA;
  // Image editors mean 16-bit files as sRGB too, where libpng would take them for linear.
  image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
  Picture picture{{static_cast<int>(image.width), static_cast<int>(image.height)}, Bytes(PNG_IMAGE_SIZE(image))};
  if (png_image_finish_read(&image, nullptr, picture.rgba.data(), 0, nullptr) == 0) return image.failure();
  return picture;
}

Result<Bytes> encode_png(const Picture& picture) {
  PngImage image;
  image.width = picture.size.width;
  image.height = picture.size.height;
  image.format = PNG_FORMAT_RGBA;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  Bytes file(size);
  if (png_image_write_to_memory(&image, file.data(), &size, 0, picture.rgba.data(), 0, nullptr) == 0) {
    return image.failure();
  }
  file.resize(size);
  return file;
}

Status save_png(const std::filesystem::path& path, const Picture& picture) {
  const Result<Bytes> file = encode_png(picture);
  return file ? write_file(path, *file) : file.error();
}

}  // namespace tickhall::detail
