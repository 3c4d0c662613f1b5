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
}

void Mixer::set_loops(std::span<const Voice> loops) {
  for (Playing& playing : playing_) {
    if (!playing.voice.loop) continue;
    playing.ending = true;
    playing.voice.gain = {0, 0};
  }
  for (const Voice& loop : loops.first(std::min(loops.size(), max_loops))) {
    const auto same = std::ranges::find_if(
        playing_, [&](const Playing& one) { return one.voice.loop == loop.loop && one.voice.sound == loop.sound; });
    if (same == playing_.end()) {
      start(loop);
    } else {
      same->voice = loop;
      same->ending = false;
    }
  }
}

void Mixer::add(Playing& playing, std::span<float> stereo) {
  const Voice& voice = playing.voice;
  const std::vector<std::int16_t>& samples = voice.sound->samples;
  const auto length = static_cast<double>(samples.size());
  const double step = static_cast<double>(voice.pitch) * voice.sound->rate / rate;
  const Vec2 ramp = (voice.gain - playing.gain) * (2 / static_cast<float>(stereo.size()));

  for (std::size_t i = 0; i + 1 < stereo.size() && playing.position < length; i += 2) {
    const auto index = static_cast<std::size_t>(playing.position);
    const float here = samples[index];
    const float next = samples[index + 1 < samples.size() ? index + 1 : voice.loop ? 0 : index];
    const float value = (here + (next - here) * static_cast<float>(playing.position - static_cast<double>(index)));
    playing.gain += ramp;
    stereo[i] += value * playing.gain.x / 32768;
    stereo[i + 1] += value * playing.gain.y / 32768;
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
