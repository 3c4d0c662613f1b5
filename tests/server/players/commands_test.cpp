#include <tickhall/aim.hpp>
#include <tickhall/chat_lines.hpp>
#include <tickhall/identity.hpp>
#include <tickhall/test_replay.hpp>

#include "base/files.hpp"
#include "frame/world_json.hpp"
#include "replay/replay_output.hpp"
#include "server/players/party_match.hpp"
#include "support/files.hpp"

namespace tickhall::detail {
namespace {

using Commanding = PartyMatch;
using party::Count;
using party::Tally;

TEST_F(Commanding, TenThousandArriveOnceAndInOrderOverATerribleLink) {
  ann.set_link({.latency = 100ms, .jitter = 30ms, .loss = 0.25F, .duplicates = 0.25F, .reordering = 0.25F});
  for (std::uint32_t number = 1; number <= 10'000; ++number) ann.send(Count{number});
  ASSERT_TRUE(match.step_until([&] { return ann.client().commands_waiting() == 0; }, 200'000));
  EXPECT_EQ(on<Tally>(ann), (Tally{10'000, 10'000, 0}));
  RecordProperty("seconds", static_cast<int>(match.tick().value / 60));
}

TEST_F(Commanding, NoneIsLostOrRepeatedAcrossReconnectsAndARestart) {
  ann.set_link({.latency = 200ms, .loss = 0.1F});
  for (std::uint32_t number = 1; number <= 900; ++number) ann.send(Count{number});
  for (int round = 0; round < 4; ++round) {
    match.step(20 + 7 * round);
    const int joins = ann.client().joins();
    if (round == 2) {
      match.stop_server();
      match.start_server();
    } else {
      ann.change_port();
    }
    ASSERT_TRUE(match.step_until([&] { return ann.client().joins() > joins; }));
  }
  ASSERT_GT(ann.client().commands_waiting(), 0U);
  ASSERT_TRUE(match.step_until([&] { return ann.client().commands_waiting() == 0; }));
  EXPECT_EQ(on<Tally>(ann), (Tally{900, 900, 0}));
}

TEST_F(Commanding, TheRoomTakesSixtyASecond) {
  for (std::uint32_t number = 1; number <= 1000; ++number) ann.send(Count{number});
  match.step(300);
  EXPECT_NEAR(on<Tally>(ann).count, 64 + 300, 5);
}

TEST_F(Commanding, EachSeatSendsAsItselfWhateverItClaims) {
  TestClient& pair = match.join("pair", {.seats = 2});
  ASSERT_TRUE(
      pair.client().send_json("Count", R"({"number": 5, "sender": )" + std::to_string(ann.avatar().id) + "}", 1));
  match.step(5);
  EXPECT_EQ(match.world().get<Tally>(pair.avatar(1))->last, 5U);
  EXPECT_EQ(on<Tally>(ann).count + on<Tally>(pair).count, 0U);
}

TEST_F(Commanding, TheLibraryRefusesWhatTheRoomWould) {
  const auto refusal = [&](const char* name, const char* json, int slot = 0) {
    return ann.client().send_json(name, json, slot).error().message;
  };
  EXPECT_EQ(refusal("Tally", "{}"), "the game has no command \"Tally\"");
  EXPECT_THAT(refusal("Count", R"({"number": -1})"), testing::HasSubstr("Count.number must be a whole number"));
  EXPECT_EQ(refusal("Count", R"({"note": "a\nb"})"), "Count.note holds control characters");
  EXPECT_THAT(refusal("Count", "{}", 1), testing::HasSubstr("has a seat"));
  EXPECT_THROW(ann.send(Tally{}), UsageError);
}

/// A connection that sends whatever a test likes.
class RogueCommands : public PartyMatch {
 protected:
  RogueCommands() {
    raw_->connect();
    step();
    for (const ClientMessage& message : {ClientMessage(Hello{.name = "eve"}), ClientMessage(SeatRequest{1})}) {
      send(message);
      step();
    }
    EXPECT_EQ(match.world().count<Seat>(), 2U);
  }

  void send(const ClientMessage& message) { raw_->send(Channel::reliable, encode_client_message(message)); }

  void step() {
    for (int tick = 0; tick < 10; ++tick) {
      raw_->flush();
      match.step();
      while (const auto event = raw_->poll()) {
        if (event->kind != ConnectionEvent::Kind::message || event->channel != Channel::reliable) continue;
        const ServerMessage message = *decode_server_message(event->data);
        if (const auto* ending = std::get_if<Ending>(&message)) goodbye_ = ending->reason;
      }
    }
  }

  void expect_only_the_sender_ends(EndReason reason) {
    ann.send(Count{1});
    step();
    EXPECT_EQ(goodbye_, reason);
    EXPECT_EQ(match.world().count<Seat>(), 1U);
    EXPECT_EQ(on<Tally>(ann).count, 1U);
  }

  std::unique_ptr<SimulatedClient> raw_ = server_of(match).network().add_client();
  std::optional<EndReason> goodbye_;
};

TEST_F(RogueCommands, AFloodEndsOnlyItsSender) {
  for (int count = 0; count < 500; ++count) send(SentCommand{0, "Count", "{}"});
  expect_only_the_sender_ends(EndReason::too_many_messages);
}

class MalformedCommand : public RogueCommands, public testing::WithParamInterface<int> {};

TEST_P(MalformedCommand, EndsOnlyItsSender) {
  const std::array<SentCommand, 7> commands{
      {{0, "Count", "{"},
       {0, "Bank", "{}"},
       {4, "Count", "{}"},
       {0, "Count", R"({"note": "\u001b[2J"})"},
       {0, "Count", R"({"note": "seventeen letters"})"},
       {0, "Count", R"({"numbr": 1})"},
       {0, "Count", R"({"number":)" + std::string(2000, '[') + std::string(2000, ']') + "}"}}};
  send(commands.at(GetParam()));
  expect_only_the_sender_ends(EndReason::protocol_error);
}

INSTANTIATE_TEST_SUITE_P(Each, MalformedCommand, testing::Range(0, 7));

TEST_F(Commanding, AMatchWithAimCommandsAndProfilesRunsAgainWithoutADatabase) {
  ann.send(party::Earn{5});
  match.step(5);
  match.remove(ann);
  const test::ScratchFolder folder;
  TestRecorder recorder(match, folder.path());
  TestClient& back = match.join("ann", {.link = {.latency = 80ms, .loss = 0.1F}, .id = "ann"});
  for (int tick = 0; tick < 200; ++tick) {
    back.aim(static_cast<float>(tick) * 3.3F, static_cast<float>(tick % 40));
    if (tick % 50 == 0) back.send(party::Earn{1});
    if (tick == 70) back.send(Say{"hello"});
    match.step();
  }
  const Entity avatar = back.avatar();
  EXPECT_EQ(on<party::Wallet>(back).coins, 9);
  match.stop_server();
  const std::filesystem::path file = recorder.files().at(0);
  EXPECT_EQ(TestReplay(test::party_game, file).difference(), "");

  Rerun rerun = *Rerun::open(file, {&test::party_game, 1});
  const WhyQuestion question{avatar, "Wallet", rerun.final_tick(), 500};
  EXPECT_THAT(why_text(question, *ask_why(rerun, question)),
              testing::AllOf(testing::HasSubstr(R"(sends Earn {"coins": 1})"),
                             testing::HasSubstr(R"(brings its Wallet {"coins":)"), testing::HasSubstr("yaw ")));
}

TEST(Golden, ARecordingOfFormatTwoPlaysWhole) {
  const std::filesystem::path file = test::source_path("tests/golden/recording-2.tickhall");
  RecordingReader reader = *RecordingReader::open(file);
  EXPECT_EQ(world_json(*reader.frame(reader.last_tick())),
            test::text_in(test::source_path("tests/golden/recording-2.json")));
  TestReplay replay(test::party_game, file);
  replay.run_to_end();
  const Entity avatar = replay.world().query<const Player>().first();
  EXPECT_EQ(replay.world().get<party::Wallet>(avatar)->coins, 12);
  EXPECT_EQ(replay.world().get<Aim>(avatar)->yaw, -45);
}

TEST_F(Commanding, AGamesTypeKeepsItsNameAndValuesBesideTheEnginesOfThatName) {
  ann.pad().tap(Button::y);
  match.step(5);
  match.stop_server();
  match.start_server();
  ASSERT_TRUE(match.step_until([&] { return ann.client().joins() == 2; }));
  match.step(10);
  EXPECT_THAT(ann.client().world_json(), testing::AllOf(testing::HasSubstr(R"("Menu": {"dish": 7})"),
                                                        testing::HasSubstr(R"("tickhall.Menu": {"columns": 2)")));
}

}  // namespace
}  // namespace tickhall::detail
