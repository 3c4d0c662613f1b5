#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <tickhall/actions.hpp>
#include <tickhall/testkit.hpp>

#include "connection/connection.hpp"
#include "play/play_controls.hpp"
#include "play/signs.hpp"
#include "support/party_game.hpp"
#include "test_server.hpp"

namespace tickhall::detail {
namespace {

using namespace std::chrono_literals;

/// The stock client's seats and controls on a simulated link of 200 ms and 5% loss.
class Playing : public testing::Test {
 protected:
  void join(DeviceId device, bool pointer = false) {
    match.emplace(test::party_game, MatchOptions{.set = {{"pointer", pointer ? "true" : "false"}}});
    client.emplace(*connect_over({.name = "ann", .prepare_world = use_shown_components},
                                 server_of(*match).network().add_client({.latency = 200ms, .loss = 0.05F})));
    controls.emplace(*client, notices, 1);
    seats.restore(*client->take_seat(), device);
    frames(240);
    avatar = client->seats().at(0).avatar;
  }

  void frames(int count = 1) {
    for (; count > 0; --count) {
      InputFrame frame = std::exchange(next, {.mouse = {.x = next.mouse.x, .y = next.mouse.y}});
      frame.pads.push_back({DeviceId{1}, pad});
      const UiInput input = reader.read(frame, {1280, 720}, 1.0F / 60);
      const Bindings bindings = settings.bindings_for("party", connection_of(*client).welcome().actions);
      controls->entry() ? seats.rest(frame, bindings) : seats.read(frame, bindings);
      controls->update({input, settings, bindings, chat, window, &stage}, seats);
      client->update();
      const std::span<const Entity> avatars(&avatar, avatar ? 1 : 0);
      chat.follow(client->world(), avatars, input.seconds);
      stage.advance(client->world(),
                    {.window = window, .seconds = input.seconds, .avatars = avatars, .controls = &controls->shown()});
      match->step();
    }
  }

  void tap(Control control) {
    pad[control] = 1;
    frames();
    pad[control] = 0;
    frames();
  }

  void strike(Key key) {
    next.keys_down[key] = next.keys_pressed[key] = true;
    frames(2);
  }

  void click(Vec2 point) {
    next.mouse = {.x = point.x, .y = point.y, .moved = true, .clicked = true};
    strike(key_of(MouseKey::left));
  }

  template <class T>
  Entity widget() {
    return match->world().query<const T>().first();
  }
  template <class T>
  T value() {
    return *match->world().get<T>(widget<T>());
  }
  Vec2 middle_of(Spot spot) {
    const std::vector<PlacedMenu> menus = place_menus(client->world(), window, {&avatar, 1}, controls->shown());
    const Rect area = std::ranges::find(menus.at(0).items, spot, &PlacedMenu::Item::spot)->area;
    return {area.x + area.width / 2, area.y + area.height / 2};
  }
  Spot focus() { return controls->shown().seats.at(0).focus; }
  float shown_yaw() {
    const Eye& eye = stage.views().front().eye;
    return glm::degrees(std::atan2(eye.position.x - eye.focus.x, eye.position.z - eye.focus.z));
  }

  PixelSize window{1280, 720};
  std::optional<TestMatch> match;
  std::optional<Client> client;
  std::optional<PlayControls> controls;
  Notices notices;
  ClientSettings settings;
  LocalSeats seats;
  UiInputReader reader;
  ChatLog chat;
  Stage stage;
  InputFrame next;
  ControlLevels pad;
  Entity avatar;
};

TEST_F(Playing, AMouseTurnsTheViewInTheSameFrameWithNoOvershoot) {
  join(DeviceId::keyboard);
  next.mouse.look_x = 333;
  next.mouse.look_y = -71;
  for (int frame = 0; frame < 60; ++frame) {
    frames();
    ASSERT_NEAR(shown_yaw(), -33.3, 0.001) << frame;
  }
  EXPECT_NEAR(value<Aim>().yaw, -33.3, 0.003);
  EXPECT_NEAR(value<Aim>().pitch, 7.1, 0.003);
  EXPECT_TRUE(controls->captures_mouse());
}

TEST_F(Playing, SensitivityAndInversionApply) {
  join(DeviceId::keyboard);
  settings.mouse_sensitivity = 50;
  settings.invert_mouse = true;
  next.mouse.look_x = next.mouse.look_y = -100;
  frames();
  EXPECT_EQ(controls->shown().seats[0].aim, Vec2(5, -5));
}

TEST_F(Playing, AStickTurnsItAndTheGameCanSetIt) {
  join(DeviceId{1});
  pad[Control::aim_right] = 1;
  frames(15);
  EXPECT_NEAR(shown_yaw(), -55, 0.01);
  pad = {};
  tap(Control::a);
  frames(60);
  EXPECT_NEAR(shown_yaw(), 90, 0.01);
  EXPECT_EQ(value<Aim>().yaw, 90);
}

TEST_F(Playing, ACameraOverTheShoulderKeepsOutOfWalls) {
  join(DeviceId{1});
  match->world().edit<AimCamera>(avatar)->distance = 5;
  frames(60);
  EXPECT_NEAR(stage.views()[0].eye.position.z, 9, 0.05);
  match->world().spawn(Position{0, 2, 7}, Shape{.size = {10, 4, 1}});
  frames(60);
  EXPECT_NEAR(stage.views()[0].eye.position.z, 6.5 - 0.35, 0.05);
}

TEST_F(Playing, TheGameReadsWhatTheMouseIsOverAndItsButton) {
  join(DeviceId::keyboard, true);
  const Entity crate = match->world().spawn(Position{3, 0.5F, 1}, Shape{});
  frames(60);
  click(*stage.project({3, 1, 1}));
  bool fired = false;
  for (int frame = 0; frame < 40 && !fired; ++frame, frames())
    fired = match->world().get<Input>(avatar)->right_trigger == 1;
  EXPECT_TRUE(fired);
  EXPECT_EQ(value<Pointer>().target, crate);
  EXPECT_LT(glm::distance(*on_plane(value<Pointer>(), {0, 1, 0}), Vec3(3, 1, 1)), 0.01);
}

TEST_F(Playing, APadMovesThePointerToo) {
  join(DeviceId{1}, true);
  pad[Control::aim_right] = 1;
  frames(10);
  pad = {};
  frames(40);
  EXPECT_GT(on_plane(value<Pointer>())->x, 3);
  EXPECT_TRUE(controls->shown().seats[0].cursor);
}

TEST_F(Playing, APadWorksAMenuWhoseFocusMovesAtOnce) {
  join(DeviceId{1});
  tap(Control::y);
  frames(60);
  EXPECT_EQ(focus(), Spot{widget<Toggle>()});
  tap(Control::a);
  for (int index = 0; index < 3; ++index) {
    tap(Control::down);
    EXPECT_EQ(focus(), (Spot{widget<ListBox>(), index}));
  }
  EXPECT_EQ(controls->shown().first_rows.at(widget<ListBox>()), 1);
  tap(Control::a);
  for (const Control step : {Control::move_up, Control::up, Control::up, Control::right, Control::a}) tap(step);
  ASSERT_TRUE(match->world().count<Menu>() == 1);
  frames(120);
  EXPECT_EQ(match->world().count<Menu>(), 0U);
  EXPECT_EQ(value<Player>().score, 3);
  EXPECT_EQ(value<Aim>().count, 0) << "the game saw a press that was meant for the menu";
}

TEST_F(Playing, AMouseWorksAMenuAndTypesIntoItsField) {
  join(DeviceId::keyboard);
  strike(SDL_SCANCODE_Y);
  frames(60);
  EXPECT_FALSE(controls->captures_mouse());
  click(middle_of({widget<Toggle>()}));
  click(middle_of({widget<ListBox>(), 1}));
  click(middle_of({widget<TextField>()}));
  next.typed = "a\x1b\u202Eb and more";
  strike(SDL_SCANCODE_RETURN);
  frames(120);
  EXPECT_TRUE(value<Toggle>().on);
  EXPECT_EQ(value<ListBox>().selected, 1);
  EXPECT_EQ(value<TextField>().text.view(), "ab and m");
}

TEST_F(Playing, ChatIsTypedHeardAndMuted) {
  join(DeviceId::keyboard);
  TestClient& bob = match->join("bob");
  strike(SDL_SCANCODE_T);
  next.typed = "hi [A]";
  strike(SDL_SCANCODE_TAB);
  strike(SDL_SCANCODE_RETURN);
  frames(120);
  bob.send(Say{"hello"});
  frames(60);
  ASSERT_EQ(chat.lines().size(), 2U);
  EXPECT_EQ(std::pair(chat.lines()[0].text, chat.lines()[0].to_team), std::pair(std::string("hi [A]"), true));
  ASSERT_EQ(chat.speakers().size(), 1U);
  chat.toggle_mute(chat.speakers().begin()->first);
  bob.send(Say{"again"});
  frames(60);
  EXPECT_EQ(chat.lines().size(), 1U);
}

TEST(ActionKeys, AllThatAGameMayChooseCanBeBoundAndAnyOtherIsRefused) {
  for (const std::string_view name : word_keys) EXPECT_TRUE(is_bindable(key_named(std::string(name)))) << name;
  for (const char character : character_keys) EXPECT_TRUE(is_bindable(key_named({character}))) << character;
  const GameDefinition mistyped{"mistyped", [](Game& game) { name_action(game, Button::a, "Fire", "Left Mouse"); }};
  EXPECT_THAT([&] { TestMatch{mistyped}; }, testing::ThrowsMessage<UsageError>(testing::HasSubstr("Mouse Left")));
}

TEST(Signs, ShowTheDeviceInUseAsItIsBound) {
  const std::vector<NamedAction> actions{{"righttrigger", "Fire", "mouse left"}, {"x", "Reload", "R"}};
  ClientSettings settings;
  const auto label = [&](const char* mark, bool keyboard) {
    const ButtonSigns signs = signs_for(settings.bindings_for("shooter", actions), actions, {keyboard});
    return std::ranges::find(signs, std::string_view(mark), &ButtonSign::mark)->label;
  };
  EXPECT_EQ(label("[Fire]", true), "Click");
  EXPECT_EQ(label("[Fire]", false), "RT");
  EXPECT_EQ(label("[X]", true), "R");
  settings.bindings.bind(Control::x, Control::y);
  settings.bind_key("shooter", actions, Control::x, key_of(MouseKey::wheel_up));
  EXPECT_EQ(label("[Reload]", false), "Y");
  EXPECT_EQ(label("[Reload]", true), "Wheel Up");
  EXPECT_EQ(settings.bindings_for("another", {}).keys[Control::x], SDL_SCANCODE_X);
}

}  // namespace
}  // namespace tickhall::detail
