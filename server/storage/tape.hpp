// Records a match that runs outside a room, such as a re-run, into one file that holds all its assets.
#pragma once

#include "base/files.hpp"
#include "recording/writer.hpp"
#include "storage/match_files.hpp"

namespace tickhall::detail {

class Tape {
 public:
  /// `frame` is the world as it is now. Unless that was just loaded, the next step needs a `rebuild` event.
  Tape(std::filesystem::path path, Simulation& simulation, std::string room, const Frame& frame);

  /// After each step.
  void add(const TickInput& input, Frame frame);
  /// Reports the first thing that went wrong, at any time. With a `failure`, `input` is that of the failed tick.
  Status close(std::string failure = {}, const TickInput& input = {});

 private:
  void flush();
  void write();

  std::filesystem::path path_;
  Simulation& simulation_;
  FieldDigests digests_;
  OpenFile file_;
  std::optional<RecordingWriter> writer_;
  Status status_;
  TickRun run_;
  std::vector<Frame> frames_;
  Tick last_;
};

}  // namespace tickhall::detail
