#include "import/sound_file.hpp"

#include <cmath>

#include <gtest/gtest.h>
#include <sndfile.h>

#include "base/files.hpp"
#include "support/files.hpp"
#include "support/sample_assets.hpp"

namespace tickhall::detail {
namespace {

using Samples = std::vector<std::int16_t>;

double tone_at(std::size_t frame) { return 0.5 * std::sin(static_cast<double>(frame) * 440 * 6.283185307 / 8000); }

Bytes tone_as(int format, int channels) {
  const test::ScratchFolder folder;
  SF_INFO info{.samplerate = 8000, .channels = channels, .format = format};
  SNDFILE* file = sf_open((folder / "tone").string().c_str(), SFM_WRITE, &info);
  for (std::size_t frame = 0; frame < 2000; ++frame)
    sf_writef_double(file, std::vector(channels, tone_at(frame)).data(), 1);
  sf_close(file);
  return *read_file(folder / "tone", 1 << 20);
}

void expect_tone(const Bytes& file) {
  const Result<SampledSound> sound = read_sound(file);
  ASSERT_TRUE(sound) << sound.error().message;
  EXPECT_EQ(sound->rate, 8000);
  ASSERT_NEAR(sound->samples.size(), 2000, 40);
  // ADPCM takes a moment to catch up.
  for (std::size_t frame = 50; frame < 2000; ++frame)
    ASSERT_NEAR(sound->samples.at(frame) / 32768.0, tone_at(frame), 0.05);
}

TEST(SoundFiles, EveryCommonEncodingGivesTheTone) {
  for (const int encoding : {SF_FORMAT_PCM_U8, SF_FORMAT_PCM_24, SF_FORMAT_PCM_32, SF_FORMAT_DOUBLE, SF_FORMAT_ULAW,
                             SF_FORMAT_ALAW, SF_FORMAT_IMA_ADPCM, SF_FORMAT_MS_ADPCM}) {
    SCOPED_TRACE(encoding);
    expect_tone(tone_as(SF_FORMAT_WAV + encoding, 1));
  }
  expect_tone(tone_as(+SF_FORMAT_WAVEX + SF_FORMAT_PCM_16, 6));
  expect_tone(tone_as(+SF_FORMAT_AIFF + SF_FORMAT_PCM_16, 2));
}

TEST(SoundFiles, TwentyFourBitsInFourBytesGiveTheTone) {
  for (const int container : {SF_FORMAT_WAV, SF_FORMAT_WAVEX}) {
    Bytes file = tone_as(container + SF_FORMAT_PCM_32, 1);
    for (std::size_t at = text_of(file).find("data") + 8; at < file.size(); at += 4) file[at] = 0;
    file[34] = 24;  // Bits in a sample.
    expect_tone(file);
  }
}

TEST(SoundFiles, FullScaleIsKeptExactly) {
  const Samples expected{16384, -32768};
  EXPECT_EQ(read_sound(test::sample_wav(1, 1, 8, {192, 0}))->samples, expected);
  EXPECT_EQ(read_sound(test::sample_wav(1, 1, 24, {0, 0, 0x40, 0, 0, 0x80}))->samples, expected);
  EXPECT_EQ(read_sound(test::sample_wav(3, 1, 32, {0, 0, 0, 0x3F, 0, 0, 0x80, 0xBF}))->samples, expected);
  EXPECT_EQ(read_sound(test::sample_wav(1, 2, 16, {0, 0x60, 0, 0x20, 0, 0x80, 0, 0x80}))->samples, expected);
}

TEST(SoundFiles, ACutFileKeepsItsWholeSamples) {
  Bytes cut = test::sample_wav(1, 1, 16, {1, 0, 2, 0});
  cut.pop_back();
  EXPECT_EQ(read_sound(cut)->samples, Samples{1});
}

}  // namespace
}  // namespace tickhall::detail
