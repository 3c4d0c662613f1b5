#include <cmath>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>
#include <sample.hpp>

#include <tickhall/random.hpp>

#include "base/text.hpp"
#include "schema/descriptor_codec.hpp"
#include "schema/json.hpp"
#include "schema/lanes.hpp"
#include "schema/native.hpp"

namespace tickhall::detail {
namespace {

using sample::Everything;

const Descriptor& everything() { return descriptor_of<Everything>(); }

std::string json_of(const Everything& value) {
  std::string json;
  append_json(json, everything(), reinterpret_cast<const std::byte*>(&value));
  return json;
}

std::vector<Everything> replicated(std::vector<Everything> values) {
  std::vector<Lane> lanes(everything().lanes * values.size());
  quantise(everything(), reinterpret_cast<std::byte*>(values.data()), values.size(), lanes.data(), values.size());
  std::vector<Everything> copies(values.size());
  dequantise(everything(), lanes.data(), values.size(), values.size(), reinterpret_cast<std::byte*>(copies.data()));
  return copies;
}

Status read_text(const std::string& json, Everything& value) {
  return read_json(nlohmann::json::parse(json), everything(), reinterpret_cast<std::byte*>(&value));
}

TEST(Fields, AnArrayWorksAsAQueueAndAsAStack) {
  FixedArray<int, 4> items{1, 2, 3, 4};
  items.erase(items.begin());
  items.pop_back();
  EXPECT_EQ(std::pair(items.front(), items.back()), std::pair(2, 3));
  items.erase(0);
  EXPECT_EQ(items, (FixedArray<int, 4>{3}));
  items.clear();
  EXPECT_THROW(items.back(), UsageError);
  EXPECT_THROW(items.pop_back(), UsageError);
}

TEST(Fields, AnArrayShufflesIntoEveryOrderAlike) {
  Rng rng{1};
  std::map<int, int> orders;
  for (int deal = 0; deal < 6000; ++deal) {
    FixedArray<int, 3> cards{1, 2, 3};
    rng.shuffle(cards);
    ++orders[cards[0] * 100 + cards[1] * 10 + cards[2]];
  }
  EXPECT_EQ(orders.size(), 6U);
  for (const auto& [order, count] : orders) EXPECT_NEAR(count, 1000, 100) << order;
}

TEST(Fields, TakeTheSchemasDefaultsInDeclaredOrder) {
  EXPECT_EQ(json_of({}),
            R"({"flag": true, "wide": 0.25, "small": -3, "big": 18446744073709551615, "mood": "angry", "exact": 0.1, )"
            R"("place": {"x": 1, "y": 2, "z": 3}, "turn": {"x": 0, "y": 0, "z": 0, "w": 1}, "target": 0, "image": 0, )"
            R"("tint": "#ff806680", "since": 0, "label": "hi", "items": []})");
}

TEST(Fields, ExactValuesSurviveReplication) {
  const Everything value{.flag = false,
                         .wide = -1e300,
                         .small = -128,
                         .big = 1ULL << 40,
                         .mood = sample::Mood::calm,
                         .exact = 1e-20F,
                         .place = {-0.5F, 1000, 1.0F / 512},
                         .target = Entity::from(Entity::max_index, Entity::max_generation),
                         .image = AssetId("ship"),
                         .since = {4'000'000'000},
                         .label = "Zo\xC3\xAB",
                         .items = {{"sword", 3}, {"", 0.5F}}};
  EXPECT_EQ(json_of(replicated({value})[0]), json_of(value));
}

TEST(Fields, FloatsRoundToTheirStepAlikeInVectorAndScalarCode) {
  const std::vector<std::pair<float, float>> cases{
      {0.0009F, 0},       {0.001F, 1.0F / 512}, {1.5F / 512, 2.0F / 512}, {2.5F / 512, 2.0F / 512},
      {std::nanf(""), 0}, {1e30F, 4194303.75F}, {-INFINITY, -4194303.75F}};
  for (const auto& [given, expected] : cases) {
    for (const Everything& copy : replicated(std::vector(5, Everything{.place = Vec3(given)})))
      EXPECT_EQ(copy.place.x, expected) << given;
  }
}

TEST(Fields, NineBitRotationsStayWithinHalfADegreeOrSo) {
  Rng random{1};
  for (int round = 0; round < 500; ++round) {
    const Quat turn = glm::normalize(
        Quat{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)});
    EXPECT_GT(std::abs(glm::dot(turn, replicated({{.turn = turn}})[0].turn)), std::cos(glm::radians(0.6F) / 2));
  }
}

TEST(Fields, AnyLanesGiveAValidComponent) {
  Rng random{2};
  std::vector<Lane> lanes(everything().lanes);
  for (int round = 0; round < 500; ++round) {
    for (Lane& lane : lanes) lane = static_cast<Lane>(random.next()) >> random.below(32);
    Everything value;
    dequantise(everything(), lanes.data(), 1, 1, reinterpret_cast<std::byte*>(&value));
    EXPECT_TRUE(std::isfinite(value.exact) && std::isfinite(value.wide) && std::isfinite(value.turn.w));
    EXPECT_TRUE(value.mood == sample::Mood::calm || value.mood == sample::Mood::angry);
    EXPECT_LE(value.items.size(), 2U);
    EXPECT_EQ(utf8_prefix(value.label, 7), value.label.view());
    EXPECT_TRUE(nlohmann::json::accept(json_of(value)));
  }
}

TEST(Fields, StringsAreCutBetweenCharactersAndArraysRefuseToOverflow) {
  EXPECT_EQ(FixedString<4>("abc\xC3\xA9").view(), "abc");
  FixedArray<int, 2> pair{1, 2};
  EXPECT_THROW(pair.push_back(3), UsageError);
  pair.erase(0);
  EXPECT_EQ(pair, (FixedArray<int, 2>{2}));
  EXPECT_THROW(pair[1], UsageError);
}

TEST(Fields, JsonSetsTheNamedFieldsInAnyLetterCase) {
  Everything value;
  ASSERT_TRUE(read_text(
      R"({"Mood": "CALM", "place": [4, 5, 6], "small": 7.0, "image": "ship", "tint": "#010203", "items": [{"name": "axe"}]})",
      value));
  EXPECT_EQ(value, (Everything{.small = 7,
                               .mood = sample::Mood::calm,
                               .place = {4, 5, 6},
                               .image = AssetId("ship"),
                               .tint = rgb(0x010203),
                               .items = {{"axe"}}}));
  Everything copy;
  ASSERT_TRUE(read_text(json_of(value), copy));
  EXPECT_EQ(copy, value);
}

TEST(Fields, BadJsonNamesTheFieldAndTheCause) {
  const auto error = [](const char* json) {
    Everything value;
    return read_text(json, value).error().message;
  };
  EXPECT_EQ(error(R"({"lable": "x"})"), R"(Everything has no field "lable"; did you mean "label"?)");
  EXPECT_EQ(error(R"({"small": 200})"), "Everything.small must be a whole number from -128 to 127, not 200");
  EXPECT_EQ(error(R"({"items": [{"name": "halberd"}]})"),
            R"(Everything.items[0].name must be text of at most 5 bytes, not "halberd")");
  EXPECT_EQ(error(R"({"place": [1, 2]})"), "Everything.place must be an object, or an array of 3, not an array of 2");
}

TEST(Descriptors, TravelAsBytesAndRefuseAbsurdSizes) {
  const auto travel = [](const Descriptor& descriptor) {
    return decode_descriptors(encode_descriptors(std::array{&descriptor}));
  };
  const Descriptor copy = travel(everything())->at(0);
  EXPECT_EQ(copy.size, sizeof(Everything));
  EXPECT_EQ(copy.leaves.back().path, "items[1].weight");
  EXPECT_EQ(copy.leaves.back().field.precision, 0.5);

  const Field row{.name = "row",
                  .type = FieldType::array,
                  .capacity = 60'000,
                  .fields = {{.name = "item", .type = FieldType::uint8}}};
  EXPECT_EQ(travel({.name = "Huge",
                    .fields = {{.name = "grid", .type = FieldType::array, .capacity = 60'000, .fields = {row}}}})
                .error()
                .message,
            "Huge: it has more than 8192 values and enum names");
}

}  // namespace
}  // namespace tickhall::detail
