// Codes every frame of a match in turn, for recordings. Nothing is hidden and nothing can be lost.
#pragma once

#include <cstddef>
#include <memory>

#include <tickhall/bytes.hpp>
#include <tickhall/error.hpp>

#include "frame/frame.hpp"

namespace tickhall::detail {

/// It may run on another thread than the capture.
class StreamEncoder {
 public:
  StreamEncoder();
  ~StreamEncoder();
  StreamEncoder(StreamEncoder&& other) noexcept;
  StreamEncoder& operator=(StreamEncoder&& other) noexcept;

  /// Codes `frame` against those before it. A keyframe depends on none, and no later frame reaches back past it.
  /// The first frame is always a keyframe. The bytes last until the next call; the caller stores their length.
  ByteView encode(const Frame& frame, bool keyframe);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

enum class StreamForm : std::uint8_t { plain, with_poses };

/// To seek, decode from the last keyframe at or before the tick wanted. A keyframe may follow anything.
class StreamDecoder {
 public:
  static constexpr std::size_t usual_limit = std::size_t{1} << 30;

  /// Frames that would take more than `memory_limit` bytes, with those that the caller keeps, are refused.
  explicit StreamDecoder(SharedSchema schema, std::size_t memory_limit = usual_limit,
                         StreamForm form = StreamForm::with_poses);
  ~StreamDecoder();
  StreamDecoder(StreamDecoder&& other) noexcept;
  StreamDecoder& operator=(StreamDecoder&& other) noexcept;

  /// Safe on any bytes. After an error only a keyframe decodes.
  Result<Frame> decode(ByteView bytes);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tickhall::detail
