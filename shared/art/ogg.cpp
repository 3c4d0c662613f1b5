#include "art/ogg.hpp"

#include <cmath>
#include <vector>

#define OV_EXCLUDE_STATIC_CALLBACKS
#include <vorbis/vorbisfile.h>

#include "art/byte_source.hpp"

namespace tickhall::detail::art {
namespace {

constexpr ov_callbacks from_memory{
    [](void* out, std::size_t size, std::size_t count, void* self) {
      return static_cast<std::size_t>(ByteSource::of(self).read(out, static_cast<std::int64_t>(size * count))) / size;
    },
    [](void* self, ogg_int64_t offset, int whence) { return ByteSource::of(self).seek(offset, whence) < 0 ? -1 : 0; },
    nullptr, [](void* self) { return static_cast<long>(ByteSource::of(self).at); }};

std::int16_t to_sample(float value) {
  return static_cast<std::int16_t>(std::isnan(value) ? 0 : std::clamp(value * 32768, -32768.0F, 32767.0F));
}

/// Whether the file ends inside a page, whose layout is that of RFC 3533, section 6. Tags may follow the last.
bool ends_inside_page(ByteView file) {
  constexpr std::size_t header_size = 27;
  constexpr std::uint8_t last_page = 4;
  bool ended = false;
  while (file.size() >= header_size && text_of(file).starts_with("OggS")) {
    std::size_t size = header_size + file[header_size - 1];
    if (size > file.size()) return true;
    for (const std::uint8_t segment : file.subspan(header_size, size - header_size)) size += segment;
    if (size > file.size()) return true;
    ended = (file[5] & last_page) != 0;
    file = file.subspan(size);
  }
  return !ended && !file.empty();
}

}  // namespace

struct OggReader::State {
  /// Keeps the last frame of the block before.
  bool decode_block() {
    constexpr int block_frames = 1024;
    float** samples = nullptr;
    int link = 0;
    long count = OV_HOLE;
    while (count == OV_HOLE) count = ov_read_float(&file, &samples, block_frames, &link);
    if (count <= 0) return false;
    if (!block.empty()) {
      first += block.size() - 1;
      block = {block.back()};
    }
    const int channels = ov_info(&file, link)->channels;
    for (long frame = 0; frame < count; ++frame) {
      float all = 0;
      for (int channel = 0; channel < channels; ++channel)
        all += samples[channel][frame] / static_cast<float>(channels);
      block.push_back(
          {to_sample(channels == 2 ? samples[0][frame] : all), to_sample(channels == 2 ? samples[1][frame] : all)});
    }
    return true;
  }

  ByteSource source;
  OggVorbis_File file{};
  bool open = false;
  bool drained = false;
  StereoFrame opening{};
  std::vector<StereoFrame> block;
  std::uint64_t first = 0;
};

OggReader::OggReader(ByteView file) : state_(std::make_unique<State>(State{{file}})) {
  state_->open = ov_open_callbacks(&state_->source, &state_->file, nullptr, 0, from_memory) == 0;
  state_->drained = !state_->open || !state_->decode_block();
  if (!state_->drained) state_->opening = state_->block.front();
}

OggReader::~OggReader() {
  if (state_->open) ov_clear(&state_->file);
}

StereoFrame OggReader::at(std::uint64_t frame) {
  State& state = *state_;
  if (frame == 0) return state.opening;
  if (frame < state.first) {
    state.block.clear();
    state.first = 0;
    state.drained = ov_raw_seek(&state.file, 0) != 0;
  }
  while (frame - state.first >= state.block.size()) {
    state.drained = state.drained || !state.decode_block();
    if (state.drained) return {};
  }
  return state.block[frame - state.first];
}

bool is_ogg_vorbis(ByteView file) {
  return text_of(file).starts_with("OggS") && text_of(file).substr(0, 64).find("\x01vorbis") != std::string_view::npos;
}

Result<OggFile> outline_ogg(ByteView file) {
  if (ends_inside_page(file)) return Error{"the Ogg file is cut short"};
  const OggReader reader(file);
  if (reader.state_->drained) return Error{"the Ogg Vorbis file is damaged, or has no sound"};
  const long rate = ov_info(&reader.state_->file, 0)->rate;
  const ogg_int64_t frames = ov_pcm_total(&reader.state_->file, -1);
  if (rate < 4000 || rate > 192000) return Error{"its sample rate must be from 4000 to 192000"};
  if (frames <= 0 || frames / rate > 24 * 3600) return Error{"it must last up to 24 hours"};
  return OggFile{file, static_cast<int>(rate), static_cast<std::uint64_t>(frames)};
}

}  // namespace tickhall::detail::art
