#include <algorithm>
#include <chrono>
#include <cstring>
#include <thread>

#include <SDL.h>
#include <gtest/gtest.h>

#include <tickhall/components.hpp>
#include <tickhall/ecs.hpp>

#include "audio/soundscape.hpp"
#include "audio/synth.hpp"
#include "base/files.hpp"
#include "support/files.hpp"

namespace tickhall::detail {
namespace {

constexpr AssetId beep("beep");

std::shared_ptr<const AssetPack> beep_assets() {
  Assets assets;
  assets.add_synth("beep", {{.wave = Wave::sine, .seconds = 0.1F}});
  return *unpack_assets(assets.pack());
}

/// Of every `stride`th sample.
template <class Sample>
int rising_crossings(const std::vector<Sample>& samples, std::size_t stride = 1) {
  int count = 0;
  for (std::size_t i = stride; i < samples.size(); i += stride) count += samples[i - stride] < 0 && samples[i] >= 0;
  return count;
}

std::vector<float> mixed(Mixer& mixer, double seconds) {
  std::vector<float> stereo(2 * static_cast<std::size_t>(seconds * Mixer::rate));
  mixer.mix(stereo);
  return stereo;
}

TEST(Synth, EachWaveHasItsPitchAndEndsInSilence) {
  for (const Wave wave : {Wave::sine, Wave::triangle, Wave::square, Wave::saw}) {
    const SampledSound sound = synthesise({{{.wave = wave, .hertz = 400, .seconds = 0.25F}}, 0.25F});
    EXPECT_NEAR(rising_crossings(sound.samples), 100, 1);
    EXPECT_GT(std::ranges::max(sound.samples), 5000);
    EXPECT_NEAR(sound.samples.back(), 0, 10);
  }
}

TEST(Synth, ANoteSlidesAndNoiseIsBrighterWhenHigher) {
  const auto crossings = [](const Note& note) { return rising_crossings(synthesise({{note}, note.seconds}).samples); };
  EXPECT_NEAR(crossings({.wave = Wave::sine, .hertz = 400, .end_hertz = 800, .seconds = 0.25F}), 144, 2);
  EXPECT_GT(crossings({.wave = Wave::noise, .hertz = 4000}), 2 * crossings({.wave = Wave::noise, .hertz = 100}));
}

TEST(Mixer, ASoundPlaysOnceAtItsPitchOnItsSide) {
  const SampledSound tone = synthesise({{{.wave = Wave::sine, .hertz = 400, .seconds = 0.2F}}, 0.2F});
  Mixer mixer;
  mixer.start({&tone, {1, 0}, 2});
  const std::vector<float> stereo = mixed(mixer, 0.05);
  EXPECT_NEAR(rising_crossings(stereo, 2), 40, 1);
  EXPECT_EQ(stereo[1001], 0);
  EXPECT_EQ(mixer.voices(), 1U);
  mixed(mixer, 0.06);
  EXPECT_EQ(mixer.voices(), 0U);
}

TEST(Mixer, APileOfSoundsStaysInRangeAndSparesTheLoops) {
  const SampledSound loud{8000, std::vector<std::int16_t>(80, 32767)};
  Mixer mixer;
  mixer.set_loops(std::array{Voice{.sound = &loud, .loop = Entity{1}}});
  for (int i = 0; i < 100; ++i) mixer.start({&loud});
  EXPECT_EQ(mixer.voices(), Mixer::max_voices);
  EXPECT_LT(std::ranges::max(mixed(mixer, 0.05)), 1);
  EXPECT_EQ(mixer.voices(), 1U);
  EXPECT_GT(mixed(mixer, 0.05).back(), 0.5F);

  mixer.set_loops({});
  const std::vector<float> fading = mixed(mixer, 0.01);
  EXPECT_GT(fading.front(), 0.5F);
  EXPECT_NEAR(fading.back(), 0, 0.01);
  EXPECT_EQ(mixer.voices(), 0U);
}

TEST(Soundscape, DistanceSideAndListenerDecideWhatIsHeard) {
  Soundscape soundscape(beep_assets());
  soundscape.listen(std::array{Entity{1}}, std::array{Ear{{0, 5, 5}, {0, 0, 0}}});
  EXPECT_EQ(soundscape.voice_for({.sound = beep, .position = {900, 0, 0}})->gain, Vec2(1, 1));
  const Vec2 to_the_right = soundscape.voice_for({.sound = beep, .position = {5, 0, 0}, .range = 20})->gain;
  EXPECT_FLOAT_EQ(to_the_right.y, 0.75F);
  EXPECT_LT(to_the_right.x, 0.5F);
  EXPECT_FALSE(soundscape.voice_for({.sound = beep, .position = {21, 0, 0}, .range = 20}));
  EXPECT_TRUE(soundscape.voice_for({.sound = beep, .avatar = Entity{1}}));
  EXPECT_FALSE(soundscape.voice_for({.sound = beep, .avatar = Entity{2}}));
  EXPECT_FALSE(soundscape.voice_for({.sound = AssetId("unknown")}));
}

TEST(Soundscape, LoopsComeFromTheWorldLoudestFirst) {
  World world;
  const Entity quiet = world.spawn(SoundLoop{beep, 0.25F});
  const Entity loud = world.spawn(SoundLoop{.sound = beep, .range = 10}, Position{0, 0, 1});
  world.spawn(SoundLoop{.sound = beep, .range = 10}, Position{0, 0, 11});
  world.spawn(SoundLoop{beep}, OnlyFor{quiet});
  Soundscape soundscape(beep_assets());
  soundscape.listen({}, std::array{Ear{}});
  const std::vector<Voice> loops = soundscape.loops(world);
  ASSERT_EQ(loops.size(), 2U);
  EXPECT_EQ(std::pair(loops[0].loop, loops[1].loop), std::pair(loud, quiet));
}

TEST(Audio, ASoundReachesTheDevice) {
  const test::ScratchFolder folder;
  // Under Wine, SDL cuts a variable short unless it is ASCII.
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(folder.path());
  SDL_setenv("SDL_DISKAUDIOFILE", "out.raw", 1);
  SDL_SetHintWithPriority(SDL_HINT_AUDIODRIVER, "disk", SDL_HINT_OVERRIDE);
  auto audio = Audio::open();
  std::filesystem::current_path(before);
  ASSERT_TRUE(audio) << audio.error().message;
  (*audio)->set_assets(beep_assets());
  (*audio)->play({beep});

  // On Windows the file cannot be read while SDL has it, so this waits for what is certain to be a second of sound.
  const auto size = [&] { return std::filesystem::file_size(folder / "out.raw"); };
  const std::uintmax_t enough = size() + std::size_t{Mixer::rate} * 2 * sizeof(float);
  for (int tries = 0; tries < 2000 && size() < enough; ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  audio->reset();

  float loudest = 0;
  const Bytes written = *read_file(folder / "out.raw", std::size_t{1} << 26);
  for (std::size_t at = 0; at + sizeof(float) <= written.size(); at += sizeof(float)) {
    float sample = 0;
    std::memcpy(&sample, &written[at], sizeof(float));
    loudest = std::max(loudest, sample);
  }
  EXPECT_GT(loudest, 0.2F);
}

TEST(Audio, NoDeviceIsAnError) {
  SDL_SetHintWithPriority(SDL_HINT_AUDIODRIVER, "absent", SDL_HINT_OVERRIDE);
  EXPECT_TRUE(Audio::open().error().message.starts_with("cannot play sound"));
}

}  // namespace
}  // namespace tickhall::detail
