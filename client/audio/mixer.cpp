#include "audio/mixer.hpp"

#include <algorithm>
#include <cmath>

namespace tickhall::detail {
namespace {

/// Leaves quiet samples alone and bends loud ones towards 1, so that a pile of sounds does not crackle.
float limit_sample(float sample) {
  constexpr float knee = 0.6F;
  const float over = std::abs(sample) - knee;
  return over <= 0 ? sample : std::copysign(knee + (1 - knee) * over / (over + 1 - knee), sample);
}

}  // namespace

void Mixer::start(const Voice& voice) {
  if (playing_.size() >= max_voices) {
    const auto oldest = std::ranges::find_if(playing_, [](const Playing& one) { return !one.voice.loop; });
    if (oldest == playing_.end()) return;
    playing_.erase(oldest);
  }
  playing_.push_back({voice, voice.loop ? Vec2{0, 0} : voice.gain});
  if (voice.stream != nullptr) playing_.back().reader = std::make_unique<art::OggReader>(voice.stream->bytes);
}

void Mixer::set_loops(std::span<const Voice> loops) {
  for (Playing& playing : playing_) {
    if (!playing.voice.loop) continue;
    playing.ending = true;
    playing.voice.gain = {0, 0};
  }
  for (const Voice& loop : loops.first(std::min(loops.size(), max_loops))) {
    const auto same = std::ranges::find_if(playing_, [&](const Playing& one) {
      return one.voice.loop == loop.loop && one.voice.sound == loop.sound && one.voice.stream == loop.stream;
    });
    if (same == playing_.end()) {
      start(loop);
    } else {
      same->voice = loop;
      same->ending = false;
    }
  }
}

Vec2 Mixer::Playing::frame(std::uint64_t index) const {
  if (reader) {
    const auto [left, right] = reader->at(index);
    return Vec2(left, right);
  }
  const int channels = voice.sound->channels;
  return Vec2(voice.sound->samples[index * channels], voice.sound->samples[index * channels + channels - 1]);
}

void Mixer::add(Playing& playing, std::span<float> stereo) const {
  const Voice& voice = playing.voice;
  const std::uint64_t frames = playing.reader ? voice.stream->frames : voice.sound->frames();
  const auto length = static_cast<double>(frames);
  const double step =
      static_cast<double>(voice.pitch) * (playing.reader ? voice.stream->rate : voice.sound->rate) / rate;
  const float level = (voice.music ? music_volume_ : 1) / 32768;
  const Vec2 ramp = (voice.gain - playing.gain) * (2 / static_cast<float>(stereo.size()));

  for (std::size_t i = 0; i + 1 < stereo.size() && playing.position < length; i += 2) {
    const auto index = static_cast<std::uint64_t>(playing.position);
    const Vec2 here = playing.frame(index);
    const Vec2 next = playing.frame(index + 1 < frames ? index + 1 : voice.loop ? 0 : index);
    playing.gain += ramp;
    const Vec2 value = (here + (next - here) * static_cast<float>(playing.position - static_cast<double>(index))) *
                       playing.gain * level;
    stereo[i] += value.x;
    stereo[i + 1] += value.y;
    playing.position += step;
    if (voice.loop && playing.position >= length) playing.position = std::fmod(playing.position, length);
  }
  playing.ending = playing.ending || playing.position >= length;
}

void Mixer::mix(std::span<float> stereo) {
  std::ranges::fill(stereo, 0.0F);
  for (Playing& playing : playing_) add(playing, stereo);
  std::erase_if(playing_, [](const Playing& playing) { return playing.ending; });
  for (float& sample : stereo) sample = limit_sample(sample * volume_);
}

}  // namespace tickhall::detail
