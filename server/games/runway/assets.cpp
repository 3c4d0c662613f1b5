// runway's models, clips, sounds and music.
#include "parts.hpp"

namespace tickhall::runway {
namespace {

constexpr Colour white = rgb(0xffffff);
constexpr Colour steel = rgb(0x24384a);

void add_models(Assets& assets) {
  using enum ShapeKind;
  using enum Finish;
  constexpr bool painted = true;
  constexpr bool mirrored = true;
  assets.add_model(
      "ship",
      {
          {pyramid, {0.42F, 1.0F, 0.24F}, {0, 0.02F, -0.46F}, {-90, 0, 0}, white, glossy, painted},
          {box, {0.42F, 0.24F, 0.5F}, {0, 0.02F, 0.28F}, {}, white, glossy, painted},
          {sphere, {0.24F, 0.2F, 0.55F}, {0, 0.13F, -0.02F}, {}, rgb(0x2b5f8f), glossy},
          {box, {0.52F, 0.05F, 0.4F}, {0.36F, 0, 0.26F}, {0, -24, -6}, white, glossy, painted, mirrored},
          {wedge, {0.05F, 0.3F, 0.6F}, {0.6F, 0.08F, 0.3F}, {0, 0, -14}, rgb(0xf2f6fa), glossy, false, mirrored},
          {cylinder, {0.17F, 0.34F, 0.17F}, {0.22F, 0.05F, 0.44F}, {90, 0, 0}, steel, glossy, false, mirrored},
          {sphere, {0.14F, 0.14F, 0.2F}, {0.22F, 0.05F, 0.61F}, {}, rgb(0xffe2a8), neon, false, mirrored},
      });
  assets.add_model("gate", {
                               {box, {0.4F, 30, 0.4F}, {4.9F, -6, 0}, {}, steel, matte, false, mirrored},
                               {box, {0.14F, 10, 0.5F}, {4.7F, 3.8F, 0}, {}, white, neon, painted, mirrored},
                               {box, {10.2F, 0.4F, 0.4F}, {0, 9, 0}, {}, steel},
                               {box, {9.5F, 0.14F, 0.5F}, {0, 8.75F, 0}, {}, white, neon, painted},
                               {box, {6, 0.04F, 0.5F}, {0, 0, 0}, {}, white, neon},
                           });
  assets.add_model("pylon", {
                                {pyramid, {5, 22, 5}, {0, -12, 0}, {0, 45, 0}, rgb(0x1d7f8c)},
                            });
  assets.add_model("hoop", {
                               {torus, {25, 0.5F, 25}, {0, 0, 0}, {90, 0, 0}, white, neon, painted},
                           });
  std::vector<Part> beacons;
  for (const float z : {-50.0F, -25.0F, 0.0F, 25.0F, 50.0F}) {
    beacons.push_back({pyramid, {1.6F, 24, 1.6F}, {15, -12, z}, {}, rgb(0x124e58), matte, false, mirrored});
    beacons.push_back({gem, {0.7F, 1.4F, 0.7F}, {15, 1.2F, z}, {}, coral, neon, false, mirrored});
  }
  assets.add_model("beacons", beacons);
}

void add_clips(Assets& assets) {
  assets.add_clip("pulse", {.keys = {{0}, {0.6F, Vec3(1.07F)}, {1.2F}}, .eased = true});
  assets.add_clip(
      "beat",
      {.keys = {{0, Vec3(1.5F)}, {0.15F}, {0.7F}, {.seconds = 1, .scale = Vec3(0.8F), .colour = rgb(0xffffff, 0)}}});
  assets.add_clip("arrive", {.keys = {{0, Vec3(0.3F)}, {0.2F, Vec3(1.12F)}, {0.35F}}, .loops = false, .eased = true});
}

void add_sounds(Assets& assets) {
  using enum Wave;
  assets.add_synth("jump", {{triangle, 260, 720, 0.18F}, {noise, 2000, 5000, 0.12F, 0, 0.12F}});
  assets.add_synth("land", {{sine, 150, 50, 0.14F, 0, 0.8F}, {noise, 900, 300, 0.07F, 0, 0.25F}});
  assets.add_synth("bump", {{square, 330, 140, 0.09F, 0, 0.35F}, {noise, 4000, 1500, 0.08F, 0, 0.3F}});
  assets.add_synth("wreck", {{noise, 1800, 90, 0.9F, 0, 0.7F}, {saw, 300, 35, 0.7F, 0, 0.3F}});
  assets.add_synth("count", {{square, 440, 0, 0.18F, 0, 0.25F}});
  assets.add_synth("go", {{square, 880, 0, 0.6F, 0, 0.25F}, {triangle, 440, 0, 0.6F}});
  assets.add_synth("confirm", melody("E5 A5", {.wave = triangle, .seconds = 0.08F}));
  assets.add_synth("fanfare", melody("A4 C#5 E5 A5 - E5 A5 - - -", {.seconds = 0.11F, .volume = 0.22F}));
  // Overlapping swells make a steady drone of notes that each die away.
  std::vector<Note> drone;
  for (const float start : {0.0F, 0.1F, 0.2F, 0.3F}) drone.push_back({saw, 70, 0, 0.4F, start, 0.25F, 0.1F});
  assets.add_tune("engine", {drone}, 0.4F);
}

void add_music(Assets& assets) {
  using enum Wave;
  constexpr float step = 0.11F;
  const Note bass{.wave = saw, .seconds = 2 * step, .volume = 0.2F};
  const Note lead{.wave = square, .seconds = 2 * step, .volume = 0.09F};
  std::vector<Note> drums;
  for (int beat = 0; beat < 16; ++beat) {
    const float start = 4 * step * static_cast<float>(beat);
    drums.push_back({sine, 140, 45, 0.14F, start, 0.5F});
    drums.push_back({noise, 8000, 0, 0.04F, start + 2 * step, 0.08F});
    if (beat % 2 == 1) drums.push_back({noise, 2500, 0, 0.1F, start, 0.14F});
  }
  assets.add_tune(
      "race_music",
      {melody("A1 A2 A1 A2 A1 A2 G1 G2 F1 F2 F1 F2 F1 F2 E1 E2 C2 C3 C2 C3 C2 C3 B1 B2 G1 G2 G1 G2 E1 E2 G1 G2", bass),
       melody("E5 - A4 C5 E5 - D5 C5 A4 - . C5 F5 - E5 C5 G5 - E5 C5 G4 - C5 E5 D5 - B4 G4 B4 D5 E5 -", lead), drums},
      64 * step);
  assets.add_tune(
      "menu_music",
      {melody("A2 F2 C3 G2", {.wave = sine, .seconds = 16 * step, .volume = 0.3F, .attack = 0.2F}),
       melody("A3 E4 A4 C5 B4 A4 E4 C4 F3 C4 F4 A4 C5 A4 F4 C4 C4 G4 C5 E5 D5 C5 G4 E4 G3 D4 G4 B4 D5 B4 G4 D4",
              {.wave = triangle, .seconds = 2 * step, .volume = 0.16F})},
      64 * step);
}

}  // namespace

void add_assets(Assets& assets) {
  add_models(assets);
  add_clips(assets);
  add_sounds(assets);
  add_music(assets);
}

}  // namespace tickhall::runway
