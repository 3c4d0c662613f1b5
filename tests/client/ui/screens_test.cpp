#include "ui/screens.hpp"

#include <set>

#include <gtest/gtest.h>

#include "client/ui/hands.hpp"

namespace tickhall::detail {
namespace {

using Screen = ClientScreens::Screen;
using Asked = ScreenRequest::Kind;

class OwnScreens : public testing::Test {
 protected:
  void feed(const UiInput& input) { request = screens.update(input, facts); }
  void press(auto control) {
    feed(hands.idle());
    feed(hands.press(control));
  }
  const MenuRow& selected() const { return screens.page().columns[screens.cursor().column][screens.cursor().row]; }

  void go_to(std::string_view label) {
    for (int tries = 0; tries < 40 && selected().label != label; ++tries) press(Control::down);
    ASSERT_EQ(selected().label, label);
  }
  void choose(std::string_view label) {
    go_to(label);
    press(Control::a);
  }

  void spell(std::string_view text) {
    for (const char letter : text) {
      const auto keys = [&] { return screens.entry()->lay_out(Hands::screen).keys; };
      if (std::ranges::count(keys(), std::string(1, letter), &TextEntry::Keycap::label) == 0) press(Control::y);
      const std::vector<TextEntry::Keycap> all = keys();
      const auto wanted = std::ranges::find(all, std::string(1, letter), &TextEntry::Keycap::label);
      ASSERT_NE(wanted, all.end()) << letter;
      const auto from = std::ranges::find(all, true, &TextEntry::Keycap::selected);
      for (int step = 0; step < (wanted->row - from->row + 5) % 5; ++step) press(Control::down);
      for (int step = 0; step < (wanted->column - from->column + 12) % 12; ++step) press(Control::right);
      press(Control::a);
    }
  }

  Hands hands;
  ClientSettings settings;
  ScreenFacts facts;
  ClientScreens screens{settings, {.name = "ann"}};
  std::optional<ScreenRequest> request;
};

TEST_F(OwnScreens, APadAloneTypesAnAddressAndConnects) {
  screens.show(Screen::connect);
  choose("Address");
  for (int letter = 0; letter < 12; ++letter) press(Control::x);
  spell("my-host.org:77");
  press(Control::start);
  choose("Connect");
  EXPECT_EQ(request.value().kind, Asked::connect);
  EXPECT_EQ(screens.form().address, "my-host.org:77");
}

TEST_F(OwnScreens, APadReachesEveryCharacterAndAPasswordIsNotShown) {
  std::string printable;
  for (char letter = '!'; letter <= '~'; ++letter) printable += letter;
  screens.show(Screen::connect);
  choose("Password");
  spell(printable);
  EXPECT_EQ(screens.entry()->shown_text(), masked(printable));
  press(Control::start);
  EXPECT_EQ(screens.form().password, printable);
  EXPECT_EQ(selected().value.find('A'), std::string::npos);
}

TEST_F(OwnScreens, TypingKeepsWholePrintableCharactersWithinTheLimit) {
  screens.show(Screen::connect);
  choose("Name");
  feed(hands.type("\n\u00E9\u00E9"));
  press(SDL_SCANCODE_BACKSPACE);
  EXPECT_EQ(screens.entry()->text(), "ann\u00E9");
  feed(hands.type(std::string(26, 'x') + "\u00E9"));
  press(SDL_SCANCODE_RETURN);
  EXPECT_EQ(settings.name, "ann\u00E9" + std::string(26, 'x'));

  choose("Room");
  feed(hands.type("x"));
  press(SDL_SCANCODE_ESCAPE);
  EXPECT_EQ(screens.form().room, "main");
}

TEST_F(OwnScreens, RecentAndFoundServersConnectWithoutAnotherServersPassword) {
  settings.remember({"old.example", "cup", "waves"});
  facts.found = {{.address{IpAddress::v4(127, 0, 0, 1), 7000}, .advertisement{.name = "Den"}}};
  screens.show(Screen::connect);
  choose("Password");
  spell("pw");
  press(Control::start);
  press(Control::right);
  choose("old.example");
  EXPECT_EQ(screens.form().room, "cup");
  EXPECT_EQ(screens.form().password, "");
  choose("Den");
  EXPECT_EQ(request.value().kind, Asked::connect);
  EXPECT_EQ(screens.form().address, "127.0.0.1:7000");

  settings.recent.clear();
  facts.found.clear();
  feed(hands.idle());
  EXPECT_EQ(screens.cursor().column, 0);
}

TEST_F(OwnScreens, EachEndingHasItsOwnTitleAndAWayOut) {
  std::set<std::string> titles;
  for (int reason = 1; reason <= static_cast<int>(EndReason::key_changed); ++reason) {
    screens.show_ending({static_cast<EndReason>(reason), "why"});
    EXPECT_TRUE(titles.insert(screens.page().title).second) << screens.page().title;
    const bool can_be_put_right = selected().kind == MenuRow::Kind::field;
    EXPECT_TRUE(can_be_put_right || screens.page().body.at(0).find("why") != std::string::npos);
    press(Control::b);
    EXPECT_EQ(request.value().kind, Asked::disconnect);
  }
}

TEST_F(OwnScreens, AWrongPasswordAsksForAnotherAndTriesAgain) {
  screens.show_ending({EndReason::wrong_password});
  press(Control::a);
  spell("pw");
  press(Control::start);
  EXPECT_EQ(request.value().kind, Asked::connect);
  EXPECT_EQ(screens.form().password, "pw");
}

TEST_F(OwnScreens, AChangedKeyIsTrustedOnlyOnPurpose) {
  screens.show_ending({EndReason::key_changed});
  press(Control::a);
  EXPECT_EQ(request.value().kind, Asked::disconnect);
  press(Control::down);
  press(Control::a);
  EXPECT_EQ(request.value().kind, Asked::forget_key_and_connect);
  facts.key_pinned = true;
  press(Control::a);
  EXPECT_EQ(request.value().kind, Asked::quit);
}

TEST_F(OwnScreens, OnlyTheMenuButtonInterruptsAMatch) {
  facts.seats = {{2, "ann 3", "pad 1"}};
  for (const Control control : game_controls) press(control);
  EXPECT_FALSE(screens.screen());
  press(Control::back);
  choose("Give up the seat of ann 3");
  EXPECT_EQ(request.value().slot, 2);
  EXPECT_FALSE(screens.screen());
}

TEST_F(OwnScreens, AHeldDirectionRepeatsAndTheMouseAdjustsToo) {
  screens.show(Screen::settings);
  for (int frame = 0; frame < 10; ++frame) feed(hands.hold(Control::move_left));
  EXPECT_EQ(settings.volume, 75);
  for (int frame = 0; frame < 120; ++frame) feed(hands.hold(Control::move_left));
  EXPECT_EQ(settings.volume, 0);
  const MenuLayout layout = lay_out_menu(screens.page(), screens.cursor(), Hands::screen);
  feed(hands.click(adjuster_area(layout.rows[5].area), 0.1F));
  EXPECT_EQ(settings.bindings.dead_zone, 0.2F);
}

TEST_F(OwnScreens, RemapsAPadControlOrAKeyAndRestoresThem) {
  screens.show(Screen::controls);
  choose("A");
  press(Control::move_down);
  feed(hands.hold(Control::move_down, 1));
  EXPECT_EQ(selected().label, "A");
  press(Control::a);
  press(SDL_SCANCODE_F3);
  press(SDL_SCANCODE_TAB);
  EXPECT_EQ(settings.bindings.pad[Control::a], Control::move_down);
  EXPECT_EQ(settings.bindings.keys[Control::a], SDL_SCANCODE_TAB);

  press(Control::a);
  feed(hands.idle(6));
  EXPECT_EQ(screens.screen(), Screen::controls);
  go_to("Restore the defaults");
  const MenuLayout layout = lay_out_menu(screens.page(), screens.cursor(), Hands::screen);
  EXPECT_EQ(layout.rows.back().row, screens.cursor().row);
  press(Control::a);
  EXPECT_EQ(settings.bindings, Bindings{});
}

TEST(MenuBody, WrapsAtSpacesAndHalvesAKey) {
  const std::string half(32, 'f');
  EXPECT_EQ(wrap_body("use " + half + half + " or not\nbye"),
            (std::vector<std::string>{"use", half, half + " or not", "bye"}));
}

}  // namespace
}  // namespace tickhall::detail
