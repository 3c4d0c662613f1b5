// The code of docs/screens.md, and tests that run it.
#include <gtest/gtest.h>

#include <tickhall/screens.hpp>
#include <tickhall/testkit.hpp>

using namespace tickhall;

namespace manual::screens {
namespace {

void open_screens(Events<ScreenChanged> changes, Commands& commands) {
  for (const ScreenChanged& change : changes) {
    if (change.to != Screen::title) continue;
    commands.spawn(During{Screen::title, Screen::title}, OnScreen{Anchor::centre}, Text{.text = "Press [A]"});
  }
}

void set_up(Game& game) {
  add_screens(game, {.autostart = game.flag("autostart"), .playing = 120});
  game.add_system(Phase::presentation, "open_screens", open_screens);
}

TEST(Screens, TheTitleGoesWhenAPlayerPressesA) {
  TestMatch match({"rounds", set_up});
  TestClient& ann = match.join("ann");
  match.step(30);
  EXPECT_EQ(ann.world().count<Text>(), 1U);
  ann.pad().tap(Button::a);
  match.step(30);
  EXPECT_EQ(match.world().singleton<Screens>().current, Screen::lobby);
  EXPECT_EQ(ann.world().count<Text>(), 0U);
}

}  // namespace
}  // namespace manual::screens
