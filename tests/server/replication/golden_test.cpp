// The bytes on the wire and in recordings are the same with every compiler, on every system. A change of protocol or
// format changes these hashes; nothing else may.
#include <gtest/gtest.h>

#include "codec/stream.hpp"
#include "support/replication/churn.hpp"
#include "support/replication/rig.hpp"

namespace tickhall::test {
namespace {

/// FNV-1a.
struct RunningHash {
  void add(ByteView bytes) {
    for (const std::uint8_t byte : bytes) value = (value ^ byte) * 0x100000001B3;
  }

  std::uint64_t value = 0xCBF29CE484222325;
};

TEST(GoldenHashes, OfBlocksListsAndAStreamAreUnchanged) {
  using namespace std::chrono_literals;
  World world = cargo_world();
  const Entity roaming = world.spawn(Player{}, Position{});
  const Entity near_sighted = world.spawn(Player{}, Position{}, Viewer{8});
  Churn churn(world, 600);
  churn.share_among({roaming, near_sighted});
  Rig rig(world);

  const LinkConditions lossy{.latency = 100ms, .jitter = 20ms, .loss = 0.1F};
  RunningHash blocks;
  RunningHash budgeted;
  RunningHash near_list;
  RunningHash stream;
  rig.join(lossy).on_sent = [&](ByteView bytes) { blocks.add(bytes); };
  rig.join(lossy, 128, {roaming}).on_sent = [&](ByteView bytes) { budgeted.add(bytes); };
  rig.join(lossy, 0, {near_sighted}).on_sent = [&](ByteView bytes) { near_list.add(bytes); };

  // The world rests for a while, so that the budgeted client changes over to blocks and back; the view widens too.
  detail::StreamEncoder encoder;
  for (int tick = 0; tick < 900; ++tick) {
    if (tick < 200 || tick > 700) churn.step();
    if (tick == 750) world.remove<Viewer>(near_sighted);
    rig.step();
    stream.add(encoder.encode(rig.frame(), tick % 300 == 0));
  }
  EXPECT_EQ(blocks.value, 5316739600981045971U);
  EXPECT_EQ(budgeted.value, 7776078675864332013U);
  EXPECT_EQ(near_list.value, 17318977891139672121U);
  EXPECT_EQ(stream.value, 11993285207889875769U);
}

}  // namespace
}  // namespace tickhall::test
