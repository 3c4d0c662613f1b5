// Keeps sprites, models and cameras in step with what their entities are doing.
#include <algorithm>
#include <limits>

#include "games/waves/art.hpp"
#include "games/waves/parts.hpp"

namespace tickhall::waves {
namespace {

constexpr Colour burnt = rgb(0x3A3A44);
constexpr std::array turret_colours{rgb(0x9FB4C8), rgb(0x62D98A), rgb(0x4FB4FF), rgb(0xC58BFF), gold_colour};

void animate_figures(
    Query<Sprite, Animation, const Gait, const Velocity, Optional<const Weapon>, Optional<const Down>> figures,
    const Time& time) {
  figures.each([&](Sprite& sprite, Animation& animation, const Gait& gait, const Velocity& velocity,
                   const Weapon* weapon, const Down* down) {
    // Two thresholds, so that someone in a jostling crowd does not flicker between clips.
    const bool moving = glm::length(flat(velocity.vec())) > (animation.clip == gait.moving ? 0.3F : 0.8F);
    const AssetId clip = down != nullptr ? AssetId("ghost") : moving ? gait.moving : gait.still;
    if (animation.clip != clip) animation = {clip, time.tick};
    const float side = weapon != nullptr && weapon->aim != Vec3(0) ? weapon->aim.x * 4 : velocity.x;
    if (std::abs(side) > 0.5F) sprite.mirrored = side < 0;
  });
}

void dress_turrets(Query<const Turret, const Weapon, const Topping, Optional<const Down>> turrets,
                   Query<Model, Rotation, Scale, Animation> heads, const Time& time) {
  turrets.each([&](const Turret& turret, const Weapon& weapon, const Topping& topping, const Down* down) {
    if (!heads.contains(topping.entity)) return;
    const std::size_t grade = std::clamp<std::size_t>(turret.level, 1, turret_colours.size()) - 1;
    heads.edit<Model>(topping.entity)->colour = down != nullptr ? burnt : turret_colours[grade];
    *heads.edit<Scale>(topping.entity) = Scale::of(Vec3(1 + 0.09F * static_cast<float>(grade)));
    if (weapon.aim == Vec3(0)) return;
    *heads.edit<Rotation>(topping.entity) = facing(weapon.aim);
    if (weapon.ready == time.tick + reload_ticks(weapon, time))
      *heads.edit<Animation>(topping.entity) = {AssetId("recoil"), time.tick};
  });
}

void show_health(Query<Bar, const Health> bars) {
  bars.each([](Bar& bar, const Health& health) { bar.fill = share_left(health); });
}

void smoke_when_damaged(Query<Emitter, const Health, With<Solid>> buildings) {
  buildings.each(
      [](Emitter& smoke, const Health& health) { smoke.rate = std::max(0.5F - share_left(health), 0.0F) * 40; });
}

void put_out_generator(Query<const Topping, Generator, With<Down>> generators, Commands& commands) {
  generators.each([&](const Topping& core) { commands.destroy(core.entity); });
}

void light_spawners(Query<const Spawner, Model, Glow, Emitter, Animation> spawners, const Siege& siege,
                    const Screens& screens) {
  spawners.each([&](const Spawner& spawner, Model& model, Glow& glow, Emitter& sparks, Animation& pulse) {
    const bool lit = spawner.open && screens.current >= Screen::countdown && siege.tide != Tide::stragglers;
    model.colour = lit ? rgb(0xFF4FD8) : rgb(0x5B3A8C);
    glow.colour.a = lit ? 170 : 40;
    sparks.rate = lit ? 30 : 3;
    pulse.speed = lit ? 2 : 0.5F;
  });
}

/// The title looks over the whole arena, and the results at what is left of the generator.
void direct_cameras(Query<Camera, Optional<const Player>> cameras, Query<const CameraTarget> targets,
                    Query<Generator> generators, const Screens& screens, const Time& time) {
  Entity star;
  int highest = std::numeric_limits<int>::min();
  targets.each([&](Entity entity, const CameraTarget& target) {
    if (target.rank < highest || (target.rank == highest && star < entity)) return;
    highest = target.rank;
    star = entity;
  });
  cameras.each([&](Camera& camera, const Player* player) {
    const Entity usual = player != nullptr ? Entity{} : star;
    camera.target = screens.current == Screen::results ? generators.first() : usual;
    if (player != nullptr) return;
    const float sway = std::sin(static_cast<float>(time.tick - screens.since) * time.step / 5);
    camera.offset = screens.current == Screen::title ? Vec3(6 * sway, 9, 13) : Vec3(0, 11, 11);
  });
}

}  // namespace

void add_looks(Game& game) {
  game.world().spawn(Camera{.offset = {0, 9, 13}, .field_of_view = 55, .easing = Vec3(0.4F)});
  game.add_system(Phase::presentation, "animate_figures", animate_figures);
  game.add_system(Phase::presentation, "dress_turrets", dress_turrets);
  game.add_system(Phase::presentation, "show_health", show_health);
  game.add_system(Phase::presentation, "smoke_when_damaged", smoke_when_damaged);
  game.add_system(Phase::presentation, "put_out_generator", put_out_generator);
  game.add_system(Phase::presentation, "light_spawners", light_spawners);
  game.add_system(Phase::presentation, "direct_cameras", direct_cameras);
}

}  // namespace tickhall::waves
