// From SDL's virtual controllers and key events to the PadState of each seat.
#include <SDL.h>
#include <gtest/gtest.h>

#include "input/devices.hpp"
#include "input/local_seats.hpp"
#include "input/virtual_pad.hpp"

namespace tickhall::detail {
namespace {

class Seats : public testing::Test {
 protected:
  void load(std::string_view text) { script.emplace(*devices, *parse_pad_script(text)); }

  /// Runs one frame at this time, and returns the slots that were taken in it.
  std::vector<int> frame(double seconds = 0) {
    if (script) {
      EXPECT_TRUE(script->play_until(seconds));
    }
    InputFrame input = devices->next_frame();
    std::vector<int> taken = seats.admit(input, bindings);
    seats.read(input, bindings);
    return taken;
  }

  PadState pad_at(double seconds) {
    frame(seconds);
    return seats[0].value().pad;
  }

  static void key(Key code, bool down) {
    SDL_Event event{};
    event.type = down ? SDL_KEYDOWN : SDL_KEYUP;
    event.key.keysym.scancode = code;
    SDL_PushEvent(&event);
  }

  std::unique_ptr<Devices> devices = *Devices::open(Devices::Pads::virtual_only);
  std::optional<ScriptedPads> script;
  Bindings bindings;
  LocalSeats seats;
};

constexpr PadState holding_a{.buttons = button_bit(Button::a)};

TEST_F(Seats, TheFirstButtonPressJoinsAndTheGameDoesNotSeeIt) {
  load("0 0 plug\n0 0 leftx 1\n1 0 leftx 0\n1 0 a 1\n3 0 a 0\n4 0 a 1");
  EXPECT_TRUE(frame(0).empty());
  EXPECT_EQ(frame(1), std::vector{0});
  EXPECT_EQ(pad_at(2), PadState{});
  EXPECT_EQ(pad_at(3), PadState{});
  EXPECT_EQ(pad_at(4), holding_a);
}

TEST_F(Seats, TheFirstPadToPressCarriesOnInARestoredSeat) {
  seats.restore(0, DeviceId::keyboard);
  seats.restore(2, DeviceId::awaited);
  load("0 0 plug\n0 1 plug\n1 1 a 1\n2 0 a 1");
  EXPECT_TRUE(frame(1).empty());
  EXPECT_EQ(seats.slot_of(DeviceId{2}), 2);
  EXPECT_EQ(frame(2), std::vector{1});
}

TEST_F(Seats, TapsWithinOneFrameAllArrive) {
  load("0 0 plug\n0 0 b 1\n0 0 b 0\n1 0 a 1\n1 0 a 0\n1 0 a 1\n1 0 a 0");
  EXPECT_EQ(frame(0), std::vector{0});
  for (const PadState expected : {holding_a, PadState{}, holding_a, PadState{}, PadState{}}) {
    EXPECT_EQ(pad_at(1), expected);
  }
}

TEST_F(Seats, SticksHaveARoundDeadZoneAndTriggersRestAtZero) {
  load(
      "0 0 plug\n0 0 a 1\n1 0 leftx 0.24\n2 0 leftx 0.2\n2 0 lefty 0.2\n3 0 leftx -1\n3 0 lefty -1\n"
      "4 0 lefttrigger 0.6\n4 0 righttrigger 1\n4 0 righty 1");
  EXPECT_EQ(pad_at(1), PadState{});
  EXPECT_EQ(pad_at(2), (PadState{.left_x = 4, .left_y = 4}));
  EXPECT_EQ(pad_at(3), (PadState{.left_x = -90, .left_y = -90}));
  EXPECT_EQ(pad_at(4),
            (PadState{.left_x = -90, .left_y = -90, .right_y = 127, .left_trigger = 153, .right_trigger = 255}));
}

TEST_F(Seats, RepluggedPadsKeepTheirSeatsInAnyOrder) {
  load(
      "0 0 plug\n0 1 plug\n0 0 a 1\n0 1 a 1\n0 0 leftx 1\n1 0 unplug\n1 1 unplug\n"
      "2 1 plug\n2 0 plug\n2 0 a 1\n2 1 leftx -1");
  EXPECT_EQ(frame(0), (std::vector{0, 1}));
  EXPECT_EQ(pad_at(1), PadState{});
  EXPECT_FALSE(seats[0]->plugged);
  EXPECT_TRUE(frame(2).empty());
  EXPECT_EQ(seats[0]->pad, holding_a);
  EXPECT_EQ(seats[1]->pad, PadState{.left_x = -127});
}

TEST_F(Seats, AFifthPadWaitsUntilAnotherIsUnplugged) {
  load(
      "0 0 plug\n0 1 plug\n0 2 plug\n0 3 plug\n0 4 plug\n0 0 a 1\n0 1 a 1\n0 2 a 1\n0 3 a 1\n0 4 a 1\n"
      "1 2 unplug\n2 4 b 1");
  EXPECT_EQ(frame(0).size(), 4U);
  EXPECT_FALSE(seats.slot_of(DeviceId{5}));
  frame(1);
  EXPECT_TRUE(frame(2).empty());
  EXPECT_EQ(seats.slot_of(DeviceId{5}), 2);
}

TEST_F(Seats, TheKeyboardIsASeatThatReachesEveryControl) {
  key(SDL_SCANCODE_LALT, true);
  EXPECT_TRUE(frame().empty());
  key(SDL_SCANCODE_SPACE, true);
  key(SDL_SCANCODE_SPACE, false);
  EXPECT_EQ(frame(), std::vector{0});
  EXPECT_EQ(pad_at(0), PadState{});
  for (const Control control : game_controls) {
    ControlLevels levels;
    levels[control] = 1;
    key(bindings.keys[control], true);
    key(bindings.keys[control], false);
    EXPECT_EQ(pad_at(0), to_pad_state(levels, 0)) << control_name(control);
    EXPECT_EQ(pad_at(0), PadState{});
  }
}

TEST_F(Seats, RemappingSwapsWithTheControlThatHadTheSource) {
  bindings.bind(Control::a, Control::right_trigger);
  load("0 0 plug\n0 0 x 1\n1 0 righttrigger 1\n2 0 righttrigger 0\n2 0 a 1");
  frame(0);
  EXPECT_EQ(pad_at(1), holding_a);
  EXPECT_EQ(pad_at(2), PadState{.right_trigger = 255});
}

TEST_F(Seats, ThePressThatClosesAMenuIsHidden) {
  load("0 0 plug\n0 0 x 1\n1 0 a 1\n1 0 leftx 1");
  frame(0);
  ASSERT_TRUE(script->play_until(1));
  seats.rest(devices->next_frame(), bindings);
  EXPECT_EQ(seats[0]->pad, PadState{});
  EXPECT_EQ(pad_at(1), PadState{.left_x = 127});
}

TEST_F(Seats, RumbleReachesOnlyThePadThatIsNamed) {
  const auto first = *VirtualPad::plug("pad");
  const auto second = *VirtualPad::plug("pad");
  devices->pump();
  devices->rumble(DeviceId::keyboard, 1, 1, std::chrono::seconds(1));
  devices->rumble(DeviceId{2}, 2, 0.5F, std::chrono::seconds(1));
  EXPECT_EQ(first->motors(), (std::array<std::uint16_t, 2>{0, 0}));
  EXPECT_EQ(second->motors(), (std::array<std::uint16_t, 2>{0xFFFF, 0x7FFF}));
}

TEST(PadMappings, ThoseForThisSystemOrForAnyAreTaken) {
  const auto guid = [](char last) { return std::string("0300000034120000785") + last + "000000000000"; };
  const auto devices =
      *Devices::open(Devices::Pads::virtual_only,
                     "# Ours\n\n" + guid('1') + ",Here,a:b0,platform:" + SDL_GetPlatform() + ",\n" + guid('2') +
                         ",Anywhere,a:b0,\n" + guid('3') + ",Elsewhere,a:b0,platform:Amiga,\nnonsense");
  const auto is_known = [&](char last) {
    char* mapping = SDL_GameControllerMappingForGUID(SDL_JoystickGetGUIDFromString(guid(last).c_str()));
    const bool known = mapping != nullptr && std::string_view(mapping).starts_with(guid(last));
    SDL_free(mapping);
    return known;
  };
  EXPECT_TRUE(is_known('1') && is_known('2') && !is_known('3'));
}

}  // namespace
}  // namespace tickhall::detail
