// An Ogg Vorbis file, which is decoded as it plays.
#pragma once

#include <array>
#include <memory>

#include <tickhall/bytes.hpp>
#include <tickhall/error.hpp>

namespace tickhall::detail::art {

struct OggFile {
  ByteView bytes;
  int rate = 0;
  std::uint64_t frames = 0;
};

bool is_ogg_vorbis(ByteView file);
Result<OggFile> outline_ogg(ByteView file);

/// Left and right.
using StereoFrame = std::array<std::int16_t, 2>;

class OggReader {
 public:
  /// The bytes must outlive it.
  explicit OggReader(ByteView file);
  ~OggReader();
  OggReader(const OggReader&) = delete;
  OggReader& operator=(const OggReader&) = delete;

  /// Cheap for the first frame, and for one that is at most one before the last asked for. Any other earlier one is
  /// decoded again from the start. What cannot be decoded is silent.
  StereoFrame at(std::uint64_t frame);

 private:
  friend Result<OggFile> outline_ogg(ByteView file);

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tickhall::detail::art
