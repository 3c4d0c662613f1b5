// The code of docs/levels.md, and tests that run it.
#include <gtest/gtest.h>

#include <tickhall/level.hpp>
#include <tickhall/testkit.hpp>

using namespace tickhall;

namespace manual::levels {
namespace {

struct Map {
  static constexpr Kind tickhall_kind = Kind::resource;
  Level level;
};

void set_up(Game& game) {
  const LevelFile defaults{"defaults", R"({"signs": {"#": "block"}, "prefabs": {"block": {"Shape": {}}}})"};
  const LevelFile file = game.level().value_or(LevelFile{"built in", R"({"data": ["# #"]})"});
  Result<Level> loaded = Level::load(game.world(), game.assets(), defaults, file);
  if (!loaded) throw UsageError(loaded.error().message);

  const Level& level = game.world().singleton<Map>().level = *std::move(loaded);
  for (const Placement& sign : level.placements())
    level.prefab(sign).spawn(game.world(), level.grid().centre(sign.cell));
}

TEST(Levels, AFileReplacesTheBuiltInMap) {
  EXPECT_EQ(TestMatch({"blocks", set_up}).world().count<Shape>(), 2U);
  EXPECT_EQ(TestMatch({"blocks", set_up}, {.level = R"({"data": ["###"]})"}).world().count<Shape>(), 3U);
}

}  // namespace
}  // namespace manual::levels
