#include <gmock/gmock.h>

#include <tickhall/art.hpp>
#include <tickhall/testkit.hpp>

#include "support/art/sample_art.hpp"

namespace tickhall {
namespace {

void set_up_rigged(Game& game) {
  const test::ScratchFolder folder;
  test::Gltf gltf;
  gltf.rig();
  game.assets().load_model("hero", folder.write("hero.glb", gltf.glb()).string());
  game.assets().add_synth("beep", {{}});
  game.add_system(Phase::input, "sound", [](Query<const Sprite> cues, Emit<Sound> play) {
    cues.each([&](const Sprite& cue) { play({cue.image}); });
  });
}

TEST(NameCheck, WarnsOnceOfEachNameThatIsNotLoaded) {
  TestMatch match({"rigged", set_up_rigged});
  World& world = match.world();
  std::vector<std::string> warnings;
  detail::storage_of(world).on_warning([&](const std::string& line) { warnings.push_back(line); });
  const auto spawn = [&](const char* model, const char* clip, const char* joint, const char* sound) {
    const Entity hero =
        world.spawn(Position{}, Model{AssetId("hero")}, Gait{.run = AssetId(clip)}, Sprite{AssetId(sound)});
    world.spawn(Attached{hero}, OnJoint{AssetId(joint)}, Model{AssetId(model)});
    match.step(130);
  };
  spawn("hero", "run", "chest", "beep");
  EXPECT_THAT(warnings, testing::IsEmpty());
  spawn("hera", "Run", "Chest", "beeps");
  using testing::StartsWith;
  EXPECT_THAT(warnings, testing::UnorderedElementsAre(StartsWith("Model.asset names no asset"),
                                                      StartsWith("Sound.sound names no asset"),
                                                      StartsWith("Gait.run names no clip of the model \"hero\""),
                                                      StartsWith("OnJoint.joint names no node of the model \"hero\"")));
}

}  // namespace
}  // namespace tickhall
