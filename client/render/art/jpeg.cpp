// Decodes JPEG files with libjpeg-turbo.
#include <csetjmp>
#include <cstdio>

#include <jpeglib.h>

#include "render/picture.hpp"

namespace tickhall::detail {
namespace {

/// libjpeg reports an error by longjmp, which must pass no destructor: all that has one is a member.
class JpegReader {
 public:
  JpegReader() {
    jpeg_.client_data = this;
    jpeg_.err = jpeg_std_error(&errors_);
    errors_.error_exit = fail;
    errors_.output_message = [](j_common_ptr) {};
    // Each scan costs a pass over the whole picture, and a file can have thousands. Editors write about ten.
    progress_.progress_monitor = [](j_common_ptr jpeg) {
      constexpr int most_scans = 50;
      if (static_cast<JpegReader*>(jpeg->client_data)->jpeg_.input_scan_number > most_scans) fail(jpeg);
    };
  }
  ~JpegReader() { jpeg_destroy_decompress(&jpeg_); }
  JpegReader(const JpegReader&) = delete;
  JpegReader& operator=(const JpegReader&) = delete;

  Result<Picture> read(ByteView file, int max_side) {
    if (!decode(file, static_cast<JDIMENSION>(max_side))) return Error{"the JPEG file is damaged or too large"};
    return std::move(picture_);
  }

 private:
  static void fail(j_common_ptr jpeg) { std::longjmp(static_cast<JpegReader*>(jpeg->client_data)->way_out_, 1); }

  bool decode(ByteView file, JDIMENSION max_side) {
    if (setjmp(way_out_) != 0) return false;
    jpeg_create_decompress(&jpeg_);
    jpeg_.progress = &progress_;
    jpeg_mem_src(&jpeg_, file.data(), file.size());
    jpeg_read_header(&jpeg_, TRUE);
    if (jpeg_.image_width > max_side || jpeg_.image_height > max_side) return false;
    jpeg_.out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(&jpeg_);
    picture_.size = {static_cast<int>(jpeg_.output_width), static_cast<int>(jpeg_.output_height)};
    const std::size_t row_bytes = std::size_t{4} * jpeg_.output_width;
    picture_.rgba.resize(row_bytes * jpeg_.output_height);
    while (jpeg_.output_scanline < jpeg_.output_height) {
      JSAMPROW row = &picture_.rgba[row_bytes * jpeg_.output_scanline];
      if (jpeg_read_scanlines(&jpeg_, &row, 1) == 0) return false;
    }
    return true;
  }

  jpeg_decompress_struct jpeg_{};
  jpeg_error_mgr errors_{};
  jpeg_progress_mgr progress_{};
  std::jmp_buf way_out_{};
  Picture picture_;
};

}  // namespace

Result<Picture> decode_jpeg(ByteView file, int max_side) { return JpegReader().read(file, max_side); }

}  // namespace tickhall::detail
