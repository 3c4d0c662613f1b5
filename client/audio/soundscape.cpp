#include "audio/soundscape.hpp"

#include <algorithm>

#include <tickhall/components.hpp>
#include <tickhall/ecs.hpp>

#include "audio/synth.hpp"

namespace tickhall::detail {

Soundscape::Soundscape(std::shared_ptr<const AssetPack> assets) : assets_(std::move(assets)) {
  if (!assets_) return;
  for (const auto& [hash, asset] : assets_->assets) {
    if (const auto* synth = std::get_if<SynthSound>(&asset.content)) prepared_.emplace(hash, synthesise(*synth));
  }
  // Starting a decoder takes a millisecond, which is too much for each shot. The rest are decoded as they play.
  constexpr std::uint64_t longest_seconds = 5;
  std::uint64_t frames_left = std::uint64_t{4} << 20;
  for (const auto& [hash, asset] : assets_->loaded) {
    const auto* ogg = asset.art->as<art::OggFile>();
    if (ogg == nullptr || asset.music || ogg->frames > std::min(longest_seconds * ogg->rate, frames_left)) continue;
    frames_left -= ogg->frames;
    SampledSound& sound = prepared_[hash] = {ogg->rate, {}, 2};
    art::OggReader reader(ogg->bytes);
    for (std::uint64_t frame = 0; frame < ogg->frames; ++frame)
      std::ranges::copy(reader.at(frame), std::back_inserter(sound.samples));
  }
}

void Soundscape::listen(std::span<const Entity> avatars, std::span<const Ear> ears) {
  avatars_.assign(avatars.begin(), avatars.end());
  ears_.assign(ears.begin(), ears.end());
}

Vec2 Soundscape::gain_at(Vec3 position, float range) const {
  if (range <= 0) return {1, 1};
  Vec2 loudest{0, 0};
  for (const Ear& ear : ears_) {
    const Vec3 away = position - ear.focus;
    const float nearness = 1 - glm::length(away) / range;
    if (!(nearness > 0)) continue;
    const Vec3 right = glm::cross(ear.focus - ear.camera, Vec3{0, 1, 0});
    const float sideways = glm::length(right) > 1e-3F ? glm::dot(away, glm::normalize(right)) : away.x;
    const float pan = std::clamp(2 * sideways / range, -0.7F, 0.7F);
    loudest = glm::max(loudest, nearness * Vec2{std::min(1.0F, 1 - pan), std::min(1.0F, 1 + pan)});
  }
  return loudest;
}

std::optional<Voice> Soundscape::voice_for(const Sound& sound) const {
  if (!assets_ || (sound.avatar && std::ranges::find(avatars_, sound.avatar) == avatars_.end())) return {};
  const auto made = prepared_.find(sound.sound.hash);
  Voice voice{made != prepared_.end() ? &made->second : assets_->find<SampledSound>(sound.sound)};
  if (const auto loaded = assets_->loaded.find(sound.sound.hash);
      voice.sound == nullptr && loaded != assets_->loaded.end()) {
    voice.sound = loaded->second.art->as<SampledSound>();
    voice.stream = loaded->second.art->as<art::OggFile>();
    voice.music = loaded->second.music;
  }
  voice.gain = gain_at(sound.position, sound.range) * std::clamp(sound.volume, 0.0F, 2.0F);
  voice.pitch = sound.pitch > 0.125F ? std::min(sound.pitch, 8.0F) : 0.125F;
  if ((voice.sound == nullptr && voice.stream == nullptr) || !(voice.gain.x + voice.gain.y > 0)) return {};
  return voice;
}

std::vector<Voice> Soundscape::loops(const World& world) const {
  std::vector<Voice> voices;
  world.each<const SoundLoop>([&](Entity entity, const SoundLoop& loop) {
    Sound sound{.sound = loop.sound, .volume = loop.volume, .pitch = loop.pitch, .range = loop.range};
    const auto* attached = world.get<Attached>(entity);
    if (const auto* at = world.get<Position>(attached ? attached->parent : entity)) sound.position = at->vec();
    if (const auto* only = world.get<OnlyFor>(entity)) sound.avatar = only->avatar;
    if (const std::optional<Voice> voice = voice_for(sound)) voices.emplace_back(*voice).loop = entity;
  });
  std::ranges::sort(voices, std::greater{}, [](const Voice& voice) { return voice.gain.x + voice.gain.y; });
  return voices;
}

}  // namespace tickhall::detail
