#include "import/sound_file.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <memory>
#include <mutex>

#include <fmt/format.h>
#include <sndfile.h>

#include "art/byte_source.hpp"
#include "assets/adding.hpp"

namespace tickhall::detail {
namespace {

constexpr SF_VIRTUAL_IO from_bytes{
    [](void* self) -> sf_count_t { return std::ssize(ByteSource::of(self).bytes); },
    [](sf_count_t offset, int whence, void* self) -> sf_count_t { return ByteSource::of(self).seek(offset, whence); },
    [](void* out, sf_count_t wanted, void* self) -> sf_count_t { return ByteSource::of(self).read(out, wanted); },
    nullptr, [](void* self) -> sf_count_t { return ByteSource::of(self).at; }};

using SoundFile = std::unique_ptr<SNDFILE, decltype(&sf_close)>;

Result<SoundFile> open_sound(ByteSource& source, SF_INFO& info) {
  // Why an opening failed is kept in a global.
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  SF_VIRTUAL_IO calls = from_bytes;
  SoundFile file(sf_open_virtual(&calls, SFM_READ, &info, &source), sf_close);
  if (file) return file;
  return Error{fmt::format("it is not a WAV file or another sound that can be read: {}", sf_strerror(nullptr))};
}

/// Some programs put 24 bits in four bytes and say only 24, which libsndfile would read as three. This is the file
/// with that corrected, or nothing if it needs no correction.
Bytes with_container_size(ByteView file, SNDFILE* opened, const SF_INFO& info) {
  constexpr std::size_t block_size_at = 12;
  constexpr std::size_t bits_at = 14;
  if ((info.format & SF_FORMAT_SUBMASK) != SF_FORMAT_PCM_24) return {};
  std::array<std::uint8_t, 16> format{};
  SF_CHUNK_INFO chunk{.id = "fmt ", .id_size = 4, .datalen = format.size(), .data = format.data()};
  const SF_CHUNK_ITERATOR* found = sf_get_chunk_iterator(opened, &chunk);
  if (found == nullptr || sf_get_chunk_data(found, &chunk) != SF_ERR_NO_ERROR) return {};
  if (format[block_size_at] + 256 * format[block_size_at + 1] != 4 * info.channels) return {};
  Bytes corrected(file.begin(), file.end());
  if (const auto place = std::ranges::search(corrected, format); !place.empty()) place[bits_at] = 32;
  return corrected;
}

}  // namespace

Result<SampledSound> read_sound(ByteView file, Channels kept) {
  ByteSource source{file};
  SF_INFO info{};
  Result<SoundFile> opened = open_sound(source, info);
  const Bytes corrected = opened ? with_container_size(file, opened->get(), info) : Bytes();
  if (!corrected.empty()) {
    source = {corrected};
    opened = open_sound(source, info = {});
  }
  if (!opened) return opened.error();

  constexpr sf_count_t block_frames = 1024;
  SampledSound sound{.rate = info.samplerate, .channels = kept == Channels::up_to_two && info.channels == 2 ? 2 : 1};
  // So many values make one sample.
  const auto channels = static_cast<std::size_t>(info.channels / sound.channels);
  std::vector<float> block(block_frames * info.channels);
  // The header's length may be wrong, as when a program wrote to a pipe.
  for (sf_count_t frames = 0; (frames = sf_readf_float(opened->get(), block.data(), block_frames)) > 0;) {
    for (std::size_t first = 0; first < static_cast<std::size_t>(frames) * info.channels; first += channels) {
      float sum = 0;
      for (const float value : std::span(block).subspan(first, channels))
        sum += std::isnan(value) ? 0 : std::clamp(value, -1.0F, 1.0F);
      sound.samples.push_back(
          static_cast<std::int16_t>(std::min(sum / static_cast<float>(channels) * 32768, 32767.0F)));
    }
    if (sound.samples.size() * sizeof(std::int16_t) > max_asset_file_bytes)
      return Error{fmt::format("its samples take more than {} MiB", max_asset_file_bytes >> 20)};
  }
  return sound;
}

bool is_cut_sound(ByteView file) {
  // A program that writes to a pipe cannot know the length, and gives about 2 or 4 GB. Others count the header in.
  constexpr std::size_t unknown_length = std::size_t{1} << 30;
  constexpr std::size_t slack = 64;
  const bool wav = text_of(file).starts_with("RIFF");
  if (file.size() < 8 || (!wav && !text_of(file).starts_with("FORM"))) return false;
  std::size_t length = 0;
  for (std::size_t at = 0; at < 4; ++at) length = length << 8 | file[wav ? 7 - at : 4 + at];
  return length < unknown_length && length > file.size() + slack;
}

}  // namespace tickhall::detail

namespace tickhall {

AssetId Assets::add_sound(std::string_view name, const std::string& wav_file) {
  return add_sound(name, detail::or_refuse_asset(name, detail::read_file(wav_file, detail::max_asset_file_bytes)));
}

AssetId Assets::add_sound(std::string_view name, ByteView wav) {
  return detail::keep_asset(store_->edit(), name, detail::or_refuse_asset(name, detail::read_sound(wav)));
}

}  // namespace tickhall
