#include <gtest/gtest.h>

#include <tickhall/ai.hpp>
#include <tickhall/level.hpp>

#include "base/files.hpp"
#include "support/files.hpp"

namespace tickhall {
namespace {

class Levels : public testing::Test {
 protected:
  Levels() {
    world.use<ComponentsSchema, PresentationSchema>();
    assets.add_pixel_art("flag", {{'#'}}, {{"#"}});
  }

  Result<Level> load(const std::string& text) const {
    const LevelFile defaults{"defaults.json", R"({"cell_size": 2, "signs": {"1": "wall"}, "prefabs": {
      "wall": {"Position": {"y": 1}, "Shape": {"size": [2, 2, 2], "colour": "#ff0000"}, "Solid": {}},
      "fence": {"extends": "wall", "Shape": {"kind": "wedge"}}}})"};
    return Level::load(world, assets, defaults, {"maps/yard.json", text});
  }

  std::string refusal(const std::string& text) const { return load(text).error().message; }
  std::string prefab_refusal(const std::string& parts) const {
    return refusal("{\"data\": [\"1\"], \"prefabs\": {\"wall\": {\n" + parts + "}}}");
  }

  static std::string golden() { return *detail::read_text_file(test::source_path("tests/golden/level-1.json"), 4096); }

  static void expect_golden(const Level& level) {
    EXPECT_EQ(level.name(), "Golden");
    EXPECT_EQ(level.grid().columns, 4);
    EXPECT_EQ(level.grid().rows, 3);
    EXPECT_EQ(level.grid().cell_size, 1.5F);
    ASSERT_EQ(level.placements().size(), 6U);
    EXPECT_EQ(level.placements().back().cell, (Cell{2, 2}));
    EXPECT_EQ(level.fault(level.placements().back(), "why").message,
              "maps/yard.json:15:8: row 3, column 3 of the map: why");
    const Prefab& tower = level.prefab(level.placements().back());
    EXPECT_EQ(*tower.get<Shape>(), (Shape{.size = Vec3(2), .colour = rgb(0x102030)}));
    EXPECT_EQ(*tower.get<Sprite>(), (Sprite{AssetId("flag"), 3}));
    EXPECT_FALSE(tower.has<Solid>());
  }

  World world;
  Assets assets;
};

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

TEST_F(Levels, TheGoldenFileLoads) { expect_golden(*load(golden())); }

TEST_F(Levels, AByteOrderMarkLineEndsLetterCaseAndTrailingSpacesMakeNoDifference) {
  expect_golden(*load("\xEF\xBB\xBF" + golden()));
  expect_golden(*load(replaced(golden(), "\n", "\r\n")));
  expect_golden(*load(replaced(replaced(golden(), "\"Shape\"", "\"shape\""), "\"data\"", "\"Data\"")));
  expect_golden(*load(replaced(golden(), "1 ▲\"", "1\xC2\xA0▲       \"")));
}

TEST_F(Levels, WithoutANameALevelTakesItsFiles) { EXPECT_EQ(load(R"({"data": ["1"]})")->name(), "yard"); }

TEST_F(Levels, AnOverrideReachesThePrefabsThatExtendIt) {
  EXPECT_EQ(*load(golden())->find(AssetId("fence"))->get<Shape>(), (Shape{ShapeKind::wedge, Vec3(2), rgb(0x102030)}));
}

TEST_F(Levels, APrefabSpawnsFromASystemOrDirectlyWithItsOffset) {
  const Level level = *load(R"({"data": ["1"], "prefabs": {"bare": {}}})");
  const Entity wall = level.find(AssetId("wall"))->spawn(world, {3, 0, 4});
  EXPECT_EQ(*world.get<Position>(wall), (Position{3, 1, 4}));
  EXPECT_TRUE(world.has<Solid>(wall));

  detail::CommandBuffer buffer(detail::storage_of(world));
  Commands commands(buffer);
  const Entity bare = level.find(AssetId("bare"))->spawn(commands, {1, 2, 3});
  commands.add(bare, Lifetime{5});
  buffer.apply();
  EXPECT_EQ(*world.get<Position>(bare), (Position{1, 2, 3}));
  EXPECT_EQ(world.get<Lifetime>(bare)->ticks, 5U);
  EXPECT_EQ(level.find(AssetId("ghost")), nullptr);

  level.find(AssetId("wall"))->add_to(commands, bare, Vec3(0));
  buffer.apply();
  EXPECT_EQ(*world.get<Position>(bare), (Position{0, 1, 0}));
  EXPECT_TRUE(world.has<Solid>(bare) && world.has<Lifetime>(bare));
}

TEST_F(Levels, AnUnknownSignIsRefusedWithItsPlaceInTheFileAndInTheMap) {
  EXPECT_EQ(refusal("{\"data\": [\n  \"111\",\n  \"\\u0031 x\"]}"),
            "maps/yard.json:3:11: row 2, column 3 of the map: unknown sign \"x\"; use a space for floor, or add it to "
            "\"signs\"");
}

TEST_F(Levels, AFaultInAPrefabIsRefusedWithItsPlaceAndTheNearestName) {
  EXPECT_EQ(prefab_refusal(R"( "Shap": {})"), R"(maps/yard.json:2:2: unknown component "Shap"; did you mean "Shape"?)");
  EXPECT_EQ(prefab_refusal(R"("Shape": {"color": "#ffffff"})"),
            R"(maps/yard.json:2:11: Shape has no field "color"; did you mean "colour"?)");
  EXPECT_EQ(prefab_refusal(R"("Glow": {"radius": "big"})"),
            R"(maps/yard.json:2:10: Glow.radius must be a number, not "big")");
  EXPECT_EQ(prefab_refusal(R"("Sprite": {"image": "flog"})"),
            R"(maps/yard.json:2:12: Sprite.image names no asset or prefab: "flog")");
  EXPECT_EQ(prefab_refusal(R"("extends": "fance")"),
            R"(maps/yard.json:2:1: unknown prefab "fance"; did you mean "fence"?)");
  EXPECT_NE(prefab_refusal(R"("extends": "fence")").find("comes to extend itself"), std::string::npos);
  for (const char* no_part : {R"("Seat": {})", R"("Attendance": {})", R"("Burst": {})"})
    EXPECT_TRUE(prefab_refusal(no_part).starts_with("maps/yard.json:2:1: unknown component"));
}

TEST_F(Levels, BadJsonAndMisshapenLevelsAreRefusedWithTheirPlace) {
  const std::pair<const char*, const char*> cases[] = {
      {"", "1:1: not valid JSON: unexpected end of input"},
      {"{\"data\": [\n\"1\"\n\"1\"]}", "3:3: not valid JSON: unexpected string literal"},
      {"{\"data\": [\"1\",\n]}", "2:1: not valid JSON: no comma may follow the last item"},
      {R"({"cell_size": 1e999})", "1:19: not valid JSON: number overflow"},
      {"[]", "1:1: a level is an object"},
      {"{}", "1:1: the level has no \"data\""},
      {R"({"data": [], "data": []})", "1:14: \"data\" is given twice"},
      {R"({"date": []})", R"(1:2: unknown key "date"; did you mean "data"?)"},
      {R"({"data": ["  "]})", "1:2: the map is empty"},
      {R"({"data": [true]})", "1:14: a row of the map must be text"},
      {R"({"version": 2, "new": 1})", "1:2: this build reads only levels whose version is the number 1"},
      {R"({"cell_size": 0})", "1:2: \"cell_size\" must be"},
      {R"({"name": "a\nb"})", "1:2: \"name\" must be one line"},
      {R"({"signs": {"ab": "wall"}})", "1:12: a sign must be one visible character"},
  };
  for (const auto& [text, cause] : cases)
    EXPECT_TRUE(refusal(text).starts_with(std::string("maps/yard.json:") + cause)) << refusal(text);
}

TEST_F(Levels, EachLimitIsKept) {
  const auto map = [](int columns, int rows) {
    std::string text = "{\"data\": [";
    for (int row = 0; row < rows; ++row) text += (row == 0 ? "\"" : ",\"") + std::string(columns, '1') + '"';
    return text + "]}";
  };
  EXPECT_EQ(load(map(128, 128))->placements().size(), 128U * 128);
  EXPECT_TRUE(refusal(map(129, 1)).ends_with("more than 128 columns"));
  EXPECT_TRUE(refusal(map(1, 129)).ends_with("more than 128 rows"));
  EXPECT_EQ(refusal(std::string(100000, '[')), "maps/yard.json:1:17: nested more than 16 deep");
  EXPECT_EQ(refusal(std::string(Level::max_bytes + 1, ' ')), "maps/yard.json: larger than the limit of 256 KiB");
  std::string many = R"({"prefabs": {"last": {})";
  for (int count = 0; count < 254; ++count) many += ", \"p" + std::to_string(count) + "\": {}";
  EXPECT_TRUE(refusal(many + "}}").ends_with("more than 256 prefabs"));
}

TEST_F(Levels, MayNameAnyOfTheEnginesComponents) {
  const Result<Level> level = load(R"({"data": ["1"], "prefabs": {"wall": {"Behaviour": {}, "Timer": {}}}})");
  ASSERT_TRUE(level) << level.error().message;
  detail::storage_of(world).seal();
  EXPECT_TRUE(world.has<Behaviour>(level->find(AssetId("wall"))->spawn(world, Vec3(0))));
}

TEST_F(Levels, ATiledMapIsCalledOne) {
  EXPECT_NE(refusal(R"({"layers": [], "tiledversion": "1.10.2", "version": "1.10"})").find("Tiled map"),
            std::string::npos);
}

}  // namespace
}  // namespace tickhall
