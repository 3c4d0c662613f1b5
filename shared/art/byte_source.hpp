// A file in memory, for libraries that read through callbacks.
#pragma once

#include <algorithm>
#include <cstdio>

#include <tickhall/bytes.hpp>

namespace tickhall::detail {

struct ByteSource {
  /// From the pointer that the library hands back.
  static ByteSource& of(void* self) { return *static_cast<ByteSource*>(self); }

  /// `whence` is as for fseek.
  std::int64_t seek(std::int64_t offset, int whence) {
    const std::int64_t size = std::ssize(bytes);
    const std::int64_t from = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? at : size;
    return at = from + std::clamp(offset, -from, size - from);
  }

  std::int64_t read(void* out, std::int64_t wanted) {
    const std::int64_t count = std::clamp<std::int64_t>(wanted, 0, std::ssize(bytes) - at);
    std::copy_n(bytes.begin() + static_cast<std::ptrdiff_t>(at), count, static_cast<std::uint8_t*>(out));
    at += count;
    return count;
  }

  ByteView bytes;
  std::int64_t at = 0;
};

}  // namespace tickhall::detail
