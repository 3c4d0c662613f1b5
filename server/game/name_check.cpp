#include "game/name_check.hpp"

#include <cstring>

#include <fmt/format.h>

#include <tickhall/art.hpp>
#include <tickhall/game.hpp>

#include "assets/pack.hpp"
#include "base/text.hpp"

namespace tickhall::detail {

NameCheck::NameCheck(World& world, const Assets& assets)
    : world_(world),
      assets_(assets),
      sounds_(storage_of(world).events(storage_of(world).id<Sound>())),
      next_sound_(pack_of(assets).loaded.empty() ? nullptr : sounds_.subscribe()) {}

void NameCheck::look() {
  if (!next_sound_) return;
  const auto [sounds, count] = sounds_.take(*next_sound_);
  for (std::size_t index = 0; index < count; ++index) {
    Sound sound;
    std::memcpy(&sound, sounds + index * sizeof sound, sizeof sound);
    check_asset("Sound.sound", sound.sound);
  }
  if (world_.tick().value % std::as_const(world_).singleton<Time>().rate == 0) check_entities();
}

void NameCheck::check_asset(std::string_view field, AssetId name) const {
  if (name && !assets_.contains(name)) storage_of(world_).warn(fmt::format("{} names no asset of the game", field));
}

void NameCheck::check_entities() const {
  const World& world = world_;
  const AssetPack& pack = pack_of(assets_);
  const auto check = [&](Entity entity, std::string_view field, AssetId name, bool is_joint = false) {
    const auto* shown = world.get<Model>(entity);
    const auto* model = name && shown != nullptr ? pack.find_loaded<art::Model>(shown->asset) : nullptr;
    if (model == nullptr || (is_joint ? model->find_node(name) : model->find_clip(name))) return;
    storage_of(world).warn(fmt::format("{} names no {} of the model {}; tickhall-client --view lists them", field,
                                       is_joint ? "node" : "clip", quote(pack.name_of(shown->asset))));
  };
  AssetId last;
  world.each<const Model>([&](const Model& model) {
    if (std::exchange(last, model.asset) != model.asset) check_asset("Model.asset", model.asset);
  });
  world.each<const SoundLoop>([&](const SoundLoop& loop) { check_asset("SoundLoop.sound", loop.sound); });
  world.each<const Gait>([&](Entity entity, const Gait& gait) {
    for (const auto& [field, clip] : {std::pair<std::string_view, AssetId>("Gait.idle", gait.idle),
                                      {"Gait.run", gait.run},
                                      {"Gait.jump", gait.jump},
                                      {"Gait.fall", gait.fall},
                                      {"Gait.walk", gait.walk},
                                      {"Gait.back", gait.back},
                                      {"Gait.left", gait.left},
                                      {"Gait.right", gait.right}})
      check(entity, field, clip);
  });
  world.each<const Animator>([&](Entity entity, const Animator& all) { check(entity, "Animator.clip", all.clip); });
  world.each<const UpperBody>([&](Entity entity, const UpperBody& upper) {
    check(entity, "UpperBody.clip", upper.clip);
    check(entity, "UpperBody.joint", upper.joint, true);
  });
  world.each<const OnJoint, const Attached>(
      [&](const OnJoint& on, const Attached& attached) { check(attached.parent, "OnJoint.joint", on.joint, true); });
}

}  // namespace tickhall::detail
