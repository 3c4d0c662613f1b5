#include "codec/strip_codec.hpp"

#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include <tickhall/random.hpp>

#include "base/wide.hpp"
#include "codec/poses/range_coder.hpp"

namespace tickhall::detail::codec {
namespace {

Descriptor component_of(std::initializer_list<Field> fields) {
  Descriptor descriptor;
  for (const Field& field : fields) {
    Leaf& leaf = descriptor.leaves.emplace_back();
    leaf.field = field;
    leaf.first_lane = descriptor.lanes;
    leaf.lanes = field.type == FieldType::quaternion ? 4 : 1;
    descriptor.lanes += leaf.lanes;
  }
  return descriptor;
}

Descriptor place_component() {
  const Field axis{.type = FieldType::float32, .precision = 1.0 / 512};
  return component_of({axis, axis, axis});
}

Descriptor turn_component(std::uint32_t bits) {
  return component_of({{.type = FieldType::quaternion, .bits = static_cast<std::uint8_t>(bits)}});
}

/// One component of a block, now and in three baselines.
class StripHistory {
 public:
  /// `value(ticks_ago, row, lane)` gives each lane. The baselines are 8, 10 and 16 ticks old.
  template <class Value>
  StripHistory(const Descriptor& descriptor, const Mask& present, Value value)
      : schema_(FrameSchema::adopt({descriptor})) {
    for (const int ago : {0, 8, 10, 16}) {
      Strip& strip = strips_.emplace_back(make_strip(pool_, 0, descriptor.lanes, present)).edit();
      present.each([&](std::uint32_t row) {
        for (std::uint32_t lane = 0; lane < strip.lanes; ++lane) {
          strip.lane(lane)[present.rank(row)] = value(ago, row, lane);
        }
      });
    }
    rows.present = rows.with_newer = rows.with_older = rows.with_oldest = present;
    rows.ratios.fill(ratio_of(8, 2));
    rows.long_ratio = ratio_of(8, 8);
    rows.turning = true;
  }

  Bytes write() const {
    BitWriter out;
    StripWriter writer(out, *schema_, rows);
    writer.write(0, strips_[0].get(), baselines());
    writer.finish();
    return {out.bytes().begin(), out.bytes().end()};
  }

  /// Whether the bytes decode to the present values and end there.
  bool comes_back_from(ByteView bytes) {
    BitReader in(bytes);
    const Decoding decoding{in, *schema_, pool_, std::size_t{1} << 24};
    StripReader reader(decoding, rows);
    Ref<Strip> read = strips_[1];
    while (reader.next()) read = reader.read(0, baselines());
    return !in.failed() && in.remaining() < 8 && rows_of(read.get()) == rows.present &&
           differing(read.get(), strips_[0].get(), rows.present).none();
  }

  Rows rows;

 private:
  StripBaselines baselines() const {
    return {strips_[1].get(), strips_[2].get(), rows.poses_from_two ? nullptr : strips_[3].get()};
  }

  SharedSchema schema_;
  Pool pool_;
  std::vector<Ref<Strip>> strips_;
};

Mask some_rows(Rng& rng) {
  const float share = rng.between(0, 1.2F);
  Mask rows = Mask::below(1);
  for (std::uint32_t row = 0; row < block_rows; ++row) rows.set(row, rng.chance(share));
  return rows;
}

/// Poses whose lanes have any width up to all 32 bits.
StripHistory wild_poses(Rng& rng) {
  const bool turns = rng.chance(0.5F);
  const std::uint32_t widest = rng.below(33);
  const Descriptor component = turns ? turn_component(4 + rng.below(21)) : place_component();
  return {component, some_rows(rng), [&](int, std::uint32_t, std::uint32_t lane) {
            if (turns && lane == 0) return static_cast<Lane>(rng.below(4));
            const std::uint32_t width = rng.below(widest + 1);
            return unzigzag(static_cast<std::uint32_t>(rng.next() & low_bits(width)));
          }};
}

TEST(RangeCodes, ComeBackAndEndWhereTheyWereEndedWhateverFollows) {
  Shares shares;
  for (std::uint32_t i = 1; i < Shares::symbols; ++i) {
    shares.starts[i] = static_cast<std::int16_t>(i < 16 ? i : certain - (32 - i) * (32 - i));
  }
  Rng rng{3};
  for (int round = 0; round < 2000; ++round) {
    std::vector<std::uint32_t> steps(round % 100 == 0 ? RangeEncoder::max_steps : rng.below(40));
    const std::uint32_t choices = round % 200 == 0 ? 1 : 34;
    for (std::uint32_t& step : steps) step = rng.below(choices);
    const auto code = [&](auto& coder) {
      std::vector<std::uint32_t> coded;
      for (const std::uint32_t step : steps) {
        const std::uint32_t chance = 1 + coded.size() * 7919 % (certain - 1);
        coded.push_back(step < 32 ? coder.symbol(shares, step) : coder.flag(chance, step == 33) ? 33 : 32);
      }
      return coded;
    };
    BitWriter out;
    RangeEncoder encoder;
    code(encoder);
    encoder.finish(out);
    const std::uint32_t follower = round % 3 == 0 ? 0 : round % 3 == 1 ? ~0U : rng.below(~0U);
    out.put(follower, 32);

    BitReader in(out.bytes());
    RangeDecoder decoder(in);
    ASSERT_EQ(code(decoder), steps) << "round " << round;
    decoder.finish(in);
    ASSERT_EQ(in.take(32), follower) << "round " << round;
    ASSERT_LT(in.remaining(), 8U);
  }
}

TEST(Poses, OfAnySizeComeBackBesideRowsWithFewerBaselines) {
  Rng rng{4};
  for (int round = 0; round < 600; ++round) {
    StripHistory history = wild_poses(rng);
    history.rows.with_oldest &= history.rows.with_older &= some_rows(rng);
    history.rows.with_oldest &= some_rows(rng);
    history.rows.turning = round % 2 == 0;
    history.rows.fresh = round % 3 == 0;
    history.rows.poses_from_two = round % 5 == 0;
    history.rows.one_ratio = !history.rows.poses_from_two;
    for (Ratio& ratio : history.rows.ratios) ratio = ratio_of(1 + rng.below(16), 1 + rng.below(12));
    ASSERT_TRUE(history.comes_back_from(history.write())) << "round " << round;
  }
}

TEST(Poses, KeepTheirBitsWithAnyInstructions) {
  const auto checksum = [] {
    Rng rng{7};
    std::uint32_t sum = 0;
    for (int round = 0; round < 100; ++round) {
      for (const std::uint8_t byte : wild_poses(rng).write()) sum = sum * 31 + byte;
    }
    return sum;
  };
  const std::uint32_t widest = checksum();
  const bool wide = std::exchange(use_wide_instructions, false);
  EXPECT_EQ(checksum(), widest);
  use_wide_instructions = wide;
  EXPECT_EQ(widest, 2664059285U)
      << "the pose model is part of the protocol and of recordings, and changes only with their versions";
}

TEST(Poses, CutShortAreRefusedAndGarbledAreHarmless) {
  Rng rng{5};
  for (int round = 0; round < 300; ++round) {
    StripHistory history = wild_poses(rng);
    Bytes bytes = history.write();
    if (bytes.size() < 20) continue;
    ASSERT_FALSE(history.comes_back_from(ByteView(bytes).first(bytes.size() - 1))) << "round " << round;
    for (std::size_t at = 2; at < bytes.size(); ++at) bytes[at] = round % 2 == 0 ? 0xFF : rng.below(256);
    ASSERT_FALSE(history.comes_back_from(bytes)) << "round " << round;
  }
}

TEST(Poses, InAPlaneDoNotPayForTheThirdAxis) {
  const auto size_with = [](std::uint32_t moving_lanes) {
    return StripHistory(place_component(), Mask::all(),
                        [&](int ago, std::uint32_t row, std::uint32_t lane) {
                          return lane < moving_lanes ? static_cast<Lane>(row + 40) * ago : 0;
                        })
        .write()
        .size();
  };
  EXPECT_LT(size_with(3), 3 * block_rows / 2) << "a steady course costs under 4 bits an axis";
  EXPECT_LT(size_with(1), size_with(3) / 2);
}

TEST(Curves, ContinueEachRowsOwnAcceleration) {
  for (const bool turning : {false, true}) {
    StripHistory history(place_component(), Mask::all(), [](int ago, std::uint32_t row, std::uint32_t lane) {
      const Lane pull = static_cast<Lane>((row * 37 + lane * 11) % 41) - 20;
      return static_cast<Lane>(row) * ago + 3 * pull * ago * ago;
    });
    history.rows.turning = turning;
    const Bytes bytes = history.write();
    EXPECT_TRUE(history.comes_back_from(bytes));
    history.rows.with_oldest = {};
    EXPECT_GT(history.write().size(), 2 * bytes.size());
  }
}

TEST(Palettes, MakeASwapBetweenColoursInUseCostNothingForEachRow) {
  StripHistory history(component_of({{.type = FieldType::colour}}), Mask::all(),
                       [](int ago, std::uint32_t row, std::uint32_t) {
                         return row == 0 ? 0x46618a : (row % 3 == 0) == (ago == 0) ? 0xff6b4a : 0xe9eef5;
                       });
  EXPECT_LE(history.write().size(), 5U);
  EXPECT_TRUE(history.comes_back_from(history.write()));
}

TEST(Palettes, GiveWayToNewColoursAndUseOnlyRowsThatTheClientHas) {
  Rng rng{6};
  for (int round = 0; round < 600; ++round) {
    const std::uint32_t colours = 1 + rng.below(20);
    const Mask present = some_rows(rng);
    const Mask known = present & some_rows(rng);
    const Field colour{.type = FieldType::colour};
    const auto history = [&, seed = rng.next()](Lane hidden) {
      Rng values{seed};
      return StripHistory(component_of({colour, colour}), present, [&](int ago, std::uint32_t row, std::uint32_t) {
        return ago != 0 && !known.test(row) ? hidden : static_cast<Lane>(values.below(colours) * 0x10203);
      });
    };
    StripHistory server = history(0x777777);
    StripHistory client = history(0);
    for (Rows* rows : {&server.rows, &client.rows}) rows->with_newer = rows->with_older = rows->with_oldest = known;
    ASSERT_TRUE(client.comes_back_from(server.write())) << "round " << round;
  }
}

}  // namespace
}  // namespace tickhall::detail::codec
