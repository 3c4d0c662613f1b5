#include "assets/wav.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

namespace tickhall::detail {
namespace {

struct WavFormat {
  bool floats = false;
  std::size_t channels = 0;
  std::size_t sample_bytes = 0;
  std::uint32_t rate = 0;
};

std::uint32_t little_endian(ByteView bytes, std::size_t at, std::size_t size) {
  std::uint32_t value = 0;
  for (std::size_t i = 0; i < size; ++i) value |= std::uint32_t{bytes[at + i]} << (8 * i);
  return value;
}

std::optional<WavFormat> read_format(ByteView chunk) {
  constexpr std::uint32_t integers = 1;
  constexpr std::uint32_t floats = 3;
  constexpr std::uint32_t extensible = 0xFFFE;
  if (chunk.size() < 16) return {};
  std::uint32_t encoding = little_endian(chunk, 0, 2);
  if (encoding == extensible && chunk.size() >= 26) encoding = little_endian(chunk, 24, 2);
  const std::uint32_t bits = little_endian(chunk, 14, 2);
  const WavFormat format{encoding == floats, little_endian(chunk, 2, 2), bits / 8, little_endian(chunk, 4, 4)};

  const bool whole_bytes = bits >= 8 && bits <= 32 && bits % 8 == 0;
  const bool known = (encoding == integers && whole_bytes) || (encoding == floats && bits == 32);
  if (!known || format.channels == 0) return {};
  return format;
}

float read_sample(ByteView data, std::size_t at, const WavFormat& format) {
  const std::uint32_t raw = little_endian(data, at, format.sample_bytes);
  if (format.floats) {
    const auto value = std::bit_cast<float>(raw);
    return std::isnan(value) ? 0 : std::clamp(value, -1.0F, 1.0F);
  }
  // Only 8-bit samples are unsigned.
  if (format.sample_bytes == 1) return (static_cast<float>(raw) - 128) / 128;
  return static_cast<float>(static_cast<std::int32_t>(raw << (32 - 8 * format.sample_bytes))) * 0x1p-31F;
}

SampledSound mix_down(ByteView data, const WavFormat& format) {
  SampledSound sound{.rate = static_cast<int>(format.rate)};
  sound.samples.resize(data.size() / (format.channels * format.sample_bytes));
  std::size_t at = 0;
  for (std::int16_t& sample : sound.samples) {
    float sum = 0;
    for (std::size_t channel = 0; channel < format.channels; ++channel, at += format.sample_bytes) {
      sum += read_sample(data, at, format);
    }
    sample = static_cast<std::int16_t>(std::min(sum / static_cast<float>(format.channels) * 32768, 32767.0F));
  }
  return sound;
}

}  // namespace

Result<SampledSound> read_wav(ByteView file) {
  const std::string_view text = text_of(file);
  if (text.size() < 12 || !text.starts_with("RIFF") || text.substr(8, 4) != "WAVE") {
    return Error{"it is not a WAV file"};
  }
  std::optional<WavFormat> format;
  for (std::size_t at = 12; at + 8 <= file.size();) {
    // Programs that write to a pipe cannot go back to fill in the length, and leave it too large.
    const std::size_t length = std::min<std::size_t>(little_endian(file, at + 4, 4), file.size() - at - 8);
    const ByteView chunk = file.subspan(at + 8, length);
    if (text.substr(at, 4) == "fmt ") {
      format = read_format(chunk);
      if (!format) return Error{"the WAV file is compressed or damaged; save it as 16-bit PCM"};
    } else if (text.substr(at, 4) == "data" && format) {
      return mix_down(chunk, *format);
    }
    at += 8 + length + length % 2;
  }
  return Error{"the WAV file has no samples"};
}

}  // namespace tickhall::detail
