#include "audio/synth.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <tickhall/random.hpp>

namespace tickhall::detail {
namespace {

constexpr int synth_rate = 44100;

/// Rounds off a wave's jump at phase 0, which would otherwise alias into a harsh whine.
float soften_step(float phase, float step) {
  const float after = std::max(0.0F, 1 - phase / step);
  const float before = std::max(0.0F, 1 - (1 - phase) / step);
  return before * before - after * after;
}

class Oscillator {
 public:
  /// `step` is the share of a cycle that one sample takes.
  float next(Wave wave, float step) {
    phase_ += step;
    if (phase_ >= 1) phase_ -= 1;
    switch (wave) {
      case Wave::sine:
        return std::sin(2 * std::numbers::pi_v<float> * phase_);
      case Wave::triangle:
        return 4 * std::abs(phase_ - 0.5F) - 1;
      case Wave::square: {
        const float opposite = phase_ < 0.5F ? phase_ + 0.5F : phase_ - 0.5F;
        return 0.5F * ((phase_ < 0.5F ? 1.0F : -1.0F) + soften_step(phase_, step) - soften_step(opposite, step));
      }
      case Wave::saw:
        return 0.6F * (2 * phase_ - 1 - soften_step(phase_, step));
      case Wave::noise:
        break;
    }
    // White noise through a low-pass filter at the note's pitch, scaled to be as loud at any pitch.
    const float share = std::min(1.0F, 6 * step);
    noise_ += share * (rng_.between(-1, 1) - noise_);
    return 0.7F * noise_ * std::sqrt((2 - share) / share);
  }

 private:
  float phase_ = 0;
  float noise_ = 0;
  Rng rng_;
};

void add_note(const Note& note, std::vector<std::int16_t>& samples) {
  const auto length = static_cast<std::size_t>(note.seconds * synth_rate);
  const float attack = std::max(1.0F, note.attack * synth_rate);
  const double end_hertz = note.end_hertz >= 1 ? note.end_hertz : note.hertz;
  const double slide = std::pow(end_hertz / note.hertz, 1 / static_cast<double>(length));
  double step = static_cast<double>(note.hertz) / synth_rate;
  std::size_t at = static_cast<std::size_t>(note.start * synth_rate) % samples.size();

  Oscillator oscillator;
  for (std::size_t i = 0; i < length; ++i, step *= slide) {
    const auto age = static_cast<float>(i);
    const float envelope = std::min(1.0F, age / attack) * (1 - age / static_cast<float>(length));
    const float value = oscillator.next(note.wave, static_cast<float>(step)) * envelope * note.volume * 24000;
    samples[at] = static_cast<std::int16_t>(std::clamp(static_cast<float>(samples[at]) + value, -32767.0F, 32767.0F));
    if (++at == samples.size()) at = 0;
  }
}

}  // namespace

SampledSound synthesise(const SynthSound& sound) {
  SampledSound result{synth_rate, std::vector<std::int16_t>(static_cast<std::size_t>(sound.seconds * synth_rate) + 1)};
  for (const Note& note : sound.notes) add_note(note, result.samples);
  return result;
}

}  // namespace tickhall::detail
