// Playback, the viewer's cameras, the inspector and the network graph.
#include <glm/geometric.hpp>
#include <gtest/gtest.h>

#include <tickhall/components.hpp>
#include <tickhall/ecs.hpp>

#include "capture/capture.hpp"
#include "client/ui/hands.hpp"
#include "replica/replica.hpp"
#include "ui/inspector.hpp"
#include "ui/network_history.hpp"
#include "ui/notices.hpp"
#include "ui/playback.hpp"
#include "ui/viewpoint.hpp"

namespace tickhall::detail {
namespace {

TEST(Notices, AWithdrawnOneGoesAtOnceAndTheOthersStay) {
  Notices notices;
  notices.post("waiting");
  notices.post("unplugged");
  notices.withdraw("waiting");
  notices.withdraw("never posted");
  ASSERT_EQ(notices.shown().size(), 1U);
  EXPECT_EQ(notices.shown().front().text, "unplugged");
}

class Timeline : public testing::Test {
 protected:
  ReplayControls::Wishes feed(UiInput input) { return controls.operate(playback, input); }

  Hands hands;
  Playback playback{Tick{100}, Tick{1100}, 50};
  ReplayControls controls;
  ReplayBarLayout bar{Hands::screen};
};

TEST_F(Timeline, PlaysFromATenthToSixteenTimesTheSpeed) {
  for (int press = 0; press < 9; ++press) feed(hands.press(Control::down));
  playback.advance(1);
  EXPECT_EQ(playback.position(), 105);
  for (int press = 0; press < 9; ++press) feed(hands.press(SDL_SCANCODE_UP));
  playback.advance(1);
  EXPECT_EQ(playback.position(), 905);
  feed(hands.click(bar.slower));
  EXPECT_EQ(playback.speed(), 8);
}

TEST_F(Timeline, PausesOnAWholeTickAndStepsBothWays) {
  playback.advance(0.03);
  feed(hands.press(Control::a));
  playback.advance(1);
  EXPECT_EQ(playback.position(), 102);
  feed(hands.press(Control::right_shoulder));
  EXPECT_EQ(playback.position(), 103);
  feed(hands.press(SDL_SCANCODE_COMMA));
  EXPECT_EQ(playback.position(), 102);
  for (int click = 0; click < 5; ++click) feed(hands.click(bar.step_back));
  EXPECT_EQ(playback.position(), 100);
}

TEST_F(Timeline, SeeksByPadKeyboardAndDragging) {
  feed(hands.press(Control::right));
  EXPECT_EQ(playback.position(), 350);
  feed(hands.press(SDL_SCANCODE_END));
  EXPECT_EQ(playback.position(), 1100);
  feed(hands.click(bar.track, 0.25F));
  EXPECT_EQ(playback.position(), 350);
  feed(hands.mouse({.x = bar.track.x + bar.track.width / 2, .left_down = true}));
  feed(hands.mouse({.x = 0}));
  EXPECT_EQ(playback.position(), 600);
}

TEST_F(Timeline, GoesOnWhenTheRecordingGrowsAndRestartsFromItsEnd) {
  playback.advance(100);
  playback.set_last(Tick{1200});
  playback.advance(1);
  EXPECT_EQ(playback.position(), 1150);
  playback.advance(100);
  feed(hands.press(SDL_SCANCODE_SPACE));
  playback.advance(1);
  EXPECT_EQ(playback.position(), 150);
}

TEST(Viewpoint, FollowsEachPlayerInTurnAndThenTheGamesCamera) {
  World world;
  const Entity ann = world.spawn(Player{"ann"}, Position{3, 4, 0});
  const Entity bob = world.spawn(Player{"bob"}, Position{}, Camera{});
  Hands hands;
  Viewpoint viewpoint;
  viewpoint.update(hands.press(Control::x), world, {});
  EXPECT_EQ(viewpoint.followed(world), ann);
  EXPECT_EQ(viewpoint.eye(world).value().position, Vec3(3, 4, 20));
  viewpoint.update(hands.press(SDL_SCANCODE_TAB), world, {});
  EXPECT_EQ(viewpoint.followed(world), bob);
  EXPECT_FALSE(viewpoint.eye(world));
  viewpoint.update(hands.press(Control::x), world, {});
  EXPECT_EQ(viewpoint.followed(world), Entity{});
  EXPECT_FALSE(viewpoint.follow_named(world, "cat", {}));
  EXPECT_TRUE(viewpoint.follow_named(world, "ann", {}));
  world.destroy(ann);
  EXPECT_FALSE(viewpoint.eye(world));
}

TEST(Viewpoint, SteeringTakesOffFromTheCameraShown) {
  const World world;
  Hands hands;
  Viewpoint viewpoint;
  viewpoint.update(hands.hold(Control::move_up, 1), world, {});
  EXPECT_LT(glm::distance(viewpoint.eye(world).value().position, Vec3(0, 0, 5)), 1e-4F);
  viewpoint.update(hands.mouse({.moved_x = 100, .right_down = true}), world, {});
  EXPECT_GT(viewpoint.eye(world)->focus.x, 1);
  viewpoint.update(hands.press(Control::y), world, {});
  EXPECT_FALSE(viewpoint.flying());

  viewpoint.update(hands.hold(Control::move_up, 1), world, {.projection = Projection::orthographic});
  EXPECT_EQ(viewpoint.eye(world).value().focus, Vec3(0, 11.25F, 0));
  viewpoint.update(hands.mouse({.wheel = 1}), world, {});
  EXPECT_LT(viewpoint.eye(world)->extent.x, 20);
}

class Inspecting : public testing::Test {
 protected:
  Inspecting() {
    world.use<ComponentsSchema, PresentationSchema>();
    capture.emplace(world);
    replica.emplace(capture->schema());
    ann = world.spawn(Player{"ann"}, Position{1, 2, 0});
    for (int box = 0; box < 100; ++box) boxes.push_back(world.spawn(Position{}, Shape{.size{1, 2, 0.5F}}));
    step();
  }

  void step() {
    replica->apply(capture->capture(++tick));
    inspector.refresh(*replica, nullptr, layout);
  }
  UiInput feed(UiInput input) {
    inspector.operate(input, layout);
    inspector.refresh(*replica, nullptr, layout);
    return input;
  }
  FieldLine line(std::string_view component, std::string_view field) const {
    for (const FieldLine& shown : inspector.fields()) {
      if (shown.component == component && shown.field == field) return shown;
    }
    return {.value = "absent"};
  }

  World world;
  std::optional<FrameCapture> capture;
  std::optional<Replica> replica;
  Tick tick;
  Entity ann;
  std::vector<Entity> boxes;
  Hands hands;
  InspectorLayout layout{Hands::screen, 0};
  Inspector inspector;
};

TEST_F(Inspecting, MarksWhatChangedWithItsOldValueUntilTheMarkFades) {
  EXPECT_EQ(inspector.caption(), "Player \"ann\"");
  EXPECT_EQ(inspector.entity_lines().at(1).caption, "Shape box");
  EXPECT_EQ(line("Position", "x").heat, 0);
  world.edit<Position>(ann)->x = 1.5F;
  world.add(ann, Scale{});
  step();
  feed(hands.idle(10));
  EXPECT_EQ(line("Position", "x").value, "1.5");
  EXPECT_EQ(line("Position", "x").previous, "1");
  EXPECT_EQ(line("Position", "x").heat, 1);
  EXPECT_EQ(line("Position", "y").heat, 0);
  EXPECT_EQ(line("Scale", "").heat, 1);
  step();
  EXPECT_LT(line("Position", "x").heat, 1);
  for (int later = 0; later < 30; ++later) step();
  EXPECT_EQ(line("Position", "x").heat, 0);
}

TEST_F(Inspecting, OpensOnAnEntityWhenNoSingletonIsReplicated) {
  world.singleton<Attendance>();
  step();
  EXPECT_EQ(inspector.entity_lines().at(0).entity, ann);
  EXPECT_EQ(inspector.picked(), ann);
}

TEST_F(Inspecting, PicksByPadOrMouseAndKeepsThoseControlsFromTheGame) {
  EXPECT_FALSE(feed(hands.press(Control::down)).raw.pressed(Control::down));
  EXPECT_EQ(inspector.picked(), boxes[0]);
  EXPECT_EQ(line("Shape", "size").value, "1, 2, 0.5");
  EXPECT_EQ(line("Shape", "kind").value, "box");
  inspector.pick(boxes.back());
  feed(hands.idle());
  EXPECT_EQ(inspector.entity_lines().back().entity, boxes.back());
  EXPECT_FALSE(feed(hands.click({layout.list.x, layout.list.y, 10, 10})).raw.mouse.clicked);
  EXPECT_EQ(inspector.picked(), boxes[boxes.size() - layout.list_lines]);
}

TEST_F(Inspecting, FiltersByTheComponentsInUse) {
  EXPECT_EQ(inspector.entity_count(), 101U);
  feed(hands.press(Control::right));
  EXPECT_EQ(inspector.filter(), "Player");
  EXPECT_EQ(inspector.entity_count(), 1U);
  inspector.pick(boxes[3]);
  feed(hands.idle());
  EXPECT_EQ(inspector.entity_count(), 101U);
}

TEST_F(Inspecting, AProposalYieldsToTheUsersOwnPick) {
  inspector.propose(boxes[5]);
  feed(hands.press(Control::down));
  inspector.propose(boxes[5]);
  EXPECT_EQ(inspector.picked(), boxes[6]);
}

TEST_F(Inspecting, KeepsTheLastValuesOfAnEntityThatHasGone) {
  world.destroy(ann);
  step();
  EXPECT_FALSE(inspector.picked_exists());
  EXPECT_EQ(inspector.tick(), Tick{1});
  EXPECT_EQ(line("Position", "y").value, "2");
}

TEST(NetworkHistory, TurnsCountsIntoRatesAndKeepsABoundedPast) {
  NetworkHistory history;
  NetworkStats stats{.loss = 0.25F, .bytes_received = 1'000'000};
  for (int frame = 0; frame < 500; ++frame) {
    history.record(stats, 0.125F);
    stats.bytes_received += 1000;
  }
  EXPECT_EQ(history.samples().size(), NetworkHistory::capacity);
  EXPECT_EQ(history.samples().back().kilobits_in, 64);
  EXPECT_EQ(history.samples().back().loss_percent, 25);
}

}  // namespace
}  // namespace tickhall::detail
