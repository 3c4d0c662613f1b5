// The code of docs/presentation.md, and tests that run it.
#include <gtest/gtest.h>

#include <tickhall/testkit.hpp>

using namespace tickhall;

namespace manual::presentation {
namespace {

void set_up(Game& game) {
  Assets& assets = game.assets();
  assets.add_synth("chime", melody("C5 E5 G5 -", {.wave = Wave::triangle, .seconds = 0.08F}));
  const AssetId heart = assets.add_pixel_art("heart", {{'#', rgb(0xFF4D6D)}}, {{"## ##", "#####", " ### ", "  #  "}});
  const AssetId beat = assets.add_clip("beat", {.keys = {{0}, {0.2F, Vec3(1.3F)}, {0.8F}}, .eased = true});

  World& world = game.world();
  const Entity prize = world.spawn(Position{0, 1, 0}, Sprite{.image = heart, .width = 2}, Animation{beat});
  world.spawn(Attached{.parent = prize, .ends_with_parent = true}, Glow{});
  world.spawn(OnScreen{Anchor::top_left}, Scoreboard{}, Panel{.title = "Hearts"});
}

void greet(Added<Seat> joined, Emit<Sound> play, Emit<Burst> burst, Emit<Rumble> rumble) {
  for (const auto& [avatar, seat] : joined) {
    play({.sound = AssetId("chime")});
    burst({.position = {0, 1, 0}, .colour = rgb(0xFF4D6D)});
    rumble({.avatar = avatar, .strength = 0.3F});
  }
}

void set_up_with_greeting(Game& game) {
  set_up(game);
  game.add_system(Phase::presentation, "greet", greet);
}

TEST(Presentation, AClientGetsTheSpriteAndHearsOthersJoin) {
  TestMatch match({"hearts", set_up_with_greeting});
  TestClient& ann = match.join("ann");
  match.step(30);
  EventReader<Sound> sounds = ann.world().listen<Sound>();
  match.join("bob");
  match.step(30);
  EXPECT_EQ(ann.world().count<Sprite>(), 1U);
  EXPECT_EQ(sounds.read().size(), 1U);
}

}  // namespace
}  // namespace manual::presentation
