#include "render/stage.hpp"

#include <gtest/gtest.h>

#include "render/meshes.hpp"
#include "render/particles.hpp"
#include "support/sample_assets.hpp"

namespace tickhall::detail {
namespace {

class StageTest : public testing::Test {
 protected:
  void advance(float seconds = 0) {
    stage.advance(world, {.window = {800, 600}, .tick = tick, .seconds = seconds, .avatars = avatars});
  }
  Vec3 focus(std::size_t view = 0) const { return stage.views()[view].eye.focus; }
  Entity add_player(float x, int score = 0) { return world.spawn(Player{"p", score}, Position{x, 0, 0}, Camera{}); }

  World world;
  Stage stage;
  std::vector<Entity> avatars;
  double tick = 0;
};

bool is_near(Vec3 a, Vec3 b) { return glm::distance(a, b) < 1e-3F; }

TEST_F(StageTest, GhostsAreWhatStandsElsewhereInTheOtherRun) {
  World ghosts;
  for (World* run : {&world, &ghosts}) {
    run->spawn(Position{}, Shape{});
    run->spawn(Position{run == &world ? 1.0F : 2.0F, 0, 0}, Shape{});
  }
  ghosts.spawn(Position{}, Sprite{});
  stage.advance(world, {.ghosts = &ghosts});
  const Scene& scene = stage.compose(world);
  const std::vector<ShapeInstance>& boxes = scene.shapes[static_cast<std::size_t>(Shape{}.kind)];
  ASSERT_EQ(boxes.size(), 3U);
  EXPECT_EQ(boxes.back().position.x, 2);
  EXPECT_LT(boxes.back().colour.a, 255);
  EXPECT_EQ(scene.sprites.size(), 1U);
}

TEST_F(StageTest, OwnCamerasSplitTheWindowWithoutGaps) {
  for (const float expected_area : {1.0F, 1.0F, 0.75F, 1.0F}) {
    avatars.push_back(add_player(static_cast<float>(avatars.size())));
    advance();
    ASSERT_EQ(stage.views().size(), avatars.size());
    float area = 0;
    for (const View& view : stage.views()) area += view.pixels.width * view.pixels.height;
    EXPECT_EQ(area, expected_area * 800 * 600);
    EXPECT_EQ(stage.views().back().avatar, avatars.back());
    EXPECT_EQ(stage.views().back().eye.focus.x, avatars.size() - 1);
  }
}

TEST_F(StageTest, PlayersWhoShareACameraShareOneView) {
  world.spawn(Camera{}, Position{7, 0, 0});
  avatars = {world.spawn(Player{}), world.spawn(Player{})};
  advance();
  ASSERT_EQ(stage.views().size(), 1U);
  EXPECT_EQ(focus().x, 7);

  world.add(avatars[1], Camera{});
  advance();
  ASSERT_EQ(stage.views().size(), 2U);
  EXPECT_EQ(std::pair(focus(0).x, focus(1).x), std::pair(7.0F, 0.0F));
}

TEST_F(StageTest, ASpectatorWatchesTheLeaderUnlessFlyingFreely) {
  add_player(1, 5);
  add_player(2, 9);
  advance();
  EXPECT_EQ(focus().x, 2);
  stage.advance(world, {.eye = Eye{.focus = {3, 0, 0}}});
  EXPECT_EQ(focus().x, 3);
}

TEST_F(StageTest, AnEasedCameraTrailsByItsSecondsAtAnyFrameRate) {
  const Entity ship = world.spawn(Position{}, Camera{.easing = {0.1F, 0, 0}});
  for (const float seconds : {1 / 240.0F, 1 / 60.0F, 1 / 9.0F}) {
    stage.cut();
    for (int frame = 0; static_cast<float>(frame) * seconds < 2; ++frame) {
      const float time = static_cast<float>(frame) * seconds;
      *world.edit<Position>(ship) = {20 * time, 20 * time, 0};
      advance(seconds);
    }
    EXPECT_TRUE(is_near(world.get<Position>(ship)->vec() - focus(), {2, 0, 0})) << seconds;
  }
}

TEST_F(StageTest, ACameraGlidesToANewTargetCutsOnATeleportAndOutlivesItsTarget) {
  const Entity first = world.spawn(Position{});
  const Entity second = world.spawn(Position{10, 0, 0}, Teleport{});
  const Entity camera = world.spawn(Camera{.target = first, .easing = Vec3(1)});
  advance(0.1F);
  world.edit<Camera>(camera)->target = second;
  advance(0.1F);
  EXPECT_NEAR(focus().x, 0.95, 0.01);

  world.add(second, Position{-5, 0, 0}, Teleport{1});
  advance(0.1F);
  EXPECT_EQ(focus().x, -5);
  world.destroy(second);
  advance(0.1F);
  EXPECT_EQ(focus().x, -5);
}

TEST_F(StageTest, ACameraThatTurnsStaysBehindItsTarget) {
  world.spawn(Position{}, Rotation{rotation_from_degrees({0, 90, 0})}, Camera{.offset = {0, 2, 5}, .turns = true});
  advance();
  EXPECT_TRUE(is_near(stage.views()[0].eye.position, {5, 2, 0}));
}

TEST_F(StageTest, AShakeMovesOnlyItsPlayersViewAndPasses) {
  avatars = {add_player(0), add_player(0)};
  advance();
  stage.play(Shake{.avatar = avatars[1]});
  advance(0.05F);
  EXPECT_EQ(focus(0), Vec3(0));
  EXPECT_GT(glm::length(focus(1)), 0.05F);
  advance(0.5F);
  EXPECT_EQ(focus(1), Vec3(0));
}

TEST_F(StageTest, PickingFindsTheNearestThingWhereItIsProjected) {
  const Entity camera = world.spawn(Camera{.offset = {0, 3, 20}});
  const Entity wall = world.spawn(Position{0, 0, -3}, Shape{.size = {8, 8, 1}});
  const Entity ball = world.spawn(Position{2, 0, 0}, Shape{ShapeKind::sphere});
  const Entity dot = world.spawn(Position{-2, 0, 0}, Sprite{.width = 0.02F});
  for (const Projection projection : {Projection::perspective, Projection::orthographic}) {
    world.edit<Camera>(camera)->projection = projection;
    advance();
    EXPECT_EQ(stage.pick(world, *stage.project({2, 0, 0})), ball);
    EXPECT_EQ(stage.pick(world, *stage.project({2.45F, 0.45F, 0})), wall);
    EXPECT_EQ(stage.pick(world, *stage.project({-2, 0, 0}) + 2.0F), dot);
    EXPECT_EQ(stage.pick(world, {5, 5}), Entity{});
    EXPECT_FALSE(stage.project({0, 3, 30}));
  }
}

TEST_F(StageTest, AttachmentsFollowTheirParentsAndACircleDrawsNothing) {
  const Entity ship = world.spawn(Position{1, 0, 0}, Rotation{rotation_from_degrees({0, 90, 0})});
  const Entity gun = world.spawn(Attached{ship, {0, 0, -2}}, Sprite{});
  EXPECT_TRUE(is_near(stage.compose(world).sprites.at(0).position, {-1, 0, 0}));
  world.edit<Attached>(gun)->turns = false;
  EXPECT_TRUE(is_near(stage.compose(world).sprites.at(0).position, {1, 0, -2}));
  world.add(ship, Attached{gun});
  EXPECT_TRUE(stage.compose(world).sprites.empty());
}

TEST_F(StageTest, AnimationsAndFlashesRunFromTheirStartTicks) {
  stage.set_assets(*unpack_assets(test::sample_assets().pack()));
  world.spawn(Position{}, Sprite{AssetId("bug")}, Animation{AssetId("hop"), Tick{600}}, Flash{Tick{612}});
  const auto at = [&](double when) {
    tick = when;
    advance();
    return stage.compose(world).sprites.at(0);
  };
  EXPECT_EQ(at(0).size.x, 1);
  EXPECT_FLOAT_EQ(at(615).size.x, 1.5F);
  EXPECT_EQ(at(9000).size.x, 2);
  EXPECT_EQ(at(600).frame.x - at(608).frame.x, 2);
  EXPECT_EQ(std::tuple(at(611).flash.a, at(612).flash.a, at(625).flash.a), std::tuple(0, 255, 0));
}

TEST_F(StageTest, ParticlesKeepTheirRateFreezeInAPauseAndDieAway) {
  const Entity engine = world.spawn(Position{}, Emitter{.rate = 100, .seconds = 2});
  for (int frame = 0; frame < 30; ++frame) advance(1 / 60.0F);
  const std::vector<Blob> before = stage.compose(world).blobs;
  EXPECT_NEAR(before.size(), 50, 1);
  advance(0);
  EXPECT_EQ(stage.compose(world).blobs.back().position, before.back().position);

  world.destroy(engine);
  stage.play(Burst{.count = 65535});
  EXPECT_EQ(stage.compose(world).blobs.size(), Particles::max_particles);
  for (int second = 0; second < 2; ++second) advance(1);
  EXPECT_TRUE(stage.compose(world).blobs.empty());
}

TEST_F(StageTest, ModelsPastTheLimitAreLeftOut) {
  Assets assets;
  const AssetId heap = assets.add_model("heap", std::vector<Part>(max_model_parts));
  stage.set_assets(*unpack_assets(assets.pack()));
  for (std::size_t i = 0; i < max_shapes / max_model_parts + 10; ++i) world.spawn(Position{}, Model{heap});
  EXPECT_EQ(stage.compose(world).shapes[0].size(), max_shapes);
}

TEST(Clips, ALoopWrapsAndEasingSlowsTheEnds) {
  Clip clip{.frames = {4, 5, 6}, .frames_per_second = 2, .keys = {{0}, {.seconds = 1, .offset = {8, 0, 0}}}};
  EXPECT_EQ(sample_clip(clip, 2.25).frame, 5);
  EXPECT_EQ(sample_clip(clip, 2.25).key.offset.x, 2);
  clip.eased = true;
  EXPECT_EQ(sample_clip(clip, 2.25).key.offset.x, 1.25F);
}

TEST(Meshes, EachSolidIsClosedAndHasItsVolume) {
  const float pi = glm::pi<float>();
  for (const auto& [kind, expected] : {std::pair{ShapeKind::box, 8.0F},
                                       {ShapeKind::sphere, pi * 4 / 3},
                                       {ShapeKind::cylinder, pi * 2},
                                       {ShapeKind::cone, pi * 2 / 3},
                                       {ShapeKind::torus, 2 * pi * pi * 0.84F * 0.16F},
                                       {ShapeKind::wedge, 4.0F},
                                       {ShapeKind::pyramid, 8.0F / 3},
                                       {ShapeKind::gem, 4.0F / 3}}) {
    const Mesh mesh = make_mesh(kind, true);
    // Measured from a point outside, so that a missing or reversed face shows.
    const auto corner = [&](std::size_t i) { return mesh.vertices[mesh.indices[i]].base + Vec3{3, 5, 7}; };
    float volume = 0;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
      volume += glm::dot(corner(i), glm::cross(corner(i + 1), corner(i + 2))) / 6;
    }
    EXPECT_NEAR(volume / expected, 1, 0.04) << static_cast<int>(kind);
  }
}

TEST(Sheet, ImagesAreDecodedAndADamagedOneIsMagenta) {
  Assets assets;
  Bytes damaged = test::sample_png();
  damaged[damaged.size() - 20] ^= 0xFF;
  const AssetId good = assets.add_image("good", test::sample_png(), {.columns = 2});
  const AssetId bad = assets.add_image("bad", damaged);
  const Sheet sheet(*unpack_assets(assets.pack()));
  const Picture picture = sheet.paint();
  const auto texel = [&](SheetFrame frame) {
    const std::uint8_t* at = &picture.rgba[(frame.y * picture.size.width + frame.x) * 4];
    return Colour{at[0], at[1], at[2], at[3]};
  };
  EXPECT_EQ(texel(sheet.find(good).frame(2)), rgb(0xff0000));
  EXPECT_EQ(texel(sheet.find(good).frame(1)), rgb(0x000080, 128));
  EXPECT_EQ(texel(sheet.find(bad).first), rgb(0xff00ff));
}

}  // namespace
}  // namespace tickhall::detail
