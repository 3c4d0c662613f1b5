#include <gmock/gmock.h>

#include "programs.hpp"

namespace tickhall::test {
namespace {

using testing::HasSubstr;

const std::string fighter = source_path("server/games/arena/art/fighter.glb").string();

TEST(Viewing, ShowsAClipAtAMomentAndListsTheNames) {
  const ScratchFolder folder;
  const auto shot = [&](const char* seek) {
    const Finished viewed = run("tickhall-client", {"--view", fighter, "--clip", "down", "--seek", seek, "--headless",
                                                    "--size", "160x120", "--screenshot", folder / "shot.png"});
    EXPECT_EQ(viewed.status, 0) << viewed.errors;
    EXPECT_THAT(viewed.output, HasSubstr("Clips: back, down"));
    return text_in(folder / "shot.png");
  };
  EXPECT_TRUE(shot("0") != shot("0.6"));
}

TEST(Viewing, ListsMaterialsAndWhetherPropertiesWereExported) {
  const auto listing = [](const std::filesystem::path& file) {
    return run("tickhall-client", {"--headless", "--view", file}).output;
  };
  EXPECT_THAT(listing(fighter), testing::AllOf(HasSubstr("\nMaterials: "), HasSubstr("no custom properties")));
  EXPECT_THAT(listing(source_path("server/games/arena/art/map.glb")),
              testing::AllOf(HasSubstr("\nProperties of \""), testing::Not(HasSubstr("no custom properties"))));
}

TEST(Viewing, RefusesWhatItCannotShowWithTheCause) {
  const ScratchFolder folder;
  const auto refusal = [](const Arguments& arguments) {
    const Finished viewed = run("tickhall-client", joined({"--headless", "--view"}, arguments));
    EXPECT_EQ(viewed.status, 2);
    return viewed.errors;
  };
  EXPECT_THAT(refusal({fighter, "--clip", "rum"}), HasSubstr("did you mean \"run\""));
  EXPECT_THAT(refusal({folder.write("cut.glb", text_in(fighter).substr(0, 9000))}),
              HasSubstr("cut.glb: it is cut short"));
  EXPECT_THAT(refusal({folder.write("a.fbx", "Kaydara FBX Binary")}), HasSubstr("export it from Blender"));
  EXPECT_THAT(refusal({fighter, "--dump", folder / "dump"}), HasSubstr("--dump does not go with --view"));
}

}  // namespace
}  // namespace tickhall::test
