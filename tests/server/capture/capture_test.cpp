#include <cmath>
#include <thread>

#include <gtest/gtest.h>

#include "base/wide.hpp"
#include "codec/stream.hpp"
#include "frame/world_json.hpp"
#include "mirror/translation.hpp"
#include "schema/descriptor_codec.hpp"
#include "support/replication/churn.hpp"
#include "support/replication/rig.hpp"

namespace tickhall::test {
namespace {

using namespace detail;

struct Frames : testing::Test {
  Frame next() { return capture.capture(++tick); }

  World world = cargo_world();
  FrameCapture capture{world};
  Tick tick;
};

TEST_F(Frames, FollowTheWorldThroughEveryKindOfChange) {
  Churn churn(world, 600);
  churn.share_among({world.spawn(Player{}), world.spawn(Player{})});
  for (int step = 0; step < 300; ++step) {
    churn.step();
    ASSERT_EQ(difference(next(), world), "") << "at tick " << tick.value;
  }
}

TEST_F(Frames, MissNoWriteOfAWalkOverStretchesThatMoveAndStretchesThatRest) {
  for (int i = 0; i < 7000; ++i) world.spawn(Position{});
  Rng random{1};
  for (int step = 0; step < 12; ++step) {
    const std::uint32_t first = random.below(7000);
    const std::uint32_t count = random.below(3000);
    world.each<Position>([&](Entity entity, Position& position) {
      if (entity.index() - first < count || random.chance(0.001F)) position.x += 1;
    });
    ASSERT_EQ(difference(next(), world), "") << "at tick " << tick.value;
  }
}

TEST_F(Frames, MissNoWriteToAValueThatARunOfDestroysMoves) {
  for (int i = 0; i < 1000; ++i) world.spawn(Position{});
  world.add_system(Phase::input, "cull", [](Query<Position> all, Commands& commands) {
    all.each([&](Entity entity, Position& position) {
      if (entity.index() > 900) position.x += 1;
      if (entity.index() < 300) commands.destroy(entity);
    });
  });
  next();
  world.step();
  EXPECT_EQ(difference(next(), world), "");
}

TEST_F(Frames, RoundTiesAndExtremePositionsAsAnyOtherFloat) {
  const Entity entity = world.spawn(Position{});
  for (int i = 0; i < 40; ++i) world.spawn(Position{(static_cast<float>(i) - 20.5F) / 512, 0, 0});
  for (const float x : {8191.999F, 8192.0F, -8192.0F, -8192.001F, 1e9F, -1e30F, INFINITY, NAN}) {
    world.edit<Position>(entity)->x = x;
    EXPECT_EQ(difference(next(), world), "") << x;
  }
}

TEST_F(Frames, StayAsTheyWereWhenTheWorldMovesOn) {
  const Entity entity = world.spawn(Position{1, 2, 3});
  const Frame before = next();
  const std::string text = world_json(before);
  world.edit<Position>(entity)->x = 9;
  next();
  world.destroy(entity);
  EXPECT_EQ(next().entity_count(), 0U);
  EXPECT_EQ(world_json(before), text);
}

TEST_F(Frames, LeaveOutWhatDoesNotReplicate) {
  world.spawn(Velocity{1, 2, 3}, Team{1});
  const Entity shown = world.spawn(Position{}, Velocity{}, Team{1});
  const Frame frame = next();
  EXPECT_EQ(frame.entity_count(), 1U);
  EXPECT_EQ(frame.find(shown)->components().size(), 1U);
}

TEST_F(Frames, CanBeDroppedOnAnotherThreadAfterTheirCaptureHasGone) {
  Churn churn(world, 300);
  std::vector<std::jthread> readers;
  {
    FrameCapture brief(world);
    for (int step = 0; step < 4; ++step) {
      churn.step();
      readers.emplace_back([frame = brief.capture(++tick)] { EXPECT_GT(world_json(frame).size(), 10'000U); });
    }
  }
}

TEST_F(Frames, AreWrittenAsWorldJsonWithQuantisedValues) {
  world.spawn(Position{0.5F, 0.3126F, 0}, Player{"ann", 2}, Stamped{});
  world.singleton<Weather>().day = 7;
  std::string text = world_json(next());
  std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\n'; });
  EXPECT_EQ(text, R"({"tick":1,"entities":[{"id":1,"tick":1,"Player":{"name":"ann","score":2},)"
                  R"("Position":{"x":0.5,"y":0.3125,"z":0},"Stamped":{}}],)"
                  R"("singletons":{"tick":1,"Weather":{"wind":0,"day":7}}})");
}

TEST_F(Frames, NameTheirFirstDifference) {
  const Entity entity = world.spawn(Position{1, 2, 3});
  const Frame first = next();
  EXPECT_FALSE(first_difference(first, next()));

  world.edit<Position>(entity)->y = 2.5F;
  const FrameDifference moved = first_difference(first, next()).value();
  EXPECT_EQ(moved.entity, entity);
  EXPECT_EQ(moved.component + "." + moved.field + " " + moved.left + " " + moved.right, "Position.y 2 2.5");

  world.destroy(entity);
  EXPECT_EQ(first_difference(first, next()).value().right, "absent");
}

TEST_F(Frames, AreReadIntoAnotherVersionOfAComponentByFieldName) {
  const Entity entity = world.spawn(Player{"a rather long name", 5});
  Descriptor other{.name = "Player",
                   .fields = {{.name = "lives", .type = FieldType::int32},
                              {.name = "score", .type = FieldType::int16},
                              {.name = "name", .type = FieldType::string, .capacity = 8}}};
  ASSERT_TRUE(lay_out(other));
  struct {
    std::int32_t lives = 3;
    std::int16_t score = 0;
    FixedString<8> name;
  } player;
  const Frame frame = next();
  const ValueView value = *frame.find(entity)->find(*frame.schema().find("Player"));
  codec::Translation(*value.descriptor, other).read(value.lanes, value.stride, reinterpret_cast<std::byte*>(&player));
  EXPECT_EQ(player.lives, 3);
  EXPECT_EQ(player.score, 5);
  EXPECT_EQ(player.name.view(), "a rather");
}

struct Streams : Frames {
  /// Every 25th frame is a keyframe.
  void record(int ticks) {
    Churn churn(world, 400);
    churn.share_among({world.spawn(Player{})});
    StreamEncoder encoder;
    for (int step = 0; step < ticks; ++step) {
      churn.step();
      const ByteView bytes = encoder.encode(frames.emplace_back(next()), step % 25 == 0);
      encoded.emplace_back(bytes.begin(), bytes.end());
    }
  }

  std::vector<Frame> frames;
  std::vector<Bytes> encoded;
  StreamDecoder decoder{schema_as_received(*capture.schema())};
};

TEST_F(Streams, GiveBackEveryFrameWithItsHiddenPartsAndEvents) {
  record(100);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const Frame decoded = *decoder.decode(encoded[i]);
    ASSERT_EQ(decoded.tick(), frames[i].tick());
    ASSERT_FALSE(first_difference(decoded, frames[i])) << "frame " << i;
  }
}

TEST_F(Streams, StartAtAnyKeyframeAndNowhereElse) {
  record(60);
  EXPECT_FALSE(decoder.decode(encoded[51]));
  for (const std::size_t i : {50, 51, 52, 25, 26})
    EXPECT_FALSE(first_difference(*decoder.decode(encoded[i]), frames[i]));
}

TEST_F(Streams, RefuseAFrameThatIsCutShort) {
  record(1);
  for (std::size_t size = 0; size < encoded[0].size(); size += 37) {
    EXPECT_FALSE(decoder.decode(ByteView(encoded[0]).first(size))) << size;
  }
}

TEST_F(Streams, RefuseAWorldPastTheMemoryLimit) {
  record(1);
  const Result<Frame> result = StreamDecoder(capture.schema(), 4096).decode(encoded[0]);
  ASSERT_FALSE(result);
  EXPECT_NE(result.error().message.find("memory limit"), std::string::npos);
}

TEST_F(Streams, HaveTheSameBitsWithAndWithoutVectorInstructions) {
  record(50);
  const bool wide = std::exchange(use_wide_instructions, false);
  StreamEncoder encoder;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    EXPECT_TRUE(std::ranges::equal(encoder.encode(frames[i], i % 25 == 0), encoded[i])) << "frame " << i;
    EXPECT_FALSE(first_difference(*decoder.decode(encoded[i]), frames[i]));
  }
  use_wide_instructions = wide;
}

}  // namespace
}  // namespace tickhall::test
