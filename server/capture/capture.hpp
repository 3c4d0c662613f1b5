// Turns a World into frames, quantising only what changed.
#pragma once

#include <memory>

#include "base/crew.hpp"
#include "frame/frame.hpp"

namespace tickhall {
class World;
}

namespace tickhall::detail {

class FrameCapture {
 public:
  /// The schema is fixed here, from the replicated types that `world` knows. The world and the crew must outlive it.
  /// After loading a checkpoint into it, make a new capture.
  explicit FrameCapture(World& world, Crew& crew = Crew::alone());
  ~FrameCapture();
  FrameCapture(const FrameCapture&) = delete;
  FrameCapture& operator=(const FrameCapture&) = delete;

  const SharedSchema& schema() const;

  /// The world as it is now, with the replicated events emitted since the last call. `tick` must rise from call to
  /// call. Throws UsageError if a replicated entity's index is past the limit.
  Frame capture(Tick tick);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace tickhall::detail
