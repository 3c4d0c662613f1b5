// Plays a recording's frames, without the game. Safe on any file: what is cut off or damaged is left out.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include <tickhall/error.hpp>

#include "frame/frame.hpp"
#include "recording/contents.hpp"

namespace tickhall::detail {

/// It holds one stretch of the match in memory at a time, however long the file is.
class RecordingReader {
 public:
  /// Fails if the file is no recording, is of a later format, or has no intact frame.
  static Result<RecordingReader> open(const std::filesystem::path& path);

  RecordingReader(RecordingReader&&) noexcept;
  RecordingReader& operator=(RecordingReader&&) noexcept;
  ~RecordingReader();

  const RecordingHeader& header() const;
  const SharedSchema& schema() const;

  /// The ticks that have frames, both included.
  Tick first_tick() const;
  Tick last_tick() const;

  /// Whether the server closed the file. If not, it is still being written or was cut short.
  bool complete() const;

  /// Why the match ended here, if its game failed.
  const std::string& failure() const;

  /// Takes in what has been written since, which may raise last_tick(). Cheap enough to call every frame.
  void refresh();

  /// The frame of any tick in range. Going forwards decodes only what lies between; otherwise it starts from a
  /// keyframe. An error names a damaged stretch, and other ticks may still play.
  Result<Frame> frame(Tick tick);

  /// What entered the simulation in a tick after the first. The tick after the last has one if the game failed in it.
  Result<RecordedStep> step(Tick tick);

  /// The whole world at first_tick().
  Result<Bytes> checkpoint();

 private:
  class State;
  explicit RecordingReader(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace tickhall::detail
