#include "audio/soundscape.hpp"

#include <algorithm>

#include <tickhall/components.hpp>
#include <tickhall/ecs.hpp>

#include "audio/synth.hpp"

namespace tickhall::detail {

Soundscape::Soundscape(std::shared_ptr<const AssetPack> assets) : assets_(std::move(assets)) {
  if (!assets_) return;
  for (const auto& [hash, asset] : assets_->assets) {
    if (const auto* synth = std::get_if<SynthSound>(&asset.content)) synthesised_.emplace(hash, synthesise(*synth));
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
  const auto made = synthesised_.find(sound.sound.hash);
  const SampledSound* samples = made != synthesised_.end() ? &made->second : assets_->find<SampledSound>(sound.sound);
  const Vec2 gain = gain_at(sound.position, sound.range) * std::clamp(sound.volume, 0.0F, 2.0F);
  if (samples == nullptr || !(gain.x + gain.y > 0)) return {};
  return Voice{samples, gain, sound.pitch > 0.125F ? std::min(sound.pitch, 8.0F) : 0.125F};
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
