#include "connection/pad_log.hpp"

#include <gtest/gtest.h>

namespace tickhall::detail {
namespace {

std::vector<PadChange> sent_at(PadLog& log, std::uint32_t tick) {
  InputPacket packet;
  log.fill(packet, {tick});
  return packet.changes;
}

TEST(PadLog, RepeatsATapUntilItIsAcknowledged) {
  PadLog log;
  log.set(0, {.buttons = 1});
  log.set(0, {});
  const auto first = sent_at(log, 5);
  ASSERT_EQ(first.size(), 2U);
  for (std::uint32_t tick = 6; tick < 30; ++tick) EXPECT_EQ(sent_at(log, tick), first);
  log.acknowledge(first.back().sequence);
  EXPECT_TRUE(sent_at(log, 30).empty());
  EXPECT_TRUE(log.idle());
}

TEST(PadLog, StopsRepeatingSmallMovesThatWereOvertaken) {
  PadLog log;
  for (std::int8_t step = 1; step < 50; ++step) {
    log.set(0, {.left_x = step});
    const auto changes = sent_at(log, static_cast<std::uint32_t>(step));
    EXPECT_LE(changes.size(), 4U);
    EXPECT_EQ(changes.back().pad.left_x, step);
  }
}

TEST(PadLog, KeepsEachSlotsNewestStateWithinOnePacket) {
  PadLog log;
  log.set(3, {.buttons = 8});
  for (std::uint16_t count = 1; count <= 500; ++count) log.set(0, {.buttons = count});
  const auto changes = sent_at(log, 1);
  ASSERT_EQ(changes.size(), max_inputs_per_packet);
  EXPECT_EQ(changes.front().pad.buttons, 8);
  EXPECT_EQ(changes.back().pad.buttons, 500);
}

TEST(PadLog, AcknowledgementsSurviveTheWrapOfTheSequence) {
  PadLog log;
  for (std::uint32_t tick = 1; tick < 66'000; ++tick) {
    log.set(0, {.buttons = static_cast<std::uint16_t>(tick % 2)});
    const auto changes = sent_at(log, tick);
    ASSERT_EQ(changes.size(), 1U) << tick;
    log.acknowledge(changes[0].sequence);
  }
}

TEST(PadLog, TellsANewConnectionWhatIsStillHeld) {
  PadLog log;
  log.set(1, {.buttons = 2});
  log.acknowledge(sent_at(log, 5).back().sequence);
  log.restart();
  EXPECT_EQ(sent_at(log, 9), (std::vector<PadChange>{{{9}, 1, 1, 0, {.buttons = 2}}}));
}

}  // namespace
}  // namespace tickhall::detail
