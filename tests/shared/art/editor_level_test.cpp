#include <gmock/gmock.h>

#include <tickhall/art.hpp>
#include <tickhall/characters.hpp>
#include <tickhall/level.hpp>
#include <tickhall/physics.hpp>
#include <tickhall/testkit.hpp>

#include "support/art/sample_art.hpp"

namespace tickhall {
namespace {

using testing::AllOf;
using testing::HasSubstr;

void set_up_placed(Game& game) {
  add_characters(game);
  add_physics(game);
  const LevelFile prefabs{"prefabs",
                          R"({"prefabs": {"coin": {"Glow": {"radius": 2}}, "ball": {"Shape": {"kind": "sphere"}}}})"};
  const bool flat = game.flag("flat");
  LevelOptions options{.flat = flat};
  if (game.flag("platforms")) options.solid = {"platforms"};
  const Result<Level> level = Level::load(game, prefabs, {game.level()->text}, options);
  if (!level) throw UsageError(level.error().message);
  level->spawn(game.world());
  const LevelObject* marker = level->object("START");
  game.world().spawn(Teleport{}, Position::of(marker != nullptr ? marker->position : Vec3(0)));
  game.add_system(
      Phase::input, "enter",
      [](Query<With<Seat>, Not<Character>> fresh, Query<const Position, With<Teleport>> starts, Commands& commands) {
        fresh.each([&](Entity avatar) {
          commands.add(avatar, Character{.steering = Steering::world},
                       Position::of(starts.get<Position>(starts.first())->vec() + Vec3(0, 1, 0)));
        });
      });
}

/// Its level's text is the name of a file.
constexpr GameDefinition placed_game{"placed", set_up_placed};

class EditorLevels : public testing::Test {
 protected:
  /// Node 0 is a floor 20 m wide at a height of 3.
  std::string scene(const std::string& more_nodes) {
    test::Gltf gltf;
    gltf.json["nodes"] = test::Gltf::Json::parse(
        R"([{"mesh": 0, "translation": [0, 3, 0], "rotation": [-0.70710678, 0, 0, 0.70710678], "scale": [10, 10, 10]},)" +
        more_nodes + "]");
    gltf.json.erase("scenes");
    return folder_.write(std::to_string(++scenes_) + ".glb", gltf.glb()).string();
  }

  std::string fault_with(const std::string& node) {
    try {
      const TestMatch match(placed_game, {.level = scene(node)});
    } catch (const UsageError& fault) {
      return fault.what();
    }
    return "";
  }

  test::ScratchFolder folder_;
  int scenes_ = 0;
};

TEST_F(EditorLevels, AScenesMeshesCarryCharactersBodiesAndPrediction) {
  TestMatch match(placed_game, {.level = scene(R"({"name": "start", "translation": [2, 5, 0]})")});
  const Entity crate = match.world().spawn(Position{-4, 6, 0}, Shape{}, Collider{}, Body{.mass = 5});
  TestClient& ann = match.join("ann", {.link = {.latency = std::chrono::milliseconds(100)}});
  match.step(120);
  ann.pad().left_stick(1, 0);
  match.step(30);
  EXPECT_NEAR(match.world().get<Position>(ann.avatar())->y, 3.9, 0.02);
  EXPECT_NEAR(ann.world().get<Position>(ann.avatar())->y, 3.9, 0.02);
  EXPECT_GT(ann.world().get<Position>(ann.avatar())->x, match.world().get<Position>(ann.avatar())->x);
  EXPECT_LT(ann.client().stats().correction, 0.001);
  EXPECT_NEAR(match.world().get<Position>(crate)->y, 3.5, 0.06);
}

TEST_F(EditorLevels, ANodesNameOrPropertiesChooseAPrefabAndSetComponents) {
  TestMatch match(placed_game, {.level = scene(R"(
    {"name": "Coin.001", "mesh": 0, "translation": [1, 0, 0], "extras": {"cycles": {"x": 1}}},
    {"name": "thing", "mesh": 0, "translation": [2, 0, 0], "extras": {"prefab": "coin", "Glow.radius": 5, "Glow.colour": [1.0, 0.0, 0.0]}},
    {"name": "ball", "mesh": 0, "scale": [3, 3, 3]},
    {"name": "lift", "mesh": 0, "translation": [0, 9, 0], "extras": {"Path": "{\"points\": [[0, 0, 0], [0, 2, 0]]}", "Path.eased": 1}},
    {"name": "bush", "mesh": 0, "extras": {"Collider": 0}})")});
  const World& world = match.world();
  std::map<float, std::pair<Glow, AssetId>> coins;
  world.each<const Position, const Glow, const Model, Not<Collider>>(
      [&](const Position& place, const Glow& glow, const Model& model) { coins[place.x] = {glow, model.asset}; });
  EXPECT_EQ(coins.at(1).first, Glow{2});
  EXPECT_EQ(coins.at(2).first, (Glow{5, rgb(0xff0000)}));
  EXPECT_EQ(coins.at(1).second, coins.at(2).second) << "copies share one model";
  EXPECT_EQ((world.count<const Shape, const Scale, Not<Model>>()), 1U);
  EXPECT_EQ(*world.get<Path>(world.query<const Path, const Collider>().first()),
            (Path{.points = {{0, 9, 0}, {0, 11, 0}}, .eased = true}));
  EXPECT_EQ(world.count<const Collider>(), 2U) << "the scenery and the lift";
}

TEST_F(EditorLevels, AMistakeNamesTheFileAndTheObject) {
  EXPECT_THAT(fault_with(R"({"name": "a", "extras": {"prefab": "cion"}})"),
              AllOf(HasSubstr(".glb: object \"a\": unknown prefab"), HasSubstr("coin")));
  EXPECT_THAT(fault_with(R"({"name": "a", "extras": {"Glwo.radius": 1}})"), HasSubstr("unknown component \"Glwo\""));
  EXPECT_THAT(fault_with(R"({"name": "a", "extras": {"Glow.radius": "big"}})"), HasSubstr("radius"));
  EXPECT_THAT(fault_with(R"({"name": "a", "extras": {"Animator.clip": "wave"}})"),
              HasSubstr("names no asset, clip or prefab"));
  EXPECT_THAT(fault_with(R"({"name": "a", "extras": {"Path": "{spin: 1}"}})"), HasSubstr("is not valid JSON"));
}

TEST_F(EditorLevels, AnEmptyStandsForWhatIsBelowIt) {
  TestMatch match(placed_game, {.level = scene(R"(
    {"name": "coin.001", "children": [2]}, {"name": "coin", "mesh": 0},
    {"name": "start", "translation": [2, 5, 0], "children": [4]}, {"name": "pad", "mesh": 0},
    {"name": "decor", "extras": {"Collider": 0}, "children": [6]},
    {"name": "fan", "mesh": 0, "extras": {"Path.spin": [0, 90, 0]}})")});
  const World& world = match.world();
  EXPECT_EQ(world.count<const Glow>(), 1U) << "an instance of a collection is one coin";
  EXPECT_EQ((world.count<const Glow, const Model>()), 1U);
  EXPECT_EQ(world.get<Position>(world.query<const Teleport>().first())->vec(), Vec3(2, 5, 0));
  EXPECT_EQ((world.count<const Path, Not<Collider>>()), 1U);
}

TEST_F(EditorLevels, TwoLevelsMayShareAFileName) {
  static std::array<std::string, 2> files;
  static std::vector<LevelObject> objects;
  for (const int index : {0, 1}) {
    const std::string scaled = std::to_string(index + 1);
    const std::string made =
        scene(R"({"name": "rock", "mesh": 0, "extras": {"ore": 3}, "scale": [1, 1, )" + scaled + "]}");
    create_directory(folder_ / scaled);
    files[index] = folder_.write(scaled + "/level.glb", test::text_in(made)).string();
  }
  TestMatch match({"two", [](Game& game) {
                     for (const std::string& file : files) {
                       const Result<Level> level = Level::load(game, {}, {file});
                       ASSERT_TRUE(level) << level.error().message;
                       level->spawn(game.world());
                       objects.push_back(*level->object("rock"));
                     }
                   }});
  std::set<std::uint32_t> models;
  match.world().each<const Model>([&](const Model& model) { models.insert(model.asset.hash); });
  EXPECT_EQ(models.size(), 2U);
  EXPECT_EQ(objects.back().properties.at("ore"), "3") << "a mesh of the scenery is listed too";
}

TEST_F(EditorLevels, AMapsObjectIsSolidOverItsRectangle) {
  const std::string objects = R"(<objectgroup><object gid="1" x="0" y="2" width="6" height="1"><properties>
    <property name="Path.speed" value="1"/><property name="solid" type="bool" value="true"/></properties></object>
    </objectgroup>)";
  for (const bool flat : {false, true}) {
    TestMatch match(placed_game,
                    {.set = {{"flat", flat ? "true" : "false"}}, .level = test::write_map(folder_, objects)});
    const Entity lift = match.world().query<const Path, const Collider>().first();
    ASSERT_TRUE(lift);
    EXPECT_EQ(match.world().get<Collider>(lift)->size, flat ? Vec3(3, 4, 0.5F) : Vec3(3, 0.5F, 4));
    EXPECT_FALSE(match.world().has<Rotation>(lift)) << "so that its vectors are the game's";
    EXPECT_EQ(match.world().get<Tiles>(lift)->flat, flat);
  }
}

TEST_F(EditorLevels, SolidHoldsFromATemplateAndOverATilesShapes) {
  const auto walls = [&](const std::string& layers) {
    return TestMatch(placed_game, {.level = test::write_map(folder_, layers)}).world().count<const Collider>();
  };
  folder_.write("wall.tx", R"(<template><object width="2" height="2"><properties>
    <property name="solid" type="bool" value="true"/></properties></object></template>)");
  EXPECT_EQ(walls(R"(<objectgroup><object template="wall.tx" x="0" y="0"><properties>
    <property name="note" value="hi"/></properties></object></objectgroup>)"),
            1U);
  for (const std::string solid : {"true", "false"}) {
    const std::string tileset =
        R"(<tileset firstgid="9" name="own" tilewidth="2" tileheight="2">
      <image source="tiles.png"/><tile id="0"><properties><property name="solid" type="bool" value=")" +
        solid +
        R"("/></properties><objectgroup><object x="0" y="0" width="2" height="1"/></objectgroup></tile></tileset>)";
    EXPECT_EQ(walls(tileset + test::csv_layer("9,0,0,0,0,0,0,0")), solid == "true" ? 1U : 0U);
  }
}

TEST_F(EditorLevels, AGameMayNameTheSolidLayersOfAMap) {
  const auto walls = [&](const std::string& layer, const std::string& named) {
    const std::string map = test::write_map(folder_, test::csv_layer("0,0,0,0,2,2,2,2", "name='" + layer + "'"));
    return TestMatch(placed_game, {.set = {{"platforms", named}}, .level = map}).world().count<const Collider>();
  };
  EXPECT_EQ(walls("Platforms", "false"), 0U);
  EXPECT_EQ(walls("Platforms", "true"), 1U);
  EXPECT_THAT([&] { walls("platform", "true"); },
              testing::ThrowsMessage<std::exception>(HasSubstr("did you mean \"platform\"")));
}

TEST_F(EditorLevels, AFaultNamesItsLayerAComponentAsItIsWrittenOrTheExportThatIsNeeded) {
  const auto is_refused = [](const std::string& level, const std::string& words) {
    EXPECT_THAT([&] { TestMatch(placed_game, {.level = level}); },
                testing::ThrowsMessage<std::exception>(HasSubstr(words)));
  };
  is_refused(test::write_map(folder_, test::csv_layer("0,0,0,0,2,2,2,99", "name='ground'")),
             "layer \"ground\": the tile index");
  is_refused(scene(R"({"extras": {"Pth.speed": 1}})"), "did you mean \"Path\"");
  is_refused(folder_.write("level.blend", "BLENDER-v304").string(), "export it from Blender");
}

TEST_F(EditorLevels, AMapHasAnEntityForEachLayerAndWallsToRunAlong) {
  const std::string ground = test::csv_layer("0,0,0,2,2,2,2,2", "name='solid'");
  const std::string objects =
      R"(<objectgroup><object name="start" x="1" y="0"/><object type="coin" gid="1" x="2" y="2"/>
    <object type="unknown" x="2" y="2"><properties><property name="text" value="hello"/></properties></object></objectgroup>)";
  TestMatch match(placed_game,
                  {.level = test::write_map(folder_, ground + objects + test::csv_layer("1,1,0,0,0,0,0,0"))});
  std::vector<bool> in_front;
  match.world().each<const Tiles, Not<Glow>>([&](const Tiles& tiles) { in_front.push_back(tiles.in_front); });
  EXPECT_THAT(in_front, testing::ElementsAre(false, true));
  EXPECT_EQ(match.world().get<Position>(match.world().query<const Tiles, const Glow>().first())->vec(),
            Vec3(1.5F, -0.5F, 0));

  TestClient& ann = match.join("ann");
  match.step(60);
  ann.pad().left_stick(1, 0);
  match.step(60);
  EXPECT_LT(glm::distance(match.world().get<Position>(ann.avatar())->vec(), Vec3(2.6F, -0.1F, 0)), 0.03F);
}

TEST_F(EditorLevels, AFlatMapIsAFloorWithWallsOnIt) {
  const std::string layers = test::csv_layer("0,0,0,2,0,0,0,2", "name='solid'") +
                             "<objectgroup><object name='start' x='1' y='2'/></objectgroup>";
  TestMatch match(placed_game, {.set = {{"flat", "true"}}, .level = test::write_map(folder_, layers)});
  TestClient& ann = match.join("ann");
  ann.pad().left_stick(1, 0);
  match.step(60);
  EXPECT_LT(glm::distance(match.world().get<Position>(ann.avatar())->vec(), Vec3(2.6F, 0.9F, 1)), 0.03F);
}

}  // namespace
}  // namespace tickhall
