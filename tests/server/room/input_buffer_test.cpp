#include "protocol/input_buffer.hpp"

#include <gtest/gtest.h>

namespace tickhall::detail {
namespace {

PadChange buttons_at(std::uint32_t tick, std::uint16_t buttons) {
  return {.tick = {tick}, .pad = {.buttons = buttons}};
}

std::vector<int> buttons_over(InputBuffer& buffer, std::uint32_t first, std::uint32_t last) {
  std::vector<int> seen;
  for (std::uint32_t tick = first; tick <= last; ++tick) seen.push_back(buffer.take({tick}).buttons);
  return seen;
}

TEST(InputBuffer, AppliesAChangeAtItsTickAndKeepsIt) {
  InputBuffer buffer;
  buffer.push(buttons_at(12, 1));
  EXPECT_EQ(buttons_over(buffer, 10, 13), (std::vector{0, 0, 1, 1}));
}

TEST(InputBuffer, GivesEachLateTapATickOfItsOwn) {
  InputBuffer buffer;
  for (const std::uint32_t tick : {1U, 2U, 3U, 4U}) buffer.push(buttons_at(tick, tick % 2));
  EXPECT_EQ(buttons_over(buffer, 10, 14), (std::vector{1, 0, 1, 0, 0}));
}

TEST(InputBuffer, KeepsALateFlickOfATrigger) {
  InputBuffer buffer;
  buffer.push({.tick = {1}, .pad = {.right_trigger = 255}});
  buffer.push({.tick = {2}});
  EXPECT_EQ(buffer.take({10}).right_trigger, 255);
  EXPECT_EQ(buffer.take({11}).right_trigger, 0);
}

TEST(InputBuffer, CatchesUpAtOnceWithASlowlyMovingStick) {
  InputBuffer buffer;
  for (std::int8_t step = 1; step <= 9; ++step) buffer.push({.tick = {1}, .pad = {.left_x = step}});
  EXPECT_EQ(buffer.take({10}).left_x, 9);
}

TEST(InputBuffer, DoesNotPlayBackAnOutage) {
  InputBuffer buffer(60);
  for (const std::uint32_t tick : {1U, 2U, 3U, 4U}) buffer.push(buttons_at(tick, tick % 2));
  EXPECT_EQ(buttons_over(buffer, 100, 102), (std::vector{0, 0, 0}));
}

TEST(InputBuffer, IsNotHeldUpByAChangeForTheFarFuture) {
  InputBuffer buffer;
  buffer.push(buttons_at(4'000'000'000, 1));
  buffer.push(buttons_at(10, 3));
  EXPECT_EQ(buffer.take({10}).buttons, 3);
}

TEST(InputBuffer, KeepsTheNewestStateWhenFlooded) {
  InputBuffer buffer;
  for (std::uint16_t count = 1; count <= 1000; ++count) buffer.push(buttons_at(5, count));
  EXPECT_EQ(buttons_over(buffer, 5, 5 + InputBuffer::capacity).back(), 1000);
}

}  // namespace
}  // namespace tickhall::detail
