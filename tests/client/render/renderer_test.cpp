#include "render/renderer.hpp"

#include <set>

#include <epoxy/gl.h>
#include <gtest/gtest.h>

#include <tickhall/components.hpp>
#include <tickhall/ecs.hpp>
#include <tickhall/random.hpp>

#include "assets/pack.hpp"
#include "base/files.hpp"
#include "client/render/gl_census.hpp"
#include "support/files.hpp"
#include "support/offscreen.hpp"

namespace tickhall {

void PrintTo(Colour colour, std::ostream* out) { *out << +colour.r << ' ' << +colour.g << ' ' << +colour.b; }

namespace detail {
namespace {

constexpr Colour black = rgb(0x000000);
constexpr Colour white = rgb(0xffffff);
constexpr Colour red = rgb(0xff0000);
constexpr Colour green = rgb(0x00ff00);
constexpr Colour blue = rgb(0x0000ff);

/// By default it shows 16 by 12 metres from the side, on black, with two points to a pixel.
class RendererTest : public testing::Test {
 protected:
  void draw() {
    stage.set_assets(*unpack_assets(assets.pack()));
    stage.advance(world, {.window = window, .seconds = 0.01F, .avatars = avatars});
    renderer->draw(stage, world);
    picture = renderer->screenshot(window);
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
  }

  template <class Draw>
  void paint(Draw drawing) {
    renderer->clear(window, black);
    renderer->canvas().begin(window);
    drawing(renderer->canvas());
    renderer->canvas().end();
    picture = renderer->screenshot(window);
  }

  Colour pixel(int x, int y) const {
    const std::uint8_t* at = &picture.rgba.at((y * picture.size.width + x) * 4);
    return {at[0], at[1], at[2]};
  }

  Colour at(Vec3 point) const {
    const glm::ivec2 place = *stage.project(point);
    return pixel(place.x, place.y);
  }

  int count(Colour colour, Rect area = {0, 0, 480, 360}) const {
    int found = 0;
    for (int y = static_cast<int>(area.y); y < static_cast<int>(area.y + area.height); ++y) {
      for (int x = static_cast<int>(area.x); x < static_cast<int>(area.x + area.width); ++x)
        found += pixel(x, y) == colour;
    }
    return found;
  }

  Entity flat(Position position, Colour colour, Vec3 size = Vec3(1), ShapeKind kind = ShapeKind::box) {
    return world.spawn(position, Shape{kind, size, colour, Finish::flat});
  }

  void look_down_at_a_floor() {
    world.add(camera, Camera{.offset = {0, 8, 8}});
    world.spawn(Position{0, -0.5F, 0}, Shape{.size = {12, 1, 12}});
  }

  PixelSize window{480, 360};
  test::OffscreenContext context{480, 360};
  std::unique_ptr<Renderer> renderer = *Renderer::create(Quality::fast);
  World world;
  Entity sky = world.spawn(Sky{.top = black, .horizon = black});
  Entity camera = world.spawn(Camera{.projection = Projection::orthographic, .extent = {16, 12}});
  Assets assets;
  Stage stage;
  std::vector<Entity> avatars;
  Picture picture;
};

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

TEST_F(RendererTest, EachPlayerOfASplitScreenSeesTheirOwnViewAndHud) {
  for (const auto& [x, colour] : {std::pair{-100.0F, red}, {100.0F, green}}) {
    avatars.push_back(flat({x, 0, 0}, colour));
    world.add(avatars.back(), Player{}, Camera{});
  }
  world.spawn(OnScreen{Anchor::top_left}, OnlyFor{avatars[1]}, Bar{1, blue, {100, 30}});
  world.spawn(OnScreen{Anchor::top_left}, OnlyFor{camera}, Bar{1, white, {100, 30}});
  draw();
  EXPECT_EQ(pixel(120, 180), red);
  EXPECT_EQ(pixel(360, 180), green);
  EXPECT_GT(count(blue, {240, 0, 60, 30}), 300);
  EXPECT_EQ(count(blue, {0, 0, 240, 360}) + count(white), 0);
}

TEST_F(RendererTest, BarsAndRingsFillAndFloatOverTheirEntity) {
  const Entity enemy = world.spawn(Position{-4, 0, 0}, Bar{0.25F, red, {200, 20}, true}, Floating{.height = 2});
  world.spawn(OnScreen{Anchor::centre}, Ring{0.25F, green, 80});
  draw();
  EXPECT_NEAR(count(red, {70, 110, 27, 10}), 24 * 8, 30);
  EXPECT_EQ(count(red, {97, 0, 383, 360}), 0);
  EXPECT_GT(count(green), 400);
  EXPECT_EQ(count(green, {240, 140, 40, 40}), count(green));
  world.edit<Bar>(enemy)->fill = 1;
  draw();
  EXPECT_EQ(count(red), 0);
}

TEST_F(RendererTest, APanelGrowsAroundItsTextAndLayersCoverEachOther) {
  const Entity panel = world.spawn(OnScreen{Anchor::bottom_right}, Text{"Go", 60, red}, Panel{.colour = blue});
  draw();
  const int small = count(blue);
  EXPECT_GT(count(red, {420, 300, 50, 50}), 80);
  world.edit<Text>(panel)->text = "Go on\nand on";
  draw();
  EXPECT_GT(count(blue), 3 * small);
  world.spawn(OnScreen{Anchor::bottom_right, {}, 1}, Panel{.colour = green, .size = {500, 400}});
  draw();
  EXPECT_EQ(count(red), 0);
}

TEST_F(RendererTest, AStackWiderThanTheWindowShrinksToFit) {
  world.spawn(OnScreen{Anchor::centre}, Bar{1, red, {1500, 40}});
  draw();
  EXPECT_EQ(std::tuple(pixel(5, 180), pixel(15, 180), pixel(475, 180)), std::tuple(black, red, black));
}

TEST_F(RendererTest, TheScoreboardListsTheLeaderFirst) {
  for (const auto& [score, colour] : {std::pair{1, red}, {7, green}, {0, blue}}) {
    world.spawn(Player{"ann", score}, Shape{.colour = colour});
  }
  world.spawn(OnScreen{}, Scoreboard{.rows = 2, .size = 40});
  draw();
  EXPECT_EQ(pixel(16, 24), green);
  EXPECT_EQ(pixel(16, 53), red);
  EXPECT_EQ(count(blue), 0);
}

TEST_F(RendererTest, ANameTagShowsExceptThroughItsOwnCamera) {
  avatars = {world.spawn(Position{}, Player{"ann"}, NameTag{})};
  draw();
  EXPECT_LT(count(black, {220, 135, 40, 15}), 40 * 15 - 20);
  world.add(avatars[0], Camera{});
  draw();
  EXPECT_EQ(count(black), 480 * 360);
}

TEST_F(RendererTest, NamesInOnePlaceStackUpToFourHigh) {
  std::vector<int> covered;
  for (int players = 1; players <= 6; ++players) {
    world.spawn(Position{}, Player{"ann"}, NameTag{});
    draw();
    covered.push_back(480 * 360 - count(black));
  }
  EXPECT_NEAR(covered[1], 2 * covered[0], covered[0] / 3);
  EXPECT_GT(covered[3], 3 * covered[0]);
  EXPECT_EQ(covered[5], covered[3]);
}

TEST_F(RendererTest, AnyNameDrawsAndEachDrawsDifferently) {
  const std::vector<std::string> names{"Zoë",   "Дима", "Δ", "Ω", "שלום", "עדי",
                                       "مرحبا", "ლაშა", "♞", "♜", "日本", "\xff\x01"};
  std::set<Bytes> pictures;
  for (const std::string& name : names) {
    paint([&](Canvas& canvas) { canvas.text({0, 0}, name, {.size = 60}); });
    EXPECT_GT(120 * 40 - count(black, {0, 0, 120, 40}), 30) << name;
    pictures.insert(picture.rgba);
  }
  EXPECT_EQ(pictures.size(), names.size());
}

TEST_F(RendererTest, TextIsAlignedCutAndClippedWhereAsked) {
  paint([](Canvas& canvas) {
    const TextStyle style{.size = 40, .align = Align::right, .max_width = 200};
    EXPECT_NEAR(canvas.text({600, 0}, "A name that is far too long to fit", style), 185, 15);
    canvas.clip(Rect{400, 100, 100, 100});
    canvas.box({0, 0, 960, 720}, {red});
  });
  EXPECT_EQ(count(red), 50 * 50);
  EXPECT_GT(count(white, {200, 0, 100, 30}), 50);
  EXPECT_EQ(count(white, {200, 0, 100, 30}), count(white));
}

TEST_F(RendererTest, TheCanvasDrawsLinesTrianglesRoundedBoxesAndButtons) {
  paint([](Canvas& canvas) {
    canvas.line({100, 100}, {300, 300}, 10, red);
    canvas.triangle({400, 0}, {400, 200}, {600, 0}, green);
    canvas.box({400, 400, 200, 200}, {blue, 60, white, 8});
    canvas.text({0, 600}, "[A]", {.size = 80, .buttons = true});
  });
  EXPECT_EQ(pixel(100, 100), red);
  EXPECT_NEAR(count(green), 100 * 100 / 2.0, 120);
  EXPECT_EQ(std::tuple(pixel(250, 250), pixel(250, 201), pixel(202, 202)), std::tuple(blue, white, black));
  EXPECT_GT(count(rgb(0x6fd66f)), 500);
}

TEST_F(RendererTest, TextStillDrawsAfterItsTextureHasFilled) {
  const auto hello = [](Canvas& canvas) { canvas.text({0, 0}, "Hello", {.size = 90}); };
  paint(hello);
  const Bytes first = picture.rgba;
  paint([&](Canvas& canvas) {
    for (int size = 300; size < 380; size += 2) canvas.text({0, 2000}, "WWWW MMMM", {.size = static_cast<float>(size)});
    hello(canvas);
    EXPECT_GT(canvas.draw_calls(), 0) << "the texture never filled";
  });
  EXPECT_TRUE(picture.rgba == first);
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
}  // namespace detail
}  // namespace tickhall
