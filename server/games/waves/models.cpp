// The buildings and scenery, and the keyframed clips that move them and the HUD.
#include "games/waves/art.hpp"

namespace tickhall::waves {
namespace {

constexpr Colour steel = rgb(0x8494A8);
constexpr Colour dark_steel = rgb(0x39445A);
constexpr Colour timber = rgb(0x7A4E2D);
constexpr Colour white = rgb(0xFFFFFF);

Part plain(ShapeKind kind, Vec3 size, Vec3 position, Colour colour, Vec3 rotation = Vec3(0)) {
  return {kind, size, position, rotation, colour};
}

/// In the colour that the level gives the model, darkened by `shade`.
Part painted(ShapeKind kind, Vec3 size, Vec3 position, Colour shade = white, Vec3 rotation = Vec3(0)) {
  return {kind, size, position, rotation, shade, Finish::matte, true};
}

Part lit(Part part) {
  part.finish = Finish::neon;
  return part;
}

Part pair(Part part) {
  part.mirrored = true;
  return part;
}

void add_buildings(Assets& assets) {
  using enum ShapeKind;
  std::vector<Part> generator{plain(cylinder, {1.7F, 0.22F, 1.7F}, {0, 0.11F, 0}, dark_steel),
                              plain(cylinder, {1.15F, 0.55F, 1.15F}, {0, 0.45F, 0}, steel),
                              lit(painted(cylinder, {1.2F, 0.1F, 1.2F}, {0, 0.45F, 0})),
                              plain(cylinder, {0.8F, 0.14F, 0.8F}, {0, 0.78F, 0}, dark_steel)};
  for (const float z : {-0.52F, 0.52F}) {
    generator.push_back(pair(plain(box, {0.2F, 1.15F, 0.2F}, {0.52F, 0.7F, z}, dark_steel, {0, 45, 0})));
    generator.push_back(pair(lit(painted(gem, {0.2F, 0.3F, 0.2F}, {0.52F, 1.42F, z}))));
  }
  assets.add_model("generator", generator);
  assets.add_model("core", {lit(painted(gem, {0.62F, 1.05F, 0.62F}, Vec3(0))),
                            lit(plain(torus, {1.05F, 0.05F, 1.05F}, Vec3(0), white, {20, 0, 0}))});

  assets.add_model("turret", {plain(cylinder, {1.25F, 0.16F, 1.25F}, {0, 0.08F, 0}, dark_steel),
                              plain(cylinder, {0.8F, 0.3F, 0.8F}, {0, 0.28F, 0}, steel),
                              lit(plain(torus, {1.1F, 0.05F, 1.1F}, {0, 0.18F, 0}, gold_colour))});
  assets.add_model("turret_head",
                   {painted(sphere, {0.74F, 0.6F, 0.74F}, Vec3(0)),
                    pair(painted(box, {0.14F, 0.36F, 0.5F}, {0.38F, 0, 0.02F}, rgb(0xB0B0B0))),
                    pair(plain(cylinder, {0.14F, 0.6F, 0.14F}, {0.12F, 0.02F, -0.5F}, dark_steel, {90, 0, 0})),
                    lit(painted(sphere, Vec3(0.18F), {0, 0.3F, 0}))});

  std::vector<Part> portal{plain(cylinder, {1.3F, 0.06F, 1.3F}, {0, 0.03F, 0}, rgb(0x140A24)),
                           lit(painted(torus, {1.4F, 0.12F, 1.4F}, {0, 0.08F, 0})),
                           lit(painted(torus, {0.7F, 0.05F, 0.7F}, {0, 0.07F, 0}))};
  for (const float z : {-0.55F, 0.55F})
    portal.push_back(pair(painted(pyramid, {0.26F, 0.7F, 0.26F}, {0.55F, 0.35F, z}, rgb(0x909090), {0, 45, 0})));
  assets.add_model("portal", portal);
}

void add_scenery(Assets& assets) {
  using enum ShapeKind;
  std::vector<Part> crate{painted(box, Vec3(0.8F), Vec3(0)),
                          painted(box, {0.14F, 0.84F, 0.95F}, Vec3(0), rgb(0xC0C0C0), {0, 45, 0})};
  for (const float side : {-0.37F, 0.37F}) {
    crate.push_back(pair(plain(box, {0.13F, 0.88F, 0.13F}, {0.37F, 0, side}, timber)));
    for (const float y : {-0.37F, 0.37F}) crate.push_back(plain(box, {0.86F, 0.13F, 0.13F}, {0, y, side}, timber));
    crate.push_back(pair(plain(box, {0.13F, 0.13F, 0.86F}, {0.37F, side, 0}, timber)));
  }
  assets.add_model("crate", crate);
  assets.add_model("ball", {{.kind = sphere, .size = Vec3(0.9F), .finish = Finish::glossy, .painted = true},
                            plain(sphere, {0.4F, 0.92F, 0.92F}, Vec3(0), white),
                            plain(sphere, {0.92F, 0.92F, 0.4F}, Vec3(0), rgb(0x3F8CFF))});
  assets.add_model("pool", {painted(box, {1.52F, 0.04F, 1.52F}, Vec3(0)),
                            plain(box, {0.5F, 0.05F, 0.05F}, {-0.3F, 0, -0.35F}, rgb(0xC8ECFF)),
                            plain(box, {0.25F, 0.05F, 0.05F}, {-0.1F, 0, -0.2F}, rgb(0x90D0F8)),
                            plain(box, {0.4F, 0.05F, 0.05F}, {0.35F, 0, 0.4F}, rgb(0x90D0F8))});
  assets.add_model("lava", {lit(painted(box, {1.52F, 0.04F, 1.52F}, Vec3(0))),
                            lit(plain(box, {0.7F, 0.05F, 0.12F}, {0.25F, 0, -0.35F}, rgb(0xFF9A28))),
                            lit(plain(box, {0.35F, 0.05F, 0.08F}, {0.05F, 0, -0.15F}, rgb(0xFFC850))),
                            lit(plain(box, {0.55F, 0.05F, 0.12F}, {-0.35F, 0, 0.35F}, rgb(0xFF8420)))});
  assets.add_model("tree", {plain(cylinder, {0.32F, 0.7F, 0.32F}, {0, 0.35F, 0}, timber),
                            painted(cone, {1.6F, 1.1F, 1.6F}, {0, 1, 0}, rgb(0xC0C0C0)),
                            painted(cone, {1.25F, 1, 1.25F}, {0, 1.55F, 0}, rgb(0xE0E0E0)),
                            painted(cone, {0.85F, 0.85F, 0.85F}, {0, 2.05F, 0})});
  assets.add_model("crystal",
                   {painted(gem, {0.8F, 2.4F, 0.8F}, {0, 0.6F, 0}, white, {0, 20, 6}),
                    pair(painted(gem, {0.55F, 1.5F, 0.55F}, {0.45F, 0.3F, 0.15F}, rgb(0xC8D0E0), {0, 0, -24})),
                    lit(painted(gem, {0.35F, 0.9F, 0.35F}, {0.05F, 0.2F, 0.5F}, white, {28, 0, 0}))});
  assets.add_model("brazier", {plain(box, {1.1F, 0.5F, 1.1F}, {0, -0.95F, 0}, dark_steel),
                               plain(cylinder, {0.4F, 0.5F, 0.4F}, {0, -0.5F, 0}, steel),
                               plain(cone, {0.9F, 0.45F, 0.9F}, {0, -0.3F, 0}, dark_steel, {180, 0, 0}),
                               lit(painted(gem, {0.45F, 0.6F, 0.45F}, Vec3(0)))});
  assets.add_model("tuft", {painted(pyramid, {0.1F, 0.34F, 0.1F}, {-0.2F, 0.15F, 0.1F}),
                            painted(pyramid, {0.1F, 0.26F, 0.1F}, {-0.1F, 0.1F, 0.12F}, white, {0, 0, -25}),
                            painted(pyramid, {0.1F, 0.26F, 0.1F}, {-0.3F, 0.1F, 0.12F}, white, {0, 0, 25}),
                            painted(pyramid, {0.1F, 0.3F, 0.1F}, {0.35F, 0.13F, -0.3F}),
                            plain(sphere, Vec3(0.13F), {0.35F, 0.3F, -0.3F}, rgb(0xFFF2B0)),
                            plain(sphere, Vec3(0.11F), {0.15F, 0.08F, 0.4F}, rgb(0xFFB3D1))});
}

void add_keyframed_clips(Assets& assets) {
  const auto once = [&](std::string_view name, std::vector<Keyframe> keys) {
    assets.add_clip(name, {.keys = std::move(keys), .loops = false});
  };
  const auto to_and_fro = [&](std::string_view name, const Keyframe& far) {
    assets.add_clip(name, {.keys = {{0}, far, {2 * far.seconds}}, .eased = true});
  };
  const Colour clear = rgb(0xFFFFFF, 0);
  to_and_fro("pulse", {.seconds = 0.6F, .scale = {1.12F, 1.35F, 1.12F}});
  to_and_fro("hover", {.seconds = 1.4F, .offset = {0, 8, 0}});
  to_and_fro("beckon", {.seconds = 0.6F, .scale = Vec3(1.08F)});
  to_and_fro("shimmer", {.seconds = 1.3F, .colour = rgb(0xD0D0D0)});
  assets.add_clip("whirl", {.keys = {{0}, {1.5F, Vec3(1.08F), {0, 180, 0}, {0, 0.15F, 0}}, {3, Vec3(1), {0, 360, 0}}}});
  once("recoil", {{0, {1.12F, 1.1F, 0.8F}}, {0.15F}});
  once("pop", {{0, Vec3(0.5F)}, {0.1F, Vec3(1.08F)}, {0.18F}});
  once("shockwave", {{0, {0.15F, 1, 0.15F}}, {0.18F, {0.85F, 1, 0.85F}}, {.seconds = 0.38F, .colour = clear}});
  once("banner", {{.scale = Vec3(1.8F), .colour = clear},
                  {0.18F},
                  {1.7F},
                  {.seconds = 2.1F, .offset = {0, 24, 0}, .colour = clear}});
}

}  // namespace

void add_models(Assets& assets) {
  add_buildings(assets);
  add_scenery(assets);
  add_keyframed_clips(assets);
}

}  // namespace tickhall::waves
