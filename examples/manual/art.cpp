// The code of docs/art.md and docs/editors.md, and a test that runs it.
#include <gtest/gtest.h>

#include <tickhall/art.hpp>
#include <tickhall/characters.hpp>
#include <tickhall/level.hpp>
#include <tickhall/testkit.hpp>

using namespace tickhall;

namespace manual::art {
namespace {

struct Start {
  static constexpr Kind tickhall_kind = Kind::resource;
  Vec3 place{0, 2, 0};
  Level level;
};

void load_level(Game& game) {
  add_characters(game);
  const LevelFile prefabs{"prefabs", R"({"prefabs": {"crate": {"Collider": {}, "Glow": {"colour": "#ffd23f"}}}})"};
  const Result<Level> level = Level::load(game, prefabs, game.level().value_or(LevelFile{"art/level.glb"}));
  if (!level) throw UsageError(level.error().message);
  level->spawn(game.world());
  game.world().singleton<Start>().level = *level;
  if (const LevelObject* start = level->object("start")) game.world().singleton<Start>().place = start->position;
}

void pick_up(Query<Player, const Position> players, Query<const Position, With<Glow>> crates, Commands& commands) {
  crates.each([&](Entity crate, const Position& place) {
    const Entity taker = players.find([&](const Player&, const Position& at) { return glm::length(at - place) < 2; });
    if (!taker) return;
    ++players.edit<Player>(taker)->score;
    commands.destroy(crate);
  });
}

void restock(Query<With<Glow>> crates, const Start& start, Commands& commands) {
  if (!crates.empty()) return;
  for (const LevelObject& object : start.level.objects()) {
    if (object.prefab && object.prefab->has<Glow>()) object.prefab->spawn(commands, object.position);
  }
}

void load_art(Assets& assets) {
  assets.load_character("hero", "art/hero.glb");
  assets.load_model("torch", "art/torch.glb", {.scale = 0.2F});
  assets.load_music("theme", "art/theme.ogg");
}

void enter(Query<With<Seat>, Not<Character>> newcomers, const Start& start, Commands& commands) {
  newcomers.each([&](Entity avatar) {
    commands.add(avatar, Position::of(start.place), Character{.steering = Steering::world},
                 Model{AssetId("hero"), rgb(0xff5a47)}, Gait{AssetId("idle"), AssetId("run"), AssetId("jump")},
                 UpperBody{.joint = AssetId("chest")}, Camera{.offset = {0, 4, 8}});
    commands.spawn(Attached{.parent = avatar, .ends_with_parent = true}, OnJoint{AssetId("forearm.R")},
                   Model{AssetId("torch")}, Light{rgb(0xffb060)});
  });
}

void gesture(Query<const Input, UpperBody> heroes, const Time& time) {
  heroes.each([&](const Input& input, UpperBody& upper) {
    if (pressed(input, Button::x)) play_clip(upper, AssetId("reload"), time.tick, Then::release);
  });
}

void set_up(Game& game) {
  load_art(game.assets());
  load_level(game);
  game.add_system(Phase::input, "enter", enter);
  game.add_system(Phase::input, "gesture", gesture);
  game.add_system(Phase::scoring, "pick_up", pick_up);
  game.add_system(Phase::scoring, "restock", restock);
}

TEST(Art, AHeroStandsInTheLevelAndGestures) {
  TestMatch match({"heroes", set_up});
  TestClient& ann = match.join("ann");
  ann.pad().tap(Button::x);
  match.step(60);
  EXPECT_NEAR(match.world().get<Position>(ann.avatar())->y, 0.9, 0.02);
  EXPECT_EQ(match.world().get<UpperBody>(ann.avatar())->clip, AssetId("reload"));
  EXPECT_EQ((match.world().count<Collider, Glow, Model>()), 8U);
}

TEST(Art, CratesArePickedUpAndComeBack) {
  TestMatch match({"heroes", set_up});
  TestClient& ann = match.join("ann");
  match.step(10);
  World& world = match.world();
  while (world.get<Player>(ann.avatar())->score < 9 && world.tick().value < 100) {
    const Position crate = *world.get<Position>(world.query<const Glow>().first());
    world.add(ann.avatar(), crate);
    match.step();
  }
  EXPECT_GE(world.get<Player>(ann.avatar())->score, 9) << "the level has 8";
}

}  // namespace
}  // namespace manual::art
