// Feeds a client's whole asset path, and a server's PNG and WAV readers. The input is tried as it is, and as a list of
// patches to a valid blob, PNG or WAV file.
#include <algorithm>

#include <zlib.h>

#include "art/png.hpp"
#include "audio/mixer.hpp"
#include "audio/synth.hpp"
#include "import/sound_file.hpp"
#include "render/look.hpp"
#include "render/sheet.hpp"
#include "support/sample_assets.hpp"

namespace tickhall::detail {
namespace {

/// Each three bytes are a place and the byte to put there.
Bytes patched(Bytes file, ByteView patches) {
  for (; patches.size() >= 3; patches = patches.subspan(3))
    file[(patches[0] << 8 | patches[1]) % file.size()] = patches[2];
  return file;
}

void mend_png_checksums(Bytes& file) {
  for (std::size_t at = 8; at + 12 <= file.size();) {
    const std::size_t length = file[at + 3];
    if (at + 12 + length > file.size()) return;
    const uLong checksum = crc32(0, &file[at + 4], length + 4);
    at += 8 + length;
    for (int shift = 24; shift >= 0; shift -= 8) file[at++] = static_cast<std::uint8_t>(checksum >> shift);
  }
}

void play_briefly(const SampledSound& sound) {
  Mixer mixer;
  mixer.start({.sound = &sound, .pitch = 8, .loop = Entity{1}});
  std::array<float, 64> stereo{};
  mixer.mix(stereo);
  invariant(std::ranges::all_of(stereo, [](float sample) { return std::abs(sample) <= 1; }),
            "a sample is out of range");
}

void use_blob(ByteView blob) {
  const auto pack = unpack_assets(blob);
  if (!pack) return;
  invariant(static_cast<bool>(unpack_assets(pack_assets(**pack))), "a pack that was read does not read again");
  // The largest packs take seconds under the sanitizers, and reach no other code.
  if ((*pack)->totals.pixels > 100'000 || (*pack)->totals.sound_seconds > 2) return;

  const Sheet sheet(*pack);
  const Picture picture = sheet.paint();
  for (const auto& [hash, asset] : (*pack)->assets) {
    const SheetFrame frame = sheet.find(AssetId(asset.name)).frame(hash);
    invariant(frame.x + frame.width <= picture.size.width && frame.y + frame.height <= picture.size.height,
              "a frame is outside the sheet");
    if (const auto* synth = std::get_if<SynthSound>(&asset.content)) play_briefly(synthesise(*synth));
    if (const auto* sound = std::get_if<SampledSound>(&asset.content)) play_briefly(*sound);
    if (const auto* clip = std::get_if<Clip>(&asset.content)) {
      invariant(std::isfinite(sample_clip(*clip, 0.3).key.scale.x), "a clip gave no number");
    }
  }
}

void use_files(ByteView png, ByteView wav) {
  AssetPack pack;
  if (Result<PngOutline> outline = outline_png(png, max_image_side)) {
    (void)pack.add({"png", ImageAsset{outline->width, outline->height, {}, true, outline->essentials}});
  }
  if (Result<SampledSound> sound = read_sound(wav)) (void)pack.add({"wav", *sound});
  use_blob(pack_assets(pack));
}

}  // namespace
}  // namespace tickhall::detail

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tickhall;
  using namespace tickhall::detail;
  static const Bytes blob = test::sample_assets().pack();
  const ByteView input(data, size);
  use_blob(input);
  use_files(input, input);

  use_blob(patched(blob, input));
  Bytes png = patched(test::sample_png(), input);
  mend_png_checksums(png);
  use_files(png, patched(test::sample_wav(1, 2, 16, Bytes(16, 0x55)), input));
  return 0;
}
