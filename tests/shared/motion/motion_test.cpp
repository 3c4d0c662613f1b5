#include <gtest/gtest.h>

#include <tickhall/input.hpp>
#include <tickhall/motion.hpp>

namespace tickhall {
namespace {

TEST(Input, SticksPointUpAndNeverExceedOne) {
  EXPECT_EQ(direction(detail::input_from({.left_y = -127})), Vec2(0, 1));
  EXPECT_FLOAT_EQ(glm::length(direction(detail::input_from({button_bit(Button::right), -128, -128}))), 0.76536685F);
  EXPECT_FLOAT_EQ(glm::length(direction(detail::input_from({button_bit(Button::right), 127, 127}))), 1);
}

TEST(Input, APressLastsOneTick) {
  const PadState down{button_bit(Button::a)};
  EXPECT_TRUE(pressed(detail::input_from(down), Button::a));
  EXPECT_FALSE(pressed(detail::input_from(down, down.buttons), Button::a));
  EXPECT_TRUE(released(detail::input_from({}, down.buttons), Button::a));
}

TEST(Motion, EachAxisClosesItsOwnShareOfTheGap) {
  const Motion ship{.across = {8, 0, 0}, .drift = {0, 0, -20}, .response = {0.25F, 0, 0.5F}};
  EXPECT_EQ(steer(ship, {.left = {1, 0}}, {0, -7, -10}), Vec3(2, -7, -15));
}

TEST(Motion, ABallSlidesAlongABox) {
  Vec3 position{0, 0.75F, 0};
  Vec3 velocity{3, -2, 0};
  EXPECT_TRUE(slide(position, velocity, 0.5F, {}, {Vec3(1)}));
  EXPECT_EQ(position, Vec3(0, 1, 0));
  EXPECT_EQ(velocity, Vec3(3, 0, 0));
  position.x = 1;
  EXPECT_FALSE(slide(position, velocity, 0.5F, {}, {Vec3(1)}));
}

TEST(Motion, ABallInsideABoxLeavesByTheNearestFaceOfItsPlane) {
  Vec3 position{-1.5F, 0, 0};
  Vec3 velocity{0};
  slide(position, velocity, 0.5F, {}, {{4, 4, 0.1F}});
  EXPECT_EQ(position, Vec3(-2.5F, 0, 0));
}

}  // namespace
}  // namespace tickhall
