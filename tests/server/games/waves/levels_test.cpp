#include <gtest/gtest.h>

#include "base/files.hpp"
#include "server/games/waves/waves_match.hpp"
#include "support/files.hpp"

namespace tickhall::waves {
namespace {

std::string refusal_of(const std::string& rows, const std::string& prefabs = "") {
  return detail::Simulation::create(definition, WavesSetUp{level_text(rows, prefabs)}.settings()).error().message;
}

TEST(WavesLevels, AnUnplayableLevelIsRefusedWithItsPlaceAndCause) {
  EXPECT_EQ(refusal_of(R"("7 9")"), "test.json:1:2: the map has no player start; add a 3");
  EXPECT_EQ(refusal_of(R"("7 3")"), "test.json:1:2: the map has no generator; add a 9");
  EXPECT_EQ(refusal_of(R"("3 9")"), "test.json:1:2: the map has no spawner; add a 7");
  EXPECT_EQ(refusal_of(R"("7399")"),
            "test.json:2:5: row 1, column 4 of the map: a second generator; a level has exactly one");
  EXPECT_EQ(refusal_of("\"39 1 \",\n\"  8 7\""),
            "test.json:3:6: row 2, column 5 of the map: this spawner has no path to the generator; open a way");
  EXPECT_EQ(refusal_of(R"("3~97")"),
            "test.json:2:2: row 1, column 1 of the map: this player start has no path to the generator; open a way");
  EXPECT_EQ(refusal_of(R"("397")", R"("generator": {"Health": null})"),
            "test.json:2:3: row 1, column 2 of the map: the generator needs the components Health and Defender");
}

TEST(WavesLevels, EachBuiltInArenaPlaysAsItsFileDoes) {
  for (const std::string name : {"yard", "foundry", "glacier"}) {
    const auto file = detail::read_text_file(test::source_path("server/games/waves/levels/" + name + ".json"), 1 << 20);
    WavesMatch built_in({.arena = name});
    WavesMatch loaded({.level = *file});
    built_in.step(10);
    loaded.step(10);
    EXPECT_EQ(built_in.simulation->hash(), loaded.simulation->hash()) << name;
  }
}

TEST(WavesLevels, ASmallMapWithTrimmedRowsAndNoWallsKeepsAHeroOnIt) {
  WavesMatch match({.level = level_text(R"("7", "", "3   9")"), .people = 1});
  match.pad = {.left_x = -127, .left_y = 127};
  match.step(170);
  EXPECT_NEAR(match.place(match.hero()).x, -3.75 + 0.45, 0.1);
  EXPECT_NEAR(match.place(match.hero()).y, 0.45, 0.1);
  EXPECT_NEAR(match.place(match.hero()).z, 2.25 - 0.45, 0.1);
}

}  // namespace
}  // namespace tickhall::waves
