#include <tickhall/art.hpp>
#include <tickhall/character_data.hpp>

#include "import/imported.hpp"
#include "render/scene.hpp"
#include "renderer_fixture.hpp"
#include "support/art/sample_art.hpp"

namespace tickhall::detail {
namespace {

class LoadedArt : public RendererTest {
 protected:
  /// Replaces the last one.
  Entity show_model() {
    const std::string name = "model" + std::to_string(++files_);
    world.add(shown_, Model{assets.load_model(name, folder_.write(name + ".glb", gltf_.glb()).string())});
    draw();
    return shown_;
  }

  void show_map(const std::string& layers) {
    const SharedImport map = *import_level(store_of(assets), test::write_map(folder_, layers), {});
    ASSERT_TRUE(take_assets(store_of(assets), *map));
    for (const EditorObject& layer : map->objects)
      world.spawn(Position::of(layer.place.position), Tiles{AssetId(layer.asset)});
    draw();
  }

  /// Of a square 2 m wide at the origin, in reading order.
  std::array<Colour, 4> quarters(Vec3 centre = Vec3(0), float reach = 0.5F) const {
    return {at(centre + Vec3(-reach, reach, 0)), at(centre + Vec3(reach, reach, 0)),
            at(centre + Vec3(-reach, -reach, 0)), at(centre + Vec3(reach, -reach, 0))};
  }

  /// Where something on that joint is drawn.
  Vec3 joint_at(std::string_view joint, double at_tick, float seconds = 0) {
    const Entity held = world.spawn(Attached{shown_}, OnJoint{AssetId(joint)}, Glow{});
    stage.advance(world, {.tick = at_tick, .seconds = seconds});
    const Vec3 place = stage.compose(world).blobs.at(0).position - world.get<Position>(shown_)->vec();
    world.destroy(held);
    return glm::round(place * 100.0F) / 100.0F;
  }

  test::ScratchFolder folder_;
  test::Gltf gltf_;
  Entity shown_ = world.spawn(Position{});
  int files_ = 0;
};

TEST_F(LoadedArt, ATextureIsDrawnExactlyWithItsAlphaAndItsTransform) {
  test::Gltf::Json map = gltf_.texture(test::quarters_png());
  gltf_.material()["pbrMetallicRoughness"]["baseColorTexture"] = map;
  show_model();
  EXPECT_EQ(quarters(), (std::array{red, green, blue, white}));
  for (const char* mode : {"MASK", "BLEND"}) {
    gltf_.material()["alphaMode"] = mode;
    show_model();
    EXPECT_EQ(quarters(), (std::array{red, green, blue, black})) << mode;
  }
  map["extensions"]["KHR_texture_transform"] = {{"offset", {0, 1}}, {"rotation", glm::half_pi<double>()}};
  gltf_.material()["pbrMetallicRoughness"]["baseColorTexture"] = map;
  show_model();
  EXPECT_EQ(quarters(), (std::array{blue, red, black, green}));
}

TEST_F(LoadedArt, AJpegIsDecoded) {
  gltf_.material()["pbrMetallicRoughness"]["baseColorTexture"] =
      gltf_.texture(test::text_in(test::source_path("tests/support/art/green.jpg")));
  show_model();
  EXPECT_GT(at({}).g, 250);
  EXPECT_LT(at({}).r, 5);
}

TEST_F(LoadedArt, VertexColoursAndAPlayersColourMultiply) {
  const std::size_t yellow = gltf_.floats("VEC3", {1, 1, 0, 1, 1, 0, 1, 1, 0, 1, 1, 0});
  gltf_.primitive()["attributes"]["COLOR_0"] = yellow;
  world.edit<Model>(show_model())->colour = rgb(0x00ffff);
  draw();
  EXPECT_EQ(at({}), green);
  gltf_.json["materials"].push_back({{"name", "Paint"}});
  world.edit<Model>(show_model())->colour = rgb(0x00ffff);
  draw();
  EXPECT_EQ(at({}), rgb(0xffff00)) << "only the paint takes it";
}

TEST_F(LoadedArt, OnlyADoubleSidedBackShowsAndAMirrorKeepsTheFront) {
  world.add(shown_, Scale{-1, 1, 1});
  show_model();
  EXPECT_EQ(at({}), white);
  world.add(shown_, Rotation{Quat(0, 0, 1, 0)});
  draw();
  EXPECT_EQ(at({}), black);
  gltf_.material()["doubleSided"] = true;
  show_model();
  EXPECT_EQ(at({}), white);
}

TEST_F(LoadedArt, ANormalMapsGreenLeansUpAndAnEmissiveMapShines) {
  world.add(sky, Sky{.top = black, .horizon = black, .sun = {0, 1, 0}, .ambient = black, .shadows = false});
  const auto normals = gltf_.texture(test::png_of(2, {rgb(0x80e0e0), rgb(0x8020e0)}));
  const auto glow = gltf_.texture(test::png_of(1, {blue}));
  gltf_.material() = {{"pbrMetallicRoughness", {{"metallicFactor", 0}}},
                      {"normalTexture", normals},
                      {"emissiveTexture", glow},
                      {"emissiveFactor", {1, 1, 1}}};
  show_model();
  EXPECT_GT(quarters()[0].r, 150);
  EXPECT_EQ(quarters()[1], blue);
}

TEST_F(LoadedArt, AModelCastsAShadowAndALampLightsModelsAndShapes) {
  look_down_at_a_floor();
  world.add(sky, Sky{.sun = {0, 1, 0}});
  world.add(shown_, Position{0, 4, 0}, Rotation{rotation_from_degrees({-90, 0, 0})});
  gltf_.material() = {{"pbrMetallicRoughness", {{"metallicFactor", 0}}}};
  show_model();
  EXPECT_LT(at({}).r + 40, at({4, 0, 0}).r);
  world.add(sky, Sky{.sunlight = black, .ambient = black});
  world.spawn(Position{0, 6, 0}, Light{red, 12});
  draw();
  for (const Colour lit : {at({4, 0, 0}), at({0, 4, 0})}) EXPECT_TRUE(lit.r > 60 && lit.g == 0) << +lit.r;
}

TEST_F(LoadedArt, CopiesShareADrawCallAndThoseOutOfViewHaveNone) {
  world.edit<Sky>(sky)->shadows = false;
  const Model model = *world.get<Model>(show_model());
  const int one = renderer->draw_calls();
  for (int copy = 0; copy < 50; ++copy) world.spawn(Position{}, model);
  draw();
  EXPECT_EQ(renderer->draw_calls(), one);
  world.add(camera, Position{100, 0, 0});
  draw();
  EXPECT_EQ(renderer->draw_calls(), one - 1);
}

TEST_F(LoadedArt, ASkinBendsWithItsJointsAtTheTick) {
  gltf_.rig();
  world.add(shown_, Animator{.clip = AssetId("lean"), .start = Tick{600}, .then = Then::hold, .fade = 0});
  tick = 6000;
  show_model();
  EXPECT_EQ(at({4.5F, -1.1F, 0}), white);
  EXPECT_EQ(at({0, -2.8F, 0}), white);
  EXPECT_EQ(at({0, -1.1F, 0}), black);
}

TEST_F(LoadedArt, ClipsFadeLoopReleaseAndLayerByTheTickAlone) {
  gltf_.rig();
  Animator animator{.clip = AssetId("idle"), .fade = 0.5F};
  play_clip(animator, AssetId("run"), Tick{600});
  play_clip(animator, AssetId("run"), Tick{610});
  world.add(show_model(), animator);
  EXPECT_EQ(joint_at("hips", 630), Vec3(0, 0, 2));
  EXPECT_EQ(joint_at("hips", 615), Vec3(0, 0, 1.5F));

  world.add(shown_, UpperBody{.joint = AssetId("chest"), .clip = AssetId("lean"), .start = Tick{700}, .fade = 0});
  EXPECT_EQ(joint_at("chest", 700 + 60 + 15), Vec3(1, 1, 2)) << "the hips still run";
  world.edit<UpperBody>(shown_)->then = Then::release;
  EXPECT_EQ(joint_at("chest", 700 + 30), Vec3(2, 1, 2));
  EXPECT_EQ(joint_at("chest", 700 + 75), Vec3(0, 1, 2));
}

TEST_F(LoadedArt, AGaitFollowsTheMotionThatIsShown) {
  gltf_.rig();
  const Entity lift = world.spawn(Position{});
  world.add(show_model(), Gait{AssetId("idle"), AssetId("run"), AssetId("jump")}, Posture{true});
  const auto after_moving = [&](Vec3 velocity, int frames = 30) {
    float clip = 0;
    for (int frame = 0; frame < frames; ++frame) {
      for (const Entity moved : {shown_, lift})
        world.add(moved, Position::of(world.get<Position>(moved)->vec() + velocity / 60.0F));
      clip = joint_at("hips", frame, 1 / 60.0F).z;
    }
    return clip;
  };
  EXPECT_EQ(after_moving({}), 1);
  EXPECT_GT(after_moving({0, 0, -7}, 1), 1.2F) << "at once";
  EXPECT_EQ(after_moving({0, 0, -7}), 2);
  world.add(shown_, Posture{.grounded = true, .carrier = lift});
  EXPECT_EQ(after_moving({0, 0, -7}), 1);
  world.add(shown_, Posture{false});
  EXPECT_EQ(after_moving({0, 5, 0}), 3);
}

TEST_F(LoadedArt, AModelIsPickedAndStopsACameraByItsTriangles) {
  show_model();
  EXPECT_EQ(stage.pick(world, *stage.project({0.9F, 0.9F, 0})), shown_);
  EXPECT_EQ(stage.pick(world, *stage.project({1.2F, 0, 0})), Entity{});
  EXPECT_FLOAT_EQ(Walls(world, stage.compose(world).moment).free_share({0, 0.5F, 3}, {0, 0.5F, -1}), 0.75F);
}

TEST_F(LoadedArt, TilesFlipAndAnimateInOneCallForALayer) {
  draw();
  const int empty = renderer->draw_calls();
  show_map(test::csv_layer("1,2147483649,1073741825,2684354561,3,0,0,0"));
  EXPECT_EQ(renderer->draw_calls(), empty + 1);
  const auto tile = [&](float column, float row) { return quarters({column + 0.5F, -row - 0.5F, 0}, 0.25F); };
  EXPECT_EQ(tile(0, 0), (std::array{red, green, blue, black}));
  EXPECT_EQ(tile(1, 0), (std::array{green, red, black, blue}));
  EXPECT_EQ(tile(2, 0), (std::array{blue, black, red, green}));
  EXPECT_EQ(tile(3, 0), (std::array{blue, red, black, green})) << "a quarter turn clockwise";
  EXPECT_EQ(tile(0, 1)[0], red);
  tick = 9;
  draw();
  EXPECT_EQ(tile(0, 1)[0], white);
}

TEST_F(LoadedArt, ALayerWithParallaxTrailsTheCameraAndAnImageRepeats) {
  world.add(camera, Position{4, 0, 0});
  show_map("<imagelayer repeatx='1' offsety='-8'><image source='tiles.png'/></imagelayer>" +
           test::csv_layer("2,0,0,0,0,0,0,0", "parallaxx='0.5'"));
  EXPECT_EQ(at({0.5F, -0.5F, 0}), black);
  EXPECT_EQ(at({2.5F, -0.5F, 0}), white);
  for (const float x : {-2.75F, 0.25F, 9.25F}) EXPECT_EQ(at({x, 3.75F, 0}), red) << x;
}

}  // namespace
}  // namespace tickhall::detail
