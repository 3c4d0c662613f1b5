// The HUD, name tags, text and the canvas.
#include <set>

#include <tickhall/aim.hpp>
#include <tickhall/widgets.hpp>

#include "client/render/renderer_fixture.hpp"
#include "render/directions.hpp"

namespace tickhall::detail {
namespace {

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
  EXPECT_NEAR(covered[1], 2 * covered[0], covered[0] / 3.0);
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

TEST_F(RendererTest, TextWrapsAtSpacesAndInsideWordsThatAreTooLong) {
  paint([](Canvas& canvas) {
    const TextStyle style{.buttons = true};
    const float width = canvas.measure("one two", style) + 1;
    EXPECT_EQ(canvas.wrap("one two one  two one", style, width),
              (std::vector<std::string_view>{"one two", "one", "two one"}));
    const std::vector<std::string_view> parts = canvas.wrap("\u00E9\u00E9\u00E9", style, 0);
    EXPECT_EQ(parts, std::vector<std::string_view>(3, "\u00E9"));
  });
  const Entity note = world.spawn(OnScreen{Anchor::top_left}, Text{"mmmm mmmm mmmm mmmm", 40});
  draw();
  EXPECT_EQ(count(white, {0, 60, 480, 300}), 0);
  world.add(note, Wrap{200});
  draw();
  EXPECT_GT(count(white, {0, 60, 120, 300}), 50);
  EXPECT_EQ(count(white, {120, 0, 360, 360}), 0);
}

TEST_F(RendererTest, LiteralTextMakesNoSign) {
  world.spawn(OnScreen{}, Text{literal("[A] [[A]"), 80});
  draw();
  EXPECT_EQ(count(rgb(0x6fd66f)), 0);
  paint([](Canvas& canvas) { EXPECT_EQ(canvas.measure(literal("[A]"), {.buttons = true}), canvas.measure("[A]")); });
}

TEST(Directions, HebrewRunsBackwardsAndItsNumbersForwards) {
  std::vector<int> places;
  for (const Directed& one : directions_of(U"\u05D0\u05D1 12 ab!")) places.push_back(one.place);
  EXPECT_EQ(places, (std::vector{8, 7, 6, 4, 5, 3, 1, 2, 0}));
  EXPECT_EQ(directions_of(U"a \u0627")[2].script, Script::arabic);
}

TEST_F(RendererTest, AWallHidesANameThatAsksForIt) {
  const Entity player = world.spawn(Position{}, Player{"WWWWWW"}, NameTag{3}, HiddenByWalls{});
  const auto lit = [&] {
    draw();
    return 480 * 360 - count(black);
  };
  EXPECT_GT(lit(), 50);
  flat({0, 0, 5}, black);
  EXPECT_EQ(lit(), 0);
  world.remove<HiddenByWalls>(player);
  EXPECT_GT(lit(), 50);
}

TEST_F(RendererTest, BeamsAndLinesJoinTheirPoints) {
  world.spawn(Position{-6, 3, 0}, Beam{{}, world.spawn(Position{6, 5, 0}), 0.5F, red, false});
  world.spawn(Line{{{-4, -4, 0}, {-4, 0, 0}, {4, 0, 0}}, 0.5F, green});
  draw();
  EXPECT_EQ(std::tuple(at({0, 4, 0}), at({-4, -2, 0}), at({2, 0, 0}), at({2, -2, 0})),
            std::tuple(red, green, green, black));
}

TEST_F(RendererTest, FirstPersonHidesOnesOwnBodyAndShowsTheCrosshair) {
  avatars = {flat({0, 0, -1}, red, Vec3(0.5F))};
  world.add(avatars[0], Player{}, Aim{.pitch = -89}, AimCamera{2}, Crosshair{60, 10, green});
  draw();
  EXPECT_EQ(count(red), 0);
  EXPECT_GT(pixel(240 + 20, 180).g, 100);
  world.edit<AimCamera>(avatars[0])->distance = 2;
  draw();
  EXPECT_GT(count(red), 100);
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

}  // namespace
}  // namespace tickhall::detail
