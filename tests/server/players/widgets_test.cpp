#include <tickhall/widgets.hpp>

#include "server/players/party_match.hpp"

namespace tickhall::detail {
namespace {

class Choosing : public PartyMatch {
 protected:
  Choosing() {
    ann.pad().tap(Button::y);
    match.step(5);
  }

  template <class T>
  Entity widget() {
    return match.world().query<const T>().first();
  }

  bool is_taken(TestClient& client, const Chose& choice) {
    const int before = on<Player>(client).score;
    client.send(choice);
    match.step(5);
    return on<Player>(client).score > before;
  }
};

TEST_F(Choosing, TheWidgetHoldsWhatWasChosen) {
  EXPECT_TRUE(is_taken(ann, {.widget = widget<Toggle>(), .on = true}));
  EXPECT_TRUE(is_taken(ann, {.widget = widget<ListBox>(), .index = 2}));
  EXPECT_TRUE(is_taken(ann, {.widget = widget<TextField>(), .text = "onwards"}));
  EXPECT_TRUE(match.world().get<Toggle>(widget<Toggle>())->on);
  EXPECT_EQ(match.world().get<ListBox>(widget<ListBox>())->selected, 2);
  EXPECT_EQ(match.world().get<TextField>(widget<TextField>())->text.view(), "onwards");
}

TEST_F(Choosing, WhatWasNotOfferedIsDropped) {
  TestClient& bob = match.join("bob");
  EXPECT_FALSE(is_taken(bob, {widget<Toggle>()})) << "another player's";
  EXPECT_FALSE(is_taken(ann, {bob.avatar()})) << "no widget";
  EXPECT_FALSE(is_taken(ann, {widget<ListBox>(), 3}));
  EXPECT_FALSE(is_taken(ann, {widget<ListBox>(), -1}));
  EXPECT_FALSE(is_taken(ann, {.widget = widget<TextField>(), .text = "nine byte"}));
  match.world().edit<MenuItem>(widget<Toggle>())->enabled = false;
  EXPECT_FALSE(is_taken(ann, {widget<Toggle>()}));
}

TEST_F(Choosing, AMenuThatOnlyATeamSeesIsOfferedToThatTeamAlone) {
  TestClient& bob = match.join("bob");
  match.world().remove<OnlyFor>(widget<Menu>());
  EXPECT_TRUE(is_taken(bob, {widget<Toggle>()}));
  match.world().add(widget<Menu>(), Visibility{VisibleTo::team}, on<Team>(ann));
  EXPECT_FALSE(is_taken(bob, {widget<Toggle>()}));
  EXPECT_TRUE(is_taken(ann, {widget<Toggle>()}));
}

TEST_F(Choosing, AMenuAndItsItemsEndWithTheirPlayer) {
  match.remove(ann);
  match.step(5);
  EXPECT_EQ(match.world().count<Menu>() + match.world().count<MenuItem>(), 0U);
}

}  // namespace
}  // namespace tickhall::detail
