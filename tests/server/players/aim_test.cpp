#include <tickhall/aim.hpp>

#include "base/pad_bytes.hpp"
#include "server/players/party_match.hpp"

namespace tickhall::detail {
namespace {

using Aiming = PartyMatch;

TEST_F(Aiming, TheServerGetsTheSameAnglesOverABadLink) {
  ann.set_link({.latency = 200ms, .loss = 0.05F});
  Rng random{1};
  for (int turn = 0; turn < 20; ++turn) {
    const Vec2 angles{random.between(-180, 180), random.between(-89, 89)};
    ann.aim(angles.x, angles.y);
    match.step(40);
    EXPECT_NEAR(on<Aim>(ann).yaw, angles.x, 0.003);
    EXPECT_NEAR(on<Aim>(ann).pitch, angles.y, 0.003);
    EXPECT_NEAR(ann.world().get<Aim>(ann.avatar())->yaw, angles.x, 0.014);
  }
}

TEST_F(Aiming, YawTurnsLeftAndTheBodyFollows) {
  ann.aim(90, 0);
  match.step(5);
  EXPECT_LT(glm::distance(direction(on<Aim>(ann)), Vec3(-1, 0, 0)), 1e-5);
  EXPECT_LT(glm::distance(on<Rotation>(ann).value * Vec3(0, 0, -1), Vec3(-1, 0, 0)), 1e-5);
}

TEST_F(Aiming, TheGamesLimitsHoldAcrossTheSeam) {
  *match.world().edit<Aim>(ann.avatar()) = {
      .lowest_pitch = -10, .highest_pitch = 20, .yaw_centre = 170, .yaw_reach = 30};
  ann.aim(-100, 60);
  match.step(5);
  EXPECT_NEAR(on<Aim>(ann).yaw, -160, 0.01);
  EXPECT_EQ(on<Aim>(ann).pitch, 20);
}

TEST_F(Aiming, WhatWasSentBeforeTheGameSetItIsIgnored) {
  ann.set_link({.latency = 200ms});
  match.step(60);
  set_aim(*match.world().edit<Aim>(ann.avatar()), 45, 5);
  ann.aim(-120);
  match.step(60);
  EXPECT_EQ(on<Aim>(ann).yaw, 45);
  ann.aim(-90);
  match.step(30);
  EXPECT_EQ(on<Aim>(ann).yaw, -90);
}

TEST_F(Aiming, APressKeepsItsOwnAim) {
  ann.aim(45);
  ann.client().set_pad(0, {.right_trigger = 255});
  ann.aim(-90);
  ann.pad().triggers(0, 1);
  ASSERT_TRUE(match.step_until([&] { return on<Input>(ann).right_trigger == 1; }));
  EXPECT_EQ(on<Aim>(ann).yaw, 45);
  match.step();
  EXPECT_EQ(on<Aim>(ann).yaw, -90);
}

TEST(Pointing, GivesTheRayAndOnlyALivingTarget) {
  TestMatch match(test::party_game, {.set = {{"pointer", "true"}}});
  TestClient& ann = match.join("ann");
  const auto pointer = [&] { return *match.world().get<Pointer>(ann.avatar()); };
  EXPECT_FALSE(on_plane(pointer()));
  const Entity crate = match.world().spawn(Position{});
  ann.pad().point_at({3, 0, -2}, crate, {0, -5, -5});
  match.step(5);
  EXPECT_LT(glm::distance(*on_plane(pointer()), Vec3(3, 0, -2)), 1e-4);
  EXPECT_FLOAT_EQ(glm::length(pointer().direction), 1);
  EXPECT_EQ(pointer().target, crate);
  match.world().destroy(crate);
  match.step();
  EXPECT_FALSE(pointer().target);
}

TEST(PadBytes, ARayThatIsNoRayIsLeftOutAndACutPadIsRefused) {
  for (const PadState::Ray& ray : {PadState::Ray{}, PadState::Ray{{std::nanf("")}, {1}}, PadState::Ray{{}, {1e30F}}}) {
    Bytes bytes;
    append_pad(bytes, {.buttons = 1, .pointer = ray}, std::nullopt);
    std::optional<detail::Glance> glance;
    PadState pad;
    ByteView cut = ByteView(bytes).first(bytes.size() - 1);
    EXPECT_FALSE(take_pad(cut, pad, glance));
    ByteView whole = bytes;
    ASSERT_TRUE(take_pad(whole, pad, glance));
    EXPECT_EQ(pad, PadState{.buttons = 1});
  }
}

}  // namespace
}  // namespace tickhall::detail
