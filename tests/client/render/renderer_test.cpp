#include <set>

#include <tickhall/random.hpp>

#include "base/files.hpp"
#include "client/render/gl_census.hpp"
#include "client/render/renderer_fixture.hpp"
#include "support/files.hpp"

namespace tickhall::detail {
namespace {

TEST_F(RendererTest, FlatShapesHaveTheirExactColourSizeAndOrder) {
  world.add(sky, Sky{.top = rgb(0x1b363e), .horizon = rgb(0x1b363e)});
  flat({-4, 3, 0}, rgb(0xbfbeff), {2, 1, 1});
  flat({4, 0, 1}, red, Vec3(2), ShapeKind::disc);
  flat({4, 0, -1}, green, {4, 4, 1});
  flat({0, -4, 0}, rgb(0xffffff, 128));
  draw();
  EXPECT_EQ(count(rgb(0xbfbeff), {90, 75, 60, 30}), 60 * 30);
  EXPECT_EQ(count(rgb(0xbfbeff)), 60 * 30);
  EXPECT_NEAR(count(red), 3.1416 * 30 * 30, 40);
  EXPECT_EQ(count(red) + count(green), 120 * 120);
  EXPECT_EQ(count(rgb(0x1b363e)), 480 * 360 - 60 * 30 - 120 * 120 - 30 * 30);
  EXPECT_NEAR(at({0, -4, 0}).r, (255 + 0x1b) / 2.0, 2);
}

TEST_F(RendererTest, EveryKindOfShapeIsDrawnAndLitFromTheSunsSide) {
  world.add(camera, Camera{.offset = {0, 4, 4}});
  const Entity shape = world.spawn(Position{});
  std::set<int> areas;
  for (int kind = 0; kind <= static_cast<int>(ShapeKind::terrain); ++kind) {
    world.add(shape, Shape{static_cast<ShapeKind>(kind), {2, 3, 2}});
    draw();
    areas.insert(480 * 360 - count(black, {0, 0, 480, 360}));
  }
  EXPECT_EQ(areas.size(), 11U);
  EXPECT_GT(*areas.begin(), 2000);
  world.add(shape, Shape{ShapeKind::sphere, Vec3(2)});
  draw();
  EXPECT_GT(at({-0.6F, 0.55F, 0.55F}).g, at({0.85F, 0, 0.5F}).g + 50);
}

TEST_F(RendererTest, TheBestQualitySmoothsEdges) {
  flat({}, white, Vec3(8), ShapeKind::disc);
  draw();
  EXPECT_EQ(count(black) + count(white), 480 * 360);
  renderer->set_quality(Quality::best);
  draw();
  EXPECT_LT(count(black) + count(white), 480 * 360 - 300);
}

TEST(Renderer, ALargeFastPictureFillsTheWindowInProportion) {
  const test::OffscreenContext context(1280, 720);
  const auto renderer = *Renderer::create(Quality::fast);
  World world;
  world.spawn(Camera{});
  world.spawn(Position{15, -8, 0}, Shape{.colour = red, .finish = Finish::flat});
  Stage stage;
  stage.advance(world, {});
  renderer->draw(stage, world);
  const glm::ivec2 place = *stage.project({15, -8, 0});
  EXPECT_EQ(renderer->screenshot({1280, 720}).rgba.at((place.y * 1280 + place.x) * 4), 255);
}

TEST_F(RendererTest, TheSkyIsAGradientAndFogHidesWhatIsFar) {
  world.add(camera, Camera{.field_of_view = 90});
  world.add(sky, Sky{.top = blue, .horizon = green, .fog_start = 25, .fog_end = 65});
  for (const Position place : {Position{0, -4, 0}, Position{-20, -4, -20}, Position{20, -4, -60}})
    flat(place, red, Vec3(3));
  draw();
  EXPECT_EQ(pixel(240, 0), blue);
  EXPECT_EQ(at({0, -4, 0}), red);
  EXPECT_NEAR(at({-20, -4, -20}).r, 110, 40);
  EXPECT_EQ(at({20, -4, -60}), green);
}

TEST_F(RendererTest, TheSunCastsShadowsAsideAndADropShadowFallsStraightDown) {
  look_down_at_a_floor();
  world.edit<Sky>(sky)->sun = {-1, 1, 0};
  const Entity ship = world.spawn(Position{0, 3, 0}, Shape{ShapeKind::sphere});
  draw();
  const int sunny = at({-3, 0, 0}).g;
  EXPECT_LT(at({3, 0, 0}).g, sunny - 50);
  EXPECT_NEAR(at({0, 0, 0}).g, sunny, 4);

  world.add(ship, DropShadow{});
  world.spawn(Position{-3, -2, 0}, DropShadow{});
  draw();
  EXPECT_NEAR(at({3, 0, 0}).g, sunny, 4);
  EXPECT_LT(at({0, 0, 0}).g, sunny - 50);
  EXPECT_EQ(at({-3, 0, 0}).g, sunny) << "what is under the floor casts nothing on it";
}

TEST_F(RendererTest, AModelsPaintedPartsTakeItsColourAndTurnWithIt) {
  const AssetId pair = assets.add_model("pair", {{.position = {2, 0, 0}, .finish = Finish::flat, .painted = true},
                                                 {.colour = blue, .finish = Finish::flat}});
  world.spawn(Position{}, Model{pair, red}, Rotation{glm::angleAxis(glm::radians(90.0F), Vec3{0, 0, 1})},
              Scale{2, 1, 1});
  draw();
  EXPECT_EQ(at({0, 4, 0}), red);
  EXPECT_EQ(at({0, 0, 0}), blue);
}

TEST_F(RendererTest, SpritesHaveCrispPixelsFramesAndMirroring) {
  const AssetId art =
      assets.add_pixel_art("art", {{'r', red}, {'g', green}, {'b', blue}}, {{"bb", "bb"}, {"rg", "r."}});
  const Entity sprite = world.spawn(Position{}, Sprite{.image = art, .width = 4, .frame = 1});
  draw();
  EXPECT_EQ(count(red, {180, 120, 60, 120}), 60 * 120);
  EXPECT_EQ(count(green, {240, 120, 60, 60}), 60 * 60);
  EXPECT_EQ(count(black), 480 * 360 - 3 * 60 * 60);
  world.edit<Sprite>(sprite)->mirrored = true;
  draw();
  EXPECT_EQ(at({-1, 1, 0}), green);
}

TEST_F(RendererTest, ASpriteSeenFromAboveDoesNotSinkIntoTheWallBehindIt) {
  look_down_at_a_floor();
  world.spawn(Position{0, 1, 0}, Sprite{assets.add_pixel_art("art", {{'r', red}}, {{"r"}}), 2});
  draw();
  const int alone = count(red);
  flat({0, 2, -0.6F}, blue, {6, 4, 1});
  draw();
  EXPECT_GT(alone, 1000);
  EXPECT_EQ(count(red), alone);
}

TEST_F(RendererTest, GlowsAndParticlesAddLight) {
  world.spawn(Position{-4, 0, 0}, Glow{2, green});
  stage.play(Burst{.position = {4, 0, 0}, .colour = red, .size = 1});
  draw();
  EXPECT_GT(at({-4, 0, 0}).g, at({-3, 0, 0}).g + 80);
  EXPECT_GT(at({-3, 0, 0}).g, 20);
  EXPECT_GT(at({4, 0, 0}).r, 200);
}

TEST_F(RendererTest, ManySpritesTakeOneDrawCall) {
  draw();
  const int empty = renderer->draw_calls();
  const AssetId art = assets.add_pixel_art("art", {{'r', red}}, {{"r"}});
  for (int i = 0; i < 5000; ++i) world.spawn(Position{}, Sprite{i % 2 == 0 ? AssetId{} : art, 0.1F});
  draw();
  EXPECT_EQ(renderer->draw_calls(), empty + 1);
  EXPECT_EQ(at({}), red);
}

TEST_F(RendererTest, AHundredRoundsLeaveNoGlObjects) {
  const auto play_round = [&](int round) {
    window = {64 + round % 2, 48};
    assets = {};
    const AssetId art = assets.add_pixel_art("art" + std::to_string(round), {{'r', red}}, {{"r"}});
    const Entity thing = world.spawn(Position{}, Shape{}, Sprite{art}, Emitter{}, Text{std::to_string(round)});
    draw();
    world.destroy(thing);
  };
  play_round(0);
  const std::pair before = gl_census();
  for (int round = 1; round <= 100; ++round) play_round(round);
  EXPECT_EQ(gl_census(), before);

  glUseProgram(0);
  renderer.reset();
  EXPECT_EQ(gl_census(), std::pair(0, 0));
}

TEST_F(RendererTest, ExtremeValuesFromAServerDoNoHarm) {
  window = {64, 48};
  Rng rng;
  const auto wild = [&] { return std::array{0.0F, 1.0F, -1.0F, 0.004F, 30.0F, 4e6F, -4e6F, 1e9F}[rng.below(8)]; };
  const auto wild3 = [&] { return Vec3{wild(), wild(), wild()}; };
  for (int round = 0; round < 40; ++round) {
    const Entity entity = world.spawn(
        Position::of(wild3()), Scale::of(wild3()), Shape{.size = wild3()}, Sprite{.width = wild()}, Glow{wild()},
        DropShadow{wild()}, Emitter{.rate = wild(), .size = wild(), .seconds = wild()}, Flash{.seconds = wild()},
        Text{"x\t[A]", wild()}, Bar{wild(), red, wild3()}, Ring{wild(), red, wild()}, Icon{.height = wild()},
        Scoreboard{255, wild()}, Player{"p"}, Panel{.title = "t", .size = wild3()});
    if (round % 2 == 0) world.add(entity, OnScreen{.offset = wild3()});
    world.add(camera, Camera{Projection::perspective, entity, wild3(), wild3(), wild(), wild3(), wild3(), true});
    world.add(sky, Sky{.fog_start = wild(), .fog_end = wild(), .sun = wild3()});
    draw();
    world.destroy(entity);
  }
  world.add(camera, Camera{});
  world.add(sky, Sky{});
  stage.cut();
  flat({}, green, Vec3(4));
  draw();
  EXPECT_EQ(at({}), green);
}

TEST_F(RendererTest, AScreenshotIsSavedAsAPng) {
  flat({0, 4, 0}, red);
  draw();
  const test::ScratchFolder folder;
  ASSERT_TRUE(save_png(folder / "shot.png", picture));
  EXPECT_TRUE(decode_png(*read_file(folder / "shot.png", 1 << 20), 480)->rgba == picture.rgba);
  EXPECT_FALSE(save_png(folder / "absent/shot.png", picture));
}

}  // namespace
}  // namespace tickhall::detail
