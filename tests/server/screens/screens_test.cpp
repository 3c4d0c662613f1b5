#include <gtest/gtest.h>

#include <tickhall/screens.hpp>

#include "game/simulation.hpp"

namespace tickhall {
namespace {

void set_up_rounds(Game& game) {
  add_screens(game, {.autostart = game.flag("autostart"), .lobby = 2, .countdown = 1, .playing = 3, .results = 2});
  add_timers(game);
}

class Rounds : public testing::Test {
 protected:
  using Event = detail::OutsideEvent;

  void start(const char* autostart) {
    match = *detail::Simulation::create({"rounds", set_up_rounds}, {.options = {{"autostart", autostart}}});
    match->step({.events = {{Event::Kind::join, ann, "ann"}, {Event::Kind::join, bob, "bob"}}});
  }
  void step(int ticks) {
    while (ticks-- > 0) match->step({});
  }
  void tap(SeatId seat, Button button) {
    match->step({.inputs = {{seat, {.buttons = button_bit(button)}}}});
    step(1);
  }
  void enter_lobby() {
    start("false");
    step(20);
    tap(ann, Button::start);
    step(20);
  }
  const Screens& screens() const { return match->world().singleton<Screens>(); }

  static constexpr SeatId ann{1};
  static constexpr SeatId bob{2};
  std::unique_ptr<detail::Simulation> match;
};

TEST_F(Rounds, StartWhenEveryoneIsReadyAndComeBackToTheLobby) {
  enter_lobby();
  tap(ann, Button::a);
  EXPECT_EQ(screens().current, Screen::lobby);
  tap(bob, Button::a);
  EXPECT_EQ(screens().current, Screen::countdown);
  EXPECT_EQ(seconds_left(screens(), match->world().singleton<Time>()), 1);
  const Entity banner = match->world().spawn(During{Screen::countdown, Screen::playing});
  step(60);
  EXPECT_EQ(screens().current, Screen::playing);
  EXPECT_TRUE(match->world().alive(banner));
  step(180);
  EXPECT_EQ(screens().current, Screen::results);
  EXPECT_FALSE(match->world().alive(banner));
  step(120);
  EXPECT_EQ(screens().current, Screen::lobby);
  EXPECT_EQ(screens().round, 1U);
  EXPECT_EQ(match->world().count<Ready>(), 0U);
}

TEST_F(Rounds, IgnoreButtonsForAThirdOfASecond) {
  start("false");
  step(18);
  tap(ann, Button::a);
  EXPECT_EQ(screens().current, Screen::title);
  tap(ann, Button::a);
  EXPECT_EQ(screens().current, Screen::lobby);
  tap(ann, Button::a);
  EXPECT_EQ(match->world().count<Ready>(), 0U);
}

TEST_F(Rounds, WaitOnlySoLongForAnIdlePlayer) {
  enter_lobby();
  tap(ann, Button::a);
  tap(ann, Button::b);
  step(200);
  EXPECT_EQ(screens().current, Screen::lobby);
  tap(ann, Button::a);
  step(120);
  EXPECT_EQ(screens().current, Screen::countdown);
}

TEST_F(Rounds, DoNotWaitForAnAbsentPlayer) {
  enter_lobby();
  match->step({.events = {{Event::Kind::absent, bob}}});
  tap(ann, Button::a);
  EXPECT_EQ(screens().current, Screen::countdown);
}

TEST_F(Rounds, ShowTheTitleOnceEveryoneHasLeft) {
  enter_lobby();
  match->step({.events = {{Event::Kind::leave, ann}, {Event::Kind::leave, bob}}});
  EXPECT_EQ(screens().current, Screen::title);
}

TEST_F(Rounds, SkipTheMenusWithAutostart) {
  start("true");
  EXPECT_EQ(screens().current, Screen::countdown);
  show(match->world().singleton<Screens>(), Screen::results);
  step(121);
  EXPECT_EQ(screens().current, Screen::countdown);
  EXPECT_EQ(screens().round, 2U);
}

TEST_F(Rounds, TimersRingOnceOrEveryPeriod) {
  start("false");
  const Entity once = match->world().spawn(Timer{.ticks = 3});
  match->world().spawn(Timer{.ticks = 5, .period = 10});
  EventReader<TimerRang> rings = match->world().listen<TimerRang>();
  step(2);
  EXPECT_TRUE(rings.read().empty());
  step(1);
  EXPECT_EQ(rings.read().size(), 1U);
  EXPECT_FALSE(match->world().has<Timer>(once));
  step(22);
  EXPECT_EQ(rings.read().size(), 3U);
}

}  // namespace
}  // namespace tickhall
