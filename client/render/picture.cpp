#include "render/picture.hpp"

#include <algorithm>
#include <csetjmp>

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

/// libpng's simplified reader gets 16-bit interlaced files wrong, so this is the full one. That reports an error by
/// longjmp, which must pass no destructor: all that has one is a member.
class PngReader {
 public:
  explicit PngReader(ByteView file) : rest_(file) { png_set_read_fn(png_, this, supply); }
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;

  Result<Picture> read(int max_side) {
    if (info_ == nullptr || !decode(static_cast<png_uint_32>(max_side))) return Error{"PNG: " + failure_};
    return std::move(picture_);
  }

 private:
  bool decode(png_uint_32 max_side) {
    if (setjmp(png_jmpbuf(png_)) != 0) return false;
    png_read_info(png_, info_);
    const std::size_t width = png_get_image_width(png_, info_);
    const std::size_t height = png_get_image_height(png_, info_);
    if (std::max(width, height) > max_side) png_error(png_, "too large");
    // Image editors mean every depth as sRGB, so there is no gamma to apply.
    png_set_expand(png_);
    png_set_scale_16(png_);
    png_set_gray_to_rgb(png_);
    png_set_add_alpha(png_, 0xFF, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    picture_.size = {static_cast<int>(width), static_cast<int>(height)};
    picture_.rgba.resize(width * height * 4);
    for (std::size_t row = 0; row < passes * height; ++row)
      png_read_row(png_, &picture_.rgba[row % height * width * 4], nullptr);
    return true;
  }

  static void supply(png_structp png, png_bytep out, std::size_t size) {
    ByteView& rest = static_cast<PngReader*>(png_get_io_ptr(png))->rest_;
    if (size > rest.size()) png_error(png, "the file is cut short");
    std::copy_n(rest.begin(), size, out);
    rest = rest.subspan(size);
  }

  static void fail(png_structp png, png_const_charp cause) {
    static_cast<PngReader*>(png_get_error_ptr(png))->failure_ = cause;
    png_longjmp(png, 1);
  }

  ByteView rest_;
  std::string failure_ = "out of memory";
  Picture picture_;
  png_structp png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, [](png_structp, png_const_charp) {});
  png_infop info_ = png_create_info_struct(png_);
};

}  // namespace

Result<Picture> decode_png(ByteView file, int max_side) { return PngReader(file).read(max_side); }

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
