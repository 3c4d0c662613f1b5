#include "game/simulation.hpp"

#include <gmock/gmock.h>

#include <tickhall/detail/own_parts.hpp>
#include <tickhall/physics.hpp>
#include <tickhall/screens.hpp>

namespace tickhall::detail {
namespace {

using Event = OutsideEvent::Kind;

void count_presses(Game& game) {
  game.option("laps", 3, 1, 9);
  game.flag("night");
  game.add_system(Phase::scoring, "count", [](Query<Player, const Input> players) {
    players.each([](Player& player, const Input& input) { player.score += pressed(input, Button::a) ? 1 : 0; });
  });
}

std::unique_ptr<Simulation> presses() { return *Simulation::create({"presses", count_presses}, {}); }

std::string refusal(void (*set_up)(Game&), const MatchSettings& settings = {}) {
  return Simulation::create({"test", set_up}, settings).error().message;
}

TEST(Simulation, SeatsAreWorldDataAndReuseTheLowestNumber) {
  const auto simulation = presses();
  simulation->step(
      {{{Event::join, SeatId{1}, "ann"}, {Event::join, SeatId{2}, "bob"}, {Event::spectators, {}, "", 3}}});
  const Entity ann = simulation->avatar(SeatId{1});
  simulation->step({{{Event::leave, SeatId{1}}, {Event::absent, SeatId{2}}, {Event::join, SeatId{3}, "cat"}}});

  const auto resumed = presses();
  ASSERT_TRUE(resumed->load(simulation->save()));
  const World& world = resumed->world();
  EXPECT_FALSE(world.alive(ann));
  EXPECT_EQ(*world.get<Seat>(resumed->avatar(SeatId{2})), (Seat{2, 1, Presence::absent, Tick{2}}));
  EXPECT_EQ(*world.get<Seat>(resumed->avatar(SeatId{3})), (Seat{3, 0}));
  EXPECT_EQ(world.singleton<Attendance>(), (Attendance{3, 3}));
}

TEST(Simulation, AHeldButtonIsPressedOnceAndAMissingInputIsNeutral) {
  const auto simulation = presses();
  const TickInput down{.inputs = {{SeatId{1}, {button_bit(Button::a)}}, {SeatId{9}, {}}}};
  simulation->step({{{Event::join, SeatId{1}, "ann"}}});
  for (const TickInput& input : {down, down, TickInput{}, down}) simulation->step(input);
  EXPECT_EQ(simulation->world().get<Player>(simulation->avatar(SeatId{1}))->score, 2);
}

TEST(Simulation, ALifetimeEndsItsEntity) {
  const auto simulation = presses();
  const Entity spark = simulation->world().spawn(Lifetime{2});
  simulation->step({});
  EXPECT_TRUE(simulation->world().alive(spark));
  simulation->step({});
  EXPECT_FALSE(simulation->world().alive(spark));
}

TEST(Simulation, BadOptionsAreNamed) {
  EXPECT_EQ(refusal(count_presses, {{{"laps", "ten"}}}),
            R"(option laps must be a whole number from 1 to 9, not "ten")");
  EXPECT_EQ(refusal(count_presses, {{{"lap", "2"}}}), R"(test has no option "lap"; did you mean "laps"?)");
  EXPECT_EQ(refusal(count_presses, {{{" Laps", "+2 "}, {"night", "YES"}}}), "");
  EXPECT_TRUE(refusal(count_presses, {.level = LevelFile{}}).starts_with("test takes no level"));
}

TEST(Simulation, ARefusedOptionSaysWhereItWasGiven) {
  const MatchSettings settings{.options = {{"Laps", "0"}}, .option_origins = {{"laps", "a.toml:3"}}};
  EXPECT_TRUE(refusal(count_presses, settings).starts_with("a.toml:3: option laps must"));
  EXPECT_EQ(refusal([](Game&) { throw UsageError("option laps is odd"); }, settings), "option laps is odd");
}

TEST(Simulation, AnOptionIsAFloatIfAnyOfItsNumbersIs) {
  const auto set_up = [](Game& game) {
    EXPECT_EQ(game.option("share", 0.5, 0, 1), 0.5F);
    EXPECT_EQ(game.option("pace", 6, 1, 20.0), 2.5F);
  };
  EXPECT_EQ(refusal(set_up, {{{"pace", "2.5"}}}), "");
}

constexpr GameDefinition owner{"owner"};
const OwnFile owned_file(owner, "art/ship.png", "pixels");

TEST(Simulation, AnEmbeddedFileIsFoundOnlyByItsOwnGame) {
  const auto reads = [](Game& game) { EXPECT_EQ(text_of(game.file("art/ship.png")), "pixels"); };
  EXPECT_TRUE(Simulation::create({"owner", reads}, {}));
  EXPECT_EQ(refusal(reads), R"(no file "art/ship.png" is built in: list it after EMBED in CMake's tickhall_game)");
  const auto misspelt = Simulation::create({"owner", [](Game& game) { game.file("art/shop.png"); }}, {});
  EXPECT_TRUE(misspelt.error().message.ends_with(R"(did you mean "art/ship.png"?)")) << misspelt.error().message;
}

struct Handle {
  static constexpr Kind tickhall_kind = Kind::state;
  int value = 0;
};

TEST(Simulation, AnUnregisteredComponentIsRefusedWithTheFix) {
  const auto simulation = presses();
  EXPECT_THAT([&] { simulation->world().spawn(Handle{}); },
              testing::ThrowsMessage<UsageError>(testing::HasSubstr("call game.use<Handle>()")));
}

TEST(Simulation, ASetUpThatForgetsPhysicsScreensOrTimersIsToldTheCall) {
  using testing::EndsWith;
  EXPECT_EQ(refusal([](Game& game) { game.world().spawn(Position{}, Body{}); }),
            "Body does nothing by itself: in the game's set-up, call add_physics(game)");
  EXPECT_THAT(refusal([](Game& game) { game.world().spawn(Timer{}); }), EndsWith("add_timers(game)"));
  EXPECT_THAT(refusal([](Game& game) { game.world().spawn(During{}); }), EndsWith("add_screens(game)"));
  EXPECT_THAT(refusal([](Game& game) { game.add_system(Phase::input, "read", [](const Screens&) {}); }),
              EndsWith("add_screens(game)"));
  EXPECT_THAT(refusal([](Game& game) { game.add_system(Phase::input, "hear", [](Events<ScreenChanged>) {}); }),
              EndsWith("add_screens(game)"));
}

TEST(Simulation, RegisteringABodyIsHarmlessUntilAnEntityHasOne) {
  const auto simulation =
      *Simulation::create({"test", [](Game& game) { game.use<PhysicsSchema, ScreensSchema>(); }}, {});
  simulation->step({});
  simulation->world().spawn(Position{}, Body{});
  EXPECT_THAT([&] { simulation->step({}); },
              testing::ThrowsMessage<UsageError>(testing::HasSubstr("add_physics(game)")));
}

TEST(Simulation, AnOptionThatNoValueCouldSatisfyIsRefused) {
  using testing::HasSubstr;
  EXPECT_THAT(refusal([](Game& game) { game.option("laps", 1, 9, 3); }), HasSubstr("default, lowest, highest"));
  EXPECT_THAT(refusal([](Game& game) { game.option("grip", 0, 1, 0.5); }), HasSubstr("from 1 to 0.5"));
  EXPECT_EQ(refusal([](Game& game) { game.choice("map", {}); }), "option map needs at least one choice");
}

TEST(Simulation, ABareVectorOrQuaternionIsToldItsComponent) {
  using testing::HasSubstr;
  EXPECT_THAT(refusal([](Game& game) { game.world().spawn(Position{} + Vec3(1)); }), HasSubstr("Position::of(vector)"));
  EXPECT_THAT([] { presses()->world().spawn(Quat(1, 0, 0, 0)); },
              testing::ThrowsMessage<UsageError>(HasSubstr("Rotation{quat}")));
}

struct Unsaved {
  int value = 0;
};

TEST(Simulation, AComponentOutsideAnySchemaIsRefusedWithTheFix) {
  EXPECT_EQ(refusal([](Game& game) { game.world().spawn(Unsaved{}); }),
            "Unsaved is a plain C++ type, so it cannot be saved or replayed: declare it in the game's schema");
  const auto simulation = presses();
  EXPECT_THROW(simulation->world().spawn(Unsaved{}), UsageError);
}

}  // namespace
}  // namespace tickhall::detail
