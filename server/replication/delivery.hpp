// By which of the two channels the public world reaches one client.
//
// The invariant: a change of mode never leaves a hole in the client's world. What the old channel gave stays until the
// new one has given all of it.
//
//               view limited                  over budget
//   near_list ◄────────────── any mode ──────────────────► whole_list
//       │                                                      │ affordable
//       │ view unlimited, affordable                           ▼
//       └──────────────────────► blocks ◄──────────────── list_and_blocks
//                                        blocks have arrived
#pragma once

#include <cstdint>
#include <optional>

#include <tickhall/tick.hpp>

namespace tickhall::detail::codec {

class BlockChannel;
class ListChannel;

class Delivery {
 public:
  enum class Mode : std::uint8_t {
    blocks,           ///< The shared blocks. Its own list holds only what is private.
    list_and_blocks,  ///< Changing over: the list carries everything until the blocks have arrived.
    whole_list,       ///< A list of everything, because its budget cannot carry the blocks.
    near_list,        ///< A list of what is within its limited view.
  };

  /// Call it before each snapshot. It restarts `blocks` when they come into use or go out of it.
  void advance(Tick tick, bool view_limited, bool blocks_affordable, BlockChannel& blocks, const ListChannel& list);

  bool started() const { return since_.has_value(); }
  Mode mode() const { return mode_; }
  bool sends_blocks() const { return mode_ == Mode::blocks || mode_ == Mode::list_and_blocks; }
  bool lists_public_entities() const { return mode_ != Mode::blocks; }

  /// The two flags of a snapshot. The client has had the whole of its world once; it may drop its blocks.
  bool complete() const { return complete_; }
  bool no_blocks() const { return no_blocks_; }

 private:
  Mode mode_ = Mode::blocks;
  std::optional<Tick> since_;  ///< When the blocks last came into use or went out of it.
  bool complete_ = false;
  bool no_blocks_ = true;
};

}  // namespace tickhall::detail::codec
