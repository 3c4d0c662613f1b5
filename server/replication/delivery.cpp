#include "replication/delivery.hpp"

#include "replication/block_channel.hpp"
#include "replication/list_channel.hpp"

namespace tickhall::detail::codec {

void Delivery::advance(Tick tick, bool view_limited, bool blocks_affordable, BlockChannel& blocks,
                       const ListChannel& list) {
  const bool wants_blocks = !view_limited && blocks_affordable;
  if (!started() || wants_blocks != sends_blocks()) {
    since_ = tick;
    blocks.reset();
  }

  if (wants_blocks) {
    // Only a list that already holds everything can bridge the wait for the blocks.
    const bool can_bridge = mode_ == Mode::whole_list || mode_ == Mode::list_and_blocks;
    mode_ = can_bridge && !blocks.joined() ? Mode::list_and_blocks : Mode::blocks;
  } else {
    mode_ = view_limited ? Mode::near_list : Mode::whole_list;
  }

  const bool list_arrived = list.joined(since_.value_or(tick));
  no_blocks_ = !wants_blocks && (no_blocks_ || list_arrived);
  complete_ = complete_ || (list_arrived && (!wants_blocks || blocks.joined()));
}

}  // namespace tickhall::detail::codec
