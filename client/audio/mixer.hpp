// Adds up the sounds that are playing into stereo samples. It knows no device.
#pragma once

#include <span>
#include <vector>

#include "assets/pack.hpp"

namespace tickhall::detail {

struct Voice {
  /// It has this or `stream`, which must outlive the voice.
  const SampledSound* sound = nullptr;
  /// Left and right.
  Vec2 gain{1, 1};
  float pitch = 1;
  /// The entity whose SoundLoop this is, or none for a sound that plays once.
  Entity loop;
  const art::OggFile* stream = nullptr;
  bool music = false;
};

class Mixer {
 public:
  static constexpr int rate = 48000;
  static constexpr std::size_t max_voices = 32;
  static constexpr std::size_t max_loops = 16;

  /// With every voice in use, it replaces the oldest that is not a loop.
  void start(const Voice& voice);

  /// Makes `loops` the loops that play. Those already playing carry on, and those left out fade.
  void set_loops(std::span<const Voice> loops);

  /// Music is played at `music` times the volume.
  void set_volume(float volume, float music = 1) {
    volume_ = volume;
    music_volume_ = music;
  }
  void stop_all() { playing_.clear(); }
  std::size_t voices() const { return playing_.size(); }

  /// Overwrites `stereo` with the next samples, left and right in turn, within -1 to 1.
  void mix(std::span<float> stereo);

 private:
  struct Playing {
    Voice voice;
    /// The gain so far, which moves to the voice's over one block so that changes do not click.
    Vec2 gain{0, 0};
    double position = 0;
    bool ending = false;
    std::unique_ptr<art::OggReader> reader;

    /// Left and right.
    Vec2 frame(std::uint64_t index) const;
  };

  void add(Playing& playing, std::span<float> stereo) const;

  std::vector<Playing> playing_;
  float volume_ = 1;
  float music_volume_ = 1;
};

}  // namespace tickhall::detail
