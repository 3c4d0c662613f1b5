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
  EXPECT_FALSE(pressed(detail::input_from(down, {.previous_buttons = down.buttons}), Button::a));
  EXPECT_TRUE(released(detail::input_from({}, {.previous_buttons = down.buttons}), Button::a));
}

TEST(Input, ATremblingStickLeansOnce) {
  Input input;
  std::string edges;
  for (const float x : {0.5F, 0.62F, 0.58F, 0.61F, 0.45F, 0.3F, 0.5F, 1.0F, -1.0F}) {
    detail::remember_held(input);
    input.left.x = x;
    edges += pressed(input, Lean::right) ? 'P' : released(input, Lean::right) ? 'R' : '.';
  }
  EXPECT_EQ(edges, ".P...R.PR");
  EXPECT_TRUE(pressed(input, Lean::left));
}

TEST(Input, TheDPadAndADiagonalLeanToo) {
  EXPECT_TRUE(pressed(detail::input_from({button_bit(Button::down)}), Lean::down));
  const Input diagonal = detail::input_from({.left_x = -127, .left_y = -127});
  EXPECT_TRUE(held(diagonal, Lean::up) && held(diagonal, Lean::left));
  EXPECT_FALSE(held(diagonal, Lean::down) || held(diagonal, Lean::right));
}

TEST(Position, WorksAsAVector) {
  Position position{1, 2, 3};
  const Velocity velocity{2, 0, -4};
  position += velocity * 0.5F;
  EXPECT_EQ(position, (Position{2, 2, 1}));
  EXPECT_EQ(position - velocity, Vec3(0, 2, 5));
  EXPECT_EQ(Vec3(1) - position, Vec3(-1, -1, 0));
  position = Vec3(1) + velocity;
  EXPECT_EQ(Vec3(position), Vec3(3, 1, -3));
  position = {4, 5, 6};
  EXPECT_EQ(position / 2, Vec3(2, 2.5F, 3));
  static_assert(std::is_aggregate_v<Position> && std::is_trivially_copyable_v<Position>);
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

TEST(Motion, AdjoiningBoxesAreAsSmoothAsOneInEitherOrder) {
  for (const float speed : {0.0F, 0.3F, 7.0F}) {
    for (const float order : {1.0F, -1.0F}) {
      Vec3 position{0.45F, 1, 0};
      for (int tick = 1; tick <= 60; ++tick) {
        Vec3 velocity{speed, -6, 0};
        position += velocity / 60.0F;
        for (int box = -9; box <= 9; ++box)
          slide(position, velocity, 0.5F, {order * static_cast<float>(box), 0, 0}, {Vec3(1)});
        ASSERT_EQ(velocity, Vec3(speed, 0, 0));
        ASSERT_NEAR(position.x, 0.45F + speed * static_cast<float>(tick) / 60, 1e-4);
        ASSERT_NEAR(position.y, 1, 1e-5);
      }
    }
  }
}

}  // namespace
}  // namespace tickhall
