#include <functional>
#include <limits>

#include <gtest/gtest.h>

#include <tickhall/random.hpp>

#include "assets/pack.hpp"
#include "base/files.hpp"
#include "support/files.hpp"
#include "support/sample_assets.hpp"

namespace tickhall::detail {
namespace {

testing::AssertionResult refuses(const std::function<void(Assets&)>& add, std::string_view cause) {
  Assets assets;
  try {
    add(assets);
  } catch (const UsageError& error) {
    if (std::string_view(error.what()).find(cause) != std::string_view::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << error.what();
  }
  return testing::AssertionFailure() << "it was taken";
}

void expect_sample_assets(const Bytes& blob) {
  const auto pack = *unpack_assets(blob);
  ASSERT_EQ(pack->assets.size(), 6U);
  const auto& flag = *pack->find<ImageAsset>(AssetId("flag"));
  EXPECT_TRUE(flag.png && flag.options.smooth);
  EXPECT_EQ(std::tuple(flag.width, flag.height, flag.options.columns), std::tuple(2, 1, 2));
  EXPECT_EQ(pack->find<ImageAsset>(AssetId("bug"))->data.size(), 32U);
  EXPECT_EQ(pack->find<SampledSound>(AssetId("click"))->samples, (std::vector<std::int16_t>{16384, -16384}));
  EXPECT_EQ(pack->find<SynthSound>(AssetId("beep"))->notes.at(0).end_hertz, 440);

  const Part& mirrored = pack->find<ModelAsset>(AssetId("ship"))->parts.at(1);
  EXPECT_EQ(mirrored.position, Vec3(-4, 5, 6));
  EXPECT_EQ(mirrored.rotation, Vec3(0, -10, -20));
  EXPECT_EQ(mirrored.colour, rgb(0xff8066));
  EXPECT_TRUE(mirrored.painted && mirrored.kind == ShapeKind::wedge && mirrored.finish == Finish::neon);

  const Clip& hop = *pack->find<Clip>(AssetId("hop"));
  EXPECT_EQ(hop.frames, (std::vector<std::uint16_t>{1, 0}));
  EXPECT_EQ(hop.keys.at(1).scale, Vec3(2));
  EXPECT_TRUE(hop.eased && !hop.loops);
  EXPECT_EQ(pack->find<Clip>(AssetId("ship")), nullptr);
}

TEST(Assets, EveryKindSurvivesTheBlob) { expect_sample_assets(test::sample_assets().pack()); }

TEST(Assets, TheGoldenBlobStillReads) {
  expect_sample_assets(*read_file(test::source_path("tests/golden/assets-1.bin"), Assets::max_bytes));
}

TEST(Assets, NoAssetsMakeNoBytes) {
  EXPECT_TRUE(Assets().pack().empty());
  EXPECT_TRUE((*unpack_assets({}))->assets.empty());
}

TEST(Assets, FilesAreReadFromTheirPaths) {
  const test::ScratchFolder folder;
  Assets assets;
  const AssetId image = assets.add_image("a", folder.write("a.PNG", text_of(test::sample_png())).string());
  const AssetId sound =
      assets.add_sound("b", folder.write("b.wav", text_of(test::sample_wav(1, 1, 8, {128}))).string());
  EXPECT_TRUE(assets.contains(image) && assets.contains(sound));
  EXPECT_TRUE(refuses([&](Assets& other) { other.add_image("c", (folder / "lost.png").string()); }, "lost.png"));
  EXPECT_TRUE(refuses([&](Assets& other) { other.add_image("c", (folder / "b.wav").string()); }, "not a PNG"));
  EXPECT_TRUE(refuses([&](Assets& other) { other.add_sound("c", (folder / "a.PNG").string()); }, "not a WAV"));
}

TEST(Assets, APngLosesTheChunksThatAreNotPixels) {
  EXPECT_NE(text_of(test::sample_png()).find("tEXt"), std::string_view::npos);
  EXPECT_EQ(text_of(test::sample_assets().pack()).find("tEXt"), std::string_view::npos);
}

TEST(Assets, AHugeOrCutPngIsRefusedFromItsOutline) {
  Bytes huge = test::sample_png();
  huge[17] = 1;
  EXPECT_TRUE(refuses([&](Assets& assets) { assets.add_image("a", huge); }, "65538 by 1 pixels"));
  const Bytes whole = test::sample_png();
  for (std::size_t size = 8; size < whole.size(); ++size) {
    EXPECT_TRUE(refuses([&](Assets& assets) { assets.add_image("a", ByteView(whole).first(size)); }, "cut short"));
  }
}

TEST(Assets, ShortPixelArtFramesStandOnTheirBottomRow) {
  const auto pack = *unpack_assets(test::sample_assets().pack());
  const Bytes& pixels = pack->find<ImageAsset>(AssetId("bug"))->data;
  std::string drawn;
  for (std::size_t alpha = 3; alpha < pixels.size(); alpha += 4) drawn += pixels[alpha] != 0 ? '#' : '.';
  EXPECT_EQ(drawn, "#....###");
}

TEST(Assets, ManyWideFramesWrapIntoRows) {
  Assets assets;
  const AssetId id = assets.add_pixel_art("a", {{'#'}}, std::vector<PixelRows>(6, {std::string(600, '#')}));
  const ImageOptions grid = (*unpack_assets(assets.pack()))->find<ImageAsset>(id)->options;
  EXPECT_EQ(std::pair(grid.columns, grid.rows), std::pair(3, 2));
}

TEST(Assets, MistakesNameTheAssetAndTheCause) {
  constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
  EXPECT_TRUE(refuses([](Assets& a) { a.add_pixel_art("bug", {{'#'}}, {{"#x"}}); }, R"("bug": "x" in row "#x")"));
  EXPECT_TRUE(refuses([](Assets& a) { a.add_image("a", test::sample_png(), {.columns = 3}); }, "do not divide"));
  EXPECT_TRUE(refuses([](Assets& a) { a.add_clip("a", {.keys = {{1}, {0}}}); }, "order of time"));
  EXPECT_TRUE(refuses([](Assets& a) { a.add_model("a", {{.size = Vec3(not_a_number)}}); }, "not finite"));
  EXPECT_TRUE(refuses([](Assets& a) { a.add_model("", {{}}); }, "a name must"));
  EXPECT_TRUE(refuses([](Assets& a) { a.add_synth("a", {{.hertz = 0}}); }, "pitch"));
  EXPECT_TRUE(refuses([](Assets& a) { a.add_synth("a", melody("C4 H4")); }, R"("H4" is not a note)"));
  const auto both = [](const char* first, const char* second) {
    return [=](Assets& assets) {
      assets.add_model(first, {{}});
      assets.add_model(second, {{}});
    };
  };
  EXPECT_TRUE(refuses(both("a", "a"), "in use"));
  EXPECT_TRUE(refuses(both("costarring", "liquid"), "same hash"));
}

TEST(Assets, LimitsHoldForThePackAsAWhole) {
  EXPECT_TRUE(
      refuses([](Assets& a) { a.add_synth("a", std::vector<Note>(10, {.seconds = 100})); }, "seconds of sound"));
  Bytes largest = test::sample_png();
  largest[18] = largest[22] = max_image_side >> 8;
  largest[19] = largest[23] = 0;
  EXPECT_TRUE(refuses(
      [&](Assets& assets) {
        assets.add_image("a", largest);
        assets.add_image("b", test::sample_png());
      },
      R"("b": with it the game has more than 4194304 pixels)"));
}

TEST(Assets, ADamagedBlobIsRefusedOrKeepsTheLimits) {
  const Bytes intact = test::sample_assets().pack();
  int refused = 0;
  Rng rng;
  for (std::size_t at = 0; at < intact.size(); ++at) {
    Bytes blob = intact;
    blob[at] ^= 1 + rng.below(255);
    const auto pack = unpack_assets(blob);
    refused += pack ? 0 : 1;
    if (pack) {
      EXPECT_TRUE(unpack_assets(pack_assets(**pack))) << at;
    }
  }
  EXPECT_GT(refused, 100);
  EXPECT_FALSE(unpack_assets(ByteView(intact).first(intact.size() / 2)));
}

TEST(Melody, NotesAreHeldAndRested) {
  const std::vector<Note> notes = melody("A4 - . | bb3\nC#5", {.seconds = 0.25F, .start = 1});
  ASSERT_EQ(notes.size(), 3U);
  EXPECT_EQ(std::tuple(notes[0].hertz, notes[0].start, notes[0].seconds), std::tuple(440.0F, 1.0F, 0.5F));
  EXPECT_NEAR(notes[1].hertz, 233.08, 0.01);
  EXPECT_EQ(notes[1].start, 1.75F);
  EXPECT_NEAR(notes[2].hertz, 554.37, 0.01);
}

}  // namespace
}  // namespace tickhall::detail
