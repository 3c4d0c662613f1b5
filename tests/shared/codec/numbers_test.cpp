#include "codec/numbers.hpp"

#include <cmath>
#include <numbers>
#include <vector>

#include <gtest/gtest.h>

#include <tickhall/random.hpp>

#include "codec/acknowledgement.hpp"
#include "codec/datagram.hpp"
#include "codec/extrapolation.hpp"
#include "frame/pool.hpp"

namespace tickhall::detail::codec {
namespace {

TEST(Numbers, NaturalsOfEveryWidthComeBack) {
  std::vector<std::uint32_t> values{0, ~0U};
  for (int bit = 0; bit < 32; ++bit) values.insert(values.end(), {(1U << bit) - 1, 1U << bit, (1U << bit) + 1});
  BitWriter out;
  for (const std::uint32_t value : values) out.put_natural(value);
  BitReader in(out.bytes());
  for (const std::uint32_t value : values) EXPECT_EQ(in.take_natural(), value);
  EXPECT_FALSE(in.failed());
  EXPECT_LT(in.remaining(), 8U);
}

TEST(Numbers, RunsOfAnySpreadAndLengthComeBack) {
  Rng rng{1};
  for (int round = 0; round < 3000; ++round) {
    const auto centre = static_cast<std::int32_t>(rng.next());
    const std::uint32_t width = rng.below(33);
    const float outliers = rng.chance(0.5F) ? 0 : rng.unit();
    std::vector<std::int32_t> values(1 + rng.below(block_rows));
    for (std::int32_t& value : values) {
      value =
          plus(centre, static_cast<std::int32_t>(rng.next() & low_bits(rng.chance(outliers) ? rng.below(33) : width)));
    }
    BitWriter out;
    const std::uint32_t offset = rng.below(8);
    out.put(0, offset);
    write_integers(out, values.data(), values.size());
    out.put_natural(77);

    BitReader in(out.bytes());
    in.skip(offset);
    std::vector<std::int32_t> read(values.size());
    read_integers(in, read.data(), read.size());
    ASSERT_EQ(read, values) << "round " << round;
    ASSERT_EQ(in.take_natural(), 77U);
  }
}

TEST(Numbers, EqualValuesCostNothingEach) {
  const std::vector<std::int32_t> values(block_rows, 12345);
  BitWriter few;
  BitWriter many;
  write_integers(few, values.data(), 2);
  write_integers(many, values.data(), block_rows);
  EXPECT_EQ(many.bits(), few.bits());
}

TEST(Numbers, SetsOfAnyDensityComeBack) {
  Rng rng{2};
  for (int round = 0; round < 1000; ++round) {
    const float present = rng.between(-0.2F, 1.2F);
    const float chosen = rng.between(-0.2F, 1.2F);
    Mask universe;
    Mask set;
    for (std::uint32_t row = 0; row < block_rows; ++row) {
      universe.set(row, rng.chance(present));
      set.set(row, universe.test(row) && rng.chance(chosen));
    }
    BitWriter out;
    write_set(out, set, universe);
    BitReader in(out.bytes());
    ASSERT_TRUE(read_set(in, universe) == set) << "round " << round;
    ASSERT_FALSE(in.failed());
  }
}

TEST(Datagrams, AddExactlyTheirEnvelopeToABodyOfAnySize) {
  DatagramWriter writer;
  DatagramReader reader;
  for (Bytes body; body.size() < 9; body.push_back(static_cast<std::uint8_t>(body.size() + 1))) {
    EXPECT_EQ(writer.write({Tick{7}, 9, 1, 2, body}).size(), body.size() + part_envelope_bytes);
    const ByteView bytes = writer.write({.tick = Tick{7}, .sequence = 9, .body = body});
    EXPECT_EQ(bytes.size(), body.size() + envelope_bytes);
    const Result<Datagram> read = reader.read(bytes);
    ASSERT_TRUE(read);
    EXPECT_EQ(Bytes(read->body.begin(), read->body.end()), body);
    EXPECT_FALSE(reader.read(bytes.first(bytes.size() - 1)));
  }
}

TEST(Extrapolation, ASteadyTurnIsContinuedThroughAChangeOfLargestPart) {
  const auto lanes_at = [](double degrees) {
    const double z = std::sin(degrees * std::numbers::pi / 360) * 255 * std::numbers::sqrt2;
    const double w = std::cos(degrees * std::numbers::pi / 360) * 255 * std::numbers::sqrt2;
    return w > z ? RotationLanes{3, 0, 0, static_cast<Lane>(std::lround(z))}
                 : RotationLanes{2, 0, 0, static_cast<Lane>(std::lround(w))};
  };
  const RotationLanes truth = lanes_at(120);
  const RotationLanes guess = extrapolate_rotation(lanes_at(60), lanes_at(30), ratio_of(2, 1), truth[0], 9);
  EXPECT_NEAR(guess[3], truth[3], 3);
}

TEST(Pools, DoNotKeepAPeakForEachSize) {
  Pool pool;
  for (std::size_t size = 100; size < 100'000; size += size / 4) {
    std::vector<Ref<Pooled>> objects(1'000'000 / size);
    for (Ref<Pooled>& object : objects) object = pool.make<Pooled>(size);
    ASSERT_LT(pool.reserved(), 4'000'000U) << size;
  }
}

TEST(Acknowledgements, TellOfGapsAndSurviveTheWrappingOfNumbers) {
  constexpr Sequence wrap = Sequence{1} << 32;
  ReceivedMessages received;
  for (const int offset : {-3, 2, -1, 0, 5, -2}) received.add(wrap + offset);
  EXPECT_FALSE(received.is_new(wrap));
  EXPECT_TRUE(received.is_new(wrap + 1));

  BitWriter out;
  received.write(out, 64);
  const std::optional<Acknowledgement> read = read_acknowledgement(out.bytes(), wrap + 9);
  ASSERT_TRUE(read);
  ASSERT_EQ(read->range_count, 3U);
  EXPECT_EQ(read->ranges[0].last, wrap + 5);
  EXPECT_EQ(read->ranges[2].first, wrap - 3);
  EXPECT_EQ(read->ranges[2].last, wrap);
  EXPECT_FALSE(read_acknowledgement(out.bytes(), wrap + 4));
}

}  // namespace
}  // namespace tickhall::detail::codec
