#include <gtest/gtest.h>

#include <tickhall/ecs.hpp>

#include "audio/soundscape.hpp"
#include "support/files.hpp"

namespace tickhall::detail {
namespace {

class Music : public testing::Test {
 protected:
  Music() {
    assets_.load_music("music", test::source_path("tests/support/art/left.ogg").string());
    assets_.load_sound("sound", test::source_path("tests/support/art/left.ogg").string());
  }

  /// The loudest left and right in the next half second.
  Vec2 peaks() {
    std::vector<float> stereo(Mixer::rate);
    mixer_.mix(stereo);
    Vec2 most(0);
    for (std::size_t at = 0; at < stereo.size(); at += 2)
      most = glm::max(most, glm::abs(Vec2(stereo[at], stereo[at + 1])));
    return most;
  }

  Assets assets_;
  Mixer mixer_;
};

TEST_F(Music, IsDecodedAsItPlaysInStereoAndLoopsOnceItHasCome) {
  World world;
  world.spawn(SoundLoop{AssetId("music")});
  const auto pack = std::make_shared<AssetPack>();
  const Soundscape soundscape(pack);
  EXPECT_TRUE(soundscape.loops(world).empty());
  ASSERT_TRUE(pack->load(pack_of(assets_).loaded.at(AssetId("music").hash)));
  ASSERT_NE(soundscape.loops(world).at(0).stream, nullptr);
  mixer_.set_loops(soundscape.loops(world));
  for (int half_second = 0; half_second < 15; ++half_second) {
    const Vec2 heard = peaks();
    EXPECT_NEAR(heard.x, 0.49, 0.1) << half_second;
    EXPECT_LT(heard.y, 0.1) << half_second;
  }
}

TEST_F(Music, HasAVolumeOfItsOwn) {
  const Soundscape soundscape(std::make_shared<AssetPack>(pack_of(assets_)));
  mixer_.set_volume(1, 0);
  mixer_.start(soundscape.voice_for({AssetId("music")}).value());
  EXPECT_EQ(peaks().x, 0);
  mixer_.start(soundscape.voice_for({AssetId("sound")}).value());
  EXPECT_GT(peaks().x, 0.4);
}

}  // namespace
}  // namespace tickhall::detail
