// Profiles, bans and quick play on a real server.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <tickhall/chat_lines.hpp>
#include <tickhall/ecs.hpp>

#include "integration/hosting.hpp"
#include "support/party_game.hpp"

namespace tickhall::test {
namespace {

class Players : public testing::Test {
 protected:
  void start(const Arguments& more = {}, const char* state = "state") {
    Arguments arguments{"--state", folder / state, "--on-demand"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    server.emplace(arguments, Arguments{"TICKHALL_ADMIN_TOKEN=" + admin_token}, TICKHALL_PARTY_SERVER);
  }

  void crash() {
    server->process.kill();
    server->process.wait();
    server.reset();
  }

  Client& join(const std::string& name, const std::string& room = "main", bool quick = false) {
    Client& client =
        server->join_with({.room = room,
                           .name = name,
                           .prepare_world = [](World& world) { world.use<party::PartySchema, ChatSchema>(); },
                           .secret = name + " has a long secret",
                           .quick = quick});
    server->until([&] {
      return client.state() == ClientState::ended || client.world().has<party::Wallet>(client.seats()[0].avatar);
    });
    return client;
  }

  static int coins_of(const Client& client) {
    return client.world().get<party::Wallet>(client.seats()[0].avatar)->coins;
  }
  static int paid_in(const Client& client) { return client.world().singleton<party::Bank>().paid; }

  void earn(Client& client, int coins) {
    const int before = coins_of(client);
    ASSERT_TRUE(client.send(party::Earn{coins}));
    ASSERT_TRUE(server->until([&] { return coins_of(client) == before + coins; }));
  }

  std::string id_in_main() {
    return nlohmann::json::parse(server->admin({"list", "--json"}).output)["rooms"][0]["players"][0]["id"];
  }

  ScratchFolder folder;
  std::optional<Hosted> server;
};

TEST_F(Players, AfterACrashAProfileIsAsItWasAtTheLastSave) {
  start({"--save-interval", "3600"});
  Client& ann = join("ann");
  earn(ann, 5);
  ASSERT_EQ(server->admin({"save"}).status, 0);
  earn(ann, 100);
  crash();
  start();
  const Client& back = join("ann");
  EXPECT_EQ(std::pair(coins_of(back), paid_in(back)), std::pair(5, 5));
}

TEST_F(Players, ACrashBetweenTheSaveAndTheDatabaseLosesNothing) {
  start({"--save-interval", "3600"});
  std::filesystem::copy_file(folder / "state/profiles.db", folder / "before.db");
  Client& ann = join("ann");
  earn(ann, 5);
  ASSERT_EQ(server->admin({"save"}).status, 0);
  crash();
  for (const char* name : {"state/profiles.db", "state/profiles.db-journal"}) std::filesystem::remove(folder / name);
  std::filesystem::rename(folder / "before.db", folder / "state/profiles.db");
  start();
  EXPECT_EQ(coins_of(join("ann", "attic")), 5);
}

TEST_F(Players, WhoeverJoinsASecondRoomLeavesTheFirstWithEveryUpdate) {
  start({"--save-interval", "3600"});
  Client& first = join("ann");
  earn(first, 5);
  Client& second = join("ann", "attic");
  EXPECT_EQ(coins_of(second), 5);
  EXPECT_EQ(server->end_of(first), EndReason::replaced);
  EXPECT_EQ(first.ending().detail, "this player has joined another room");
  earn(second, 2);
  crash();
  start();
  const Client& back = join("ann");
  EXPECT_EQ(std::pair(coins_of(back), paid_in(back)), std::pair(5, 5));
}

TEST_F(Players, EveryLiveBackupHasAsManyCoinsInWalletsAsWerePaid) {
  start({"--save-interval", "1"});
  constexpr int backups = 3;
  for (int round = 0; round < backups; ++round) {
    Client& ann = join("ann", round % 2 == 0 ? "main" : "attic");
    earn(ann, 1 << round);
    if (round > 0) ann.leave();
    ASSERT_EQ(
        run("tickhall-server", {"backup", folder / ("backup" + std::to_string(round)), "--state", folder / "state"})
            .status,
        0);
  }
  crash();
  for (int round = 0; round < backups; ++round) {
    ASSERT_EQ(
        run("tickhall-server", {"restore", folder / ("backup" + std::to_string(round)), "--state", folder / "restored"})
            .status,
        0);
    start({}, "restored");
    const int paid_in_attic = paid_in(join("ann", "attic"));
    const Client& ann = join("ann");
    EXPECT_EQ(coins_of(ann), paid_in(ann) + paid_in_attic) << round;
    EXPECT_GE(coins_of(ann), (1 << round) - 1);
    crash();
  }
}

TEST_F(Players, AnOperatorExportsAndDeletesAProfile) {
  start({"--save-interval", "1"});
  Client& ann = join("ann");
  earn(ann, 5);
  const std::string id = id_in_main();
  ASSERT_TRUE(server->until([&] { return server->admin({"profile", id}).status == 0; }));
  EXPECT_EQ(
      nlohmann::json::parse(server->admin({"profile", id}).output)["games"]["party"]["components"]["Wallet"]["coins"],
      5);
  EXPECT_EQ(server->get("/status").body.find(id), std::string::npos);
  const int second = *ann.take_seat();
  ASSERT_TRUE(server->until([&] { return ann.seats()[second].id != SeatId::none; }));
  ASSERT_TRUE(ann.send(party::Earn{7}, second));
  ASSERT_TRUE(
      server->until([&] { return server->admin({"profile", id}).output.find(id + "#2") != std::string::npos; }));
  EXPECT_EQ(server->admin({"forget", id}).status, 0);
  EXPECT_EQ(server->end_of(ann), EndReason::kicked);
  EXPECT_THAT(server->admin({"profile", id}).errors, testing::HasSubstr("there is no profile"));
  EXPECT_EQ(coins_of(join("ann")), 0);
}

TEST_F(Players, ABanAndASilenceNameAnIdAndOutlastARestart) {
  start();
  Client& ann = join("ann");
  const std::string id = id_in_main();
  EXPECT_EQ(server->admin({"silence", "ann"}).status, 0);
  EXPECT_THAT(server->admin({"ban", "--id", "ann"}).errors, testing::HasSubstr("not a player's id"));
  EXPECT_EQ(server->admin({"ban", "--id", id, "--reason", "Rude"}).status, 0);
  EXPECT_EQ(server->end_of(ann), EndReason::banned);
  crash();
  start();
  EXPECT_EQ(join("ann").ending().reason, EndReason::banned);
  EXPECT_EQ(join("bob").state(), ClientState::playing);
  EXPECT_EQ(server->admin({"bans"}).output, id + "\n");
  EXPECT_EQ(server->admin({"silences"}).output, id + "\n");
  EXPECT_EQ(server->admin({"unban", id}).status, 0);
  EXPECT_EQ(server->admin({"unsilence", id}).status, 0);
  EXPECT_EQ(join("ann").state(), ClientState::playing);
}

TEST_F(Players, QuickPlayFillsListedRoomsAndOpensMore) {
  start({"--set", "seats=2"});
  join("loner", "unlisted");
  std::vector<std::string> rooms;
  for (const char* name : {"a", "b", "c", "d", "e", "c"}) rooms.push_back(join(name, "main", true).match().room);
  EXPECT_THAT(rooms, testing::ElementsAre("main", "main", "quick-1", "quick-1", "quick-2", "quick-1"));
  ASSERT_EQ(server->admin({"save"}).status, 0);
  crash();
  start({"--set", "seats=2"});
  ASSERT_TRUE(eventually([&] { return server->admin({"save"}).status == 0; }));
  EXPECT_EQ(join("c", "main", true).match().room, "quick-1");
  EXPECT_EQ(join("a", "main", true).match().room, "main");
}

TEST_F(Players, ARushOfBotsByQuickPlayAllGetSeatsAndSendCommands) {
  start({"--set", "seats=4", "--record", folder / "recordings"});
  const Process bots("tickhall-bots", {server->address, "--count", "10", "--quick"});
  const auto seats = [&] {
    std::vector<std::size_t> counts;
    const nlohmann::json status = server->status();
    for (const nlohmann::json& room : status["rooms"]) counts.push_back(room["players"].size());
    return counts;
  };
  EXPECT_TRUE(eventually([&] { return seats() == std::vector<std::size_t>{4, 4, 2}; }))
      << testing::PrintToString(seats());
  const Client& watcher = server->clients.emplace_back(
      *Client::connect({.server = server->address, .spectate = true, .known_servers = ""}));
  EXPECT_TRUE(server->until([&] {
    const nlohmann::json world = nlohmann::json::parse(watcher.world_json());
    return std::ranges::any_of(world["entities"], [](const nlohmann::json& entity) {
      return entity.contains("Tally") && entity["Tally"]["count"] > 0 && entity["tickhall.Aim"]["yaw"] != 0;
    });
  }));
  ASSERT_EQ(server->process.stop(), 0);
  for (const auto& file : std::filesystem::directory_iterator(folder / "recordings"))
    EXPECT_EQ(run(TICKHALL_PARTY_SERVER, {"replay", "verify", file.path()}).status, 0);
}

TEST(Help, ListsTheChosenGamesOptions) {
  EXPECT_THAT(run("tickhall-server", {"--help"}).output, testing::HasSubstr("cpu_players       0 to 16 (default 3)"));
  const std::string help = run("tickhall-server", {"--help", "--game", "swarm"}).output;
  EXPECT_THAT(help, testing::HasSubstr("Options of swarm"));
  EXPECT_THAT(help, testing::Not(testing::HasSubstr("cpu_stamina")));
}

}  // namespace
}  // namespace tickhall::test
