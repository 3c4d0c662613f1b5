// Small files and a pack with every kind of asset, for tests and the fuzzer.
#pragma once

#include <tickhall/assets.hpp>

namespace tickhall::test {

/// Two pixels side by side: red, and half-clear blue. It has a text chunk too.
inline Bytes sample_png() {
  return {0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a, 0x00, 0x00, 0x00, 0x0d, 0x49, 0x48, 0x44, 0x52, 0x00, 0x00,
          0x00, 0x02, 0x00, 0x00, 0x00, 0x01, 0x08, 0x06, 0x00, 0x00, 0x00, 0xf4, 0x22, 0x7f, 0x8a, 0x00, 0x00, 0x00,
          0x03, 0x74, 0x45, 0x58, 0x74, 0x61, 0x00, 0x62, 0xdc, 0x49, 0xa2, 0x3b, 0x00, 0x00, 0x00, 0x0e, 0x49, 0x44,
          0x41, 0x54, 0x78, 0x9c, 0x63, 0xf8, 0xcf, 0xc0, 0x00, 0x42, 0x0d, 0x00, 0x0f, 0x7a, 0x03, 0x7e, 0x77, 0xe9,
          0x7f, 0x97, 0x00, 0x00, 0x00, 0x00, 0x49, 0x45, 0x4e, 0x44, 0xae, 0x42, 0x60, 0x82};
}

inline Bytes sample_wav(int encoding, int channels, int bits, const Bytes& data) {
  Bytes file;
  const auto text = [&](std::string_view word) { file.insert(file.end(), word.begin(), word.end()); };
  const auto number = [&](std::size_t value, int size) {
    for (int i = 0; i < size; ++i) file.push_back(static_cast<std::uint8_t>(value >> (8 * i)));
  };
  constexpr int rate = 8000;
  text("RIFF");
  number(48 + data.size(), 4);
  text("WAVELIST");
  number(3, 4);  // An odd length, which is followed by a byte of padding.
  text("abc fmt ");
  number(16, 4);
  number(encoding, 2);
  number(channels, 2);
  number(rate, 4);
  number(rate * channels * bits / 8, 4);
  number(channels * bits / 8, 2);
  number(bits, 2);
  text("data");
  number(data.size(), 4);
  file.insert(file.end(), data.begin(), data.end());
  return file;
}

inline Assets sample_assets() {
  Assets assets;
  assets.add_image("flag", sample_png(), {.columns = 2, .smooth = true});
  assets.add_pixel_art("bug", {{'#', rgb(0x102030)}}, {{"#.", ".#"}, {"##"}});
  assets.add_sound("click", sample_wav(1, 1, 16, {0, 0x40, 0, 0xC0}));
  assets.add_synth("beep", {{.wave = Wave::saw, .hertz = 880, .end_hertz = 440, .seconds = 0.01F}});
  assets.add_model("ship",
                   {{ShapeKind::wedge, {1, 2, 3}, {4, 5, 6}, {0, 10, 20}, rgb(0xff8066), Finish::neon, true, true}});
  assets.add_clip("hop", {.frames = {1, 0}, .keys = {{0}, {0.5F, {2, 2, 2}}}, .loops = false, .eased = true});
  return assets;
}

}  // namespace tickhall::test
