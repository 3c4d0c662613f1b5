// What a Replica holds, and the changes that it passes on to a Mirror.
#pragma once

#include <functional>
#include <vector>

#include "replica/scene.hpp"

namespace tickhall::detail::codec {

struct TimedEvent {
  Tick tick;
  Ref<Record> value;
};

/// The changes of one datagram or frame. They include those that came too late for the Scene, since a Mirror runs
/// behind it.
struct Changes {
  bool cleared = false;  ///< Before the rest.
  Tick tick;
  bool blocks_dropped = false;
  std::vector<BlockUpdate> blocks;
  std::vector<ListUpdate> list;
  std::vector<TimedEvent> events;
};

class Store {
 public:
  explicit Store(SharedSchema schema) : schema_(std::move(schema)), scene_(*schema_, pool_) {}

  const SharedSchema& schema() const { return schema_; }
  Pool& pool() { return pool_; }
  Scene& scene() { return scene_; }
  const Scene& scene() const { return scene_; }

  void apply(BlockUpdate update);
  void apply(ListUpdate update);
  void deliver(TimedEvent event);
  void drop_blocks();
  void clear();

  /// The server vouches that these still held at `tick`.
  void confirm_blocks(std::uint32_t first, std::uint32_t end, Tick tick);
  void confirm_list(std::uint32_t first_slot, std::uint32_t end_slot, Tick tick);

  /// Hands the changes so far to the follower.
  void commit(Tick tick);

  /// A new follower is first given everything that is held. It may move from the changes. Null stops following.
  void follow(std::function<void(Changes&)> follower);
  bool followed() const { return static_cast<bool>(follower_); }

  std::function<void(const EventView&)> on_event;

 private:
  SharedSchema schema_;
  Pool pool_;
  Scene scene_;
  Changes changes_;
  std::function<void(Changes&)> follower_;
};

}  // namespace tickhall::detail::codec
