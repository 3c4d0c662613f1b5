// What fighters can do, and how everything looks and sounds.
#include "arena.hpp"
#include "parts.hpp"

// The files that art/make_art.py makes.
#include <arena_fighter.inc>
#include <arena_map.inc>

namespace tickhall::arena {

Gait fighter_gait() {
  Gait gait{AssetId("idle"), AssetId("run"), AssetId("jump"), AssetId("fall")};
  gait.back = AssetId("back");
  gait.left = AssetId("left");
  gait.right = AssetId("right");
  return gait;
}

Actions fighter_actions(Entity gun) {
  constexpr Vec3 muzzle{0.2F, -0.19F, -0.95F};
  constexpr Puff dust{10, rgb(0xd8dee8, 110), -2, 2, 0.3F, 0.4F, false};
  Action fire{.control = On::right_trigger, .repeats = true, .cooldown = 0.125F, .cost = 1, .muzzle = muzzle};
  fire.sound = AssetId("shot");
  fire.flash = fire.rumble = 0.22F;
  fire.clip = AssetId("recoil");
  fire.clip_on = gun;
  Action launch = fire;
  fire.beam = {80, rgb(0xffe6a0), 0.018F, 0.07F, {6, rgb(0xffc860), 2}};
  launch.control = On::left_trigger;
  launch.cooldown = launch.rumble = 1;
  launch.cost = 0;
  launch.sound = AssetId("launch");
  launch.projectile = {.speed = 25, .model = AssetId("rocket"), .glow = 0.5F, .glow_colour = rgb(0xff9a3c, 160)};
  launch.projectile.trail = {90, rgb(0xe8e8ee, 120), -1, 0.4F, 0.22F, 0.6F, false};
  Action lunge{.control = On::b, .cooldown = 1.5F, .facing = Facing::left_stick, .impulse = {0, 0, -25}, .dash = 0.2F};
  lunge.muzzle = {0, -1.3F, 0};
  lunge.sound = AssetId("dash");
  lunge.particles = dust;
  return {{fire,
           launch,
           lunge,
           {.control = On::x, .reloads = true, .sound = AssetId("reload"), .earshot = 12, .clip = AssetId("reload")},
           {.control = On::jump, .sound = AssetId("jump"), .earshot = 15}}};
}

void add_art(Assets& assets) {
  using enum ShapeKind;
  using enum Finish;
  using enum Wave;
  constexpr Colour paint = rgb(0xffffff);
  constexpr Colour steel = rgb(0x39465c);
  assets.load_character("fighter", "art/fighter.glb");
  assets.add_model("rifle",
                   {{box, {0.07F, 0.09F, 0.36F}, {}, {}, steel, glossy},
                    {box, {0.075F, 0.035F, 0.2F}, {0, 0.04F, -0.05F}, {}, paint, glossy, true},
                    {box, {0.012F, 0.025F, 0.03F}, {0, 0.068F, -0.13F}, {}, gold, neon},
                    {cylinder, {0.032F, 0.24F, 0.032F}, {0, 0.02F, -0.29F}, {90, 0, 0}, rgb(0xaab4c4), glossy},
                    {cylinder, {0.06F, 0.22F, 0.06F}, {0, -0.045F, -0.2F}, {90, 0, 0}, rgb(0x222a38), glossy}});
  assets.add_model("rocket", {{capsule, {0.14F, 0.5F, 0.14F}, {}, {90, 0, 0}, rgb(0xffe9c4), neon}});
  assets.add_model("cross", {{box, {0.7F, 0.22F, 0.22F}, {}, {}, paint, neon, true},
                             {box, {0.22F, 0.7F, 0.22F}, {}, {}, paint, neon, true}});
  assets.add_clip("recoil", {.keys = {{0, Vec3(1), {3, 0, 0}, {0, 0, 0.05F}}, {0.11F}}, .loops = false});
  assets.add_clip("spin", {.keys = {{0}, {3, Vec3(1), {0, 360, 0}}}});
  assets.add_synth("shot", {{noise, 5000, 700, 0.08F, 0, 0.25F}, {square, 260, 70, 0.06F, 0, 0.14F}});
  assets.add_synth("launch", {{noise, 500, 2600, 0.35F, 0, 0.35F}, {sine, 160, 50, 0.15F}});
  assets.add_synth("boom", {{noise, 1500, 60, 0.7F, 0, 0.7F}, {sine, 110, 30, 0.5F, 0, 0.7F}});
  assets.add_synth("dash", {{noise, 900, 5000, 0.2F, 0, 0.2F, 0.05F}});
  assets.add_synth("reload", {{square, 500, 300, 0.04F, 0, 0.12F}, {square, 400, 800, 0.05F, 1.3F, 0.12F}});
  assets.add_synth("jump", {{triangle, 200, 380, 0.1F, 0, 0.2F}});
  assets.add_synth("hit", {{sine, 1500, 0, 0.04F, 0, 0.25F}});
  assets.add_synth("down", {{saw, 400, 50, 0.4F, 0, 0.25F}});
  assets.add_synth("kill", melody("E6 B6", {.wave = triangle, .seconds = 0.07F}));
  assets.add_synth("heal", melody("C5 E5 G5", {.wave = sine, .seconds = 0.07F}));
  assets.add_synth("fanfare", melody("G4 C5 E5 G5 - E5 G5 - - -", {.seconds = 0.12F, .volume = 0.2F}));
}

}  // namespace tickhall::arena
