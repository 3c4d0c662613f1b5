#include <gem_rush.hpp>
#include <gtest/gtest.h>

#include <tickhall/testkit.hpp>
#include <tickhall/this_game.hpp>
#include <tickhall/widgets.hpp>

using namespace tickhall;
using namespace gems;

namespace {

class GemRush : public testing::Test {
 protected:
  void choose(TestClient& client, Deed deed) {
    const Entity menu = match.world().get<Miner>(client.avatar())->menu;
    client.send(Chose{match.world().query<const Does, const MenuItem>().find(
        [&](const Does& does, const MenuItem& item) { return does.deed == deed && item.menu == menu; })});
    match.step(10);
  }

  template <class Tag>
  void click_on(TestClient& client) {
    const Entity target = match.world().query<With<Tag>>().first();
    client.pad().point_at(*match.world().get<Position>(target), target);
    client.pad().tap(Button::a);
    match.step(10);
  }

  Purse purse(TestClient& client) { return *match.world().get<Purse>(client.avatar()); }

  TestMatch match{this_game};
  TestClient& ann = match.join("ann", {.id = "ann"});
};

TEST_F(GemRush, AMinerWalksToWhatTheyPointAt) {
  choose(ann, Deed::enter);
  click_on<Gem>(ann);
  EXPECT_TRUE(match.step_until([&] { return purse(ann).coins > 0; }, 600));
}

TEST_F(GemRush, WhatIsBoughtIsPaidForOnceAndKept) {
  choose(ann, Deed::enter);
  match.world().edit<Purse>(ann.avatar())->coins = 4;
  click_on<Stall>(ann);
  choose(ann, Deed::boots);
  choose(ann, Deed::boots);
  match.remove(ann);
  match.step(5);
  const Purse kept = purse(match.join("ann again", {.id = "ann"}));
  EXPECT_EQ(kept.boots, 1);
  EXPECT_EQ(kept.coins, 1 + kept.gathered);
}

}  // namespace
