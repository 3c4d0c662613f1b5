#include <tickhall/identity.hpp>

#include "hall/quick_play.hpp"
#include "protocol/player_key.hpp"
#include "server/players/party_match.hpp"
#include "support/files.hpp"

namespace tickhall::detail {
namespace {

using Identity = PartyMatch;
using party::Earn;
using party::Wallet;

TEST(PlayerKeys, AnIdLastsForOneServerAndAProofForOneConnection) {
  Introduction first{1};
  Introduction later = first;
  later.back() = 9;
  const Introduction elsewhere{2};
  const auto id = [](std::string_view secret, const Introduction& at) {
    return proven_player_id(prove_player(secret, at), at).value();
  };
  EXPECT_EQ(id("0123456789abcdef", first), "23f75efd1ecd864e6025fba39c1d1600")
      << "ids are stored, so they can never change";
  EXPECT_EQ(id("0123456789abcdef", first), id("0123456789abcdef", later));
  EXPECT_NE(id("0123456789abcdef", first), id("0123456789abcdef", elsewhere));
  EXPECT_NE(id("0123456789abcdef", first), id("1123456789abcdef", first));
  EXPECT_FALSE(proven_player_id(prove_player("0123456789abcdef", first), later));
}

TEST_F(Identity, EachSeatHasItsOwnId) {
  TestClient& pair = match.join("pair", {.seats = 2, .id = "p"});
  EXPECT_EQ(on<PlayerId>(pair).id.view(), "p");
  EXPECT_EQ(match.world().get<PlayerId>(pair.avatar(1))->id.view(), "p#2");
}

TEST_F(Identity, AKilledClientHasAllItsSeatsBackAtOnceAndANamesakeNone) {
  TestClient& pair = match.join("pair", {.seats = 2, .id = "p"});
  const std::pair avatars(pair.avatar(0), pair.avatar(1));
  pair.set_link({.outage = true});
  match.remove(pair);
  EXPECT_NE(match.join("pair").avatar(), avatars.first);
  TestClient& back = match.connect("pair", {.seats = 0, .id = "p"});
  match.step(15);
  EXPECT_EQ(std::pair(back.avatar(0), back.avatar(1)), avatars);
  EXPECT_EQ(match.world().count<Seat>(), 4U);
}

TEST_F(Identity, WatchingDoesNotTakeOnesOwnSeat) {
  match.join("ann", {.spectate = true, .id = "ann"});
  match.step(5);
  EXPECT_EQ(ann.client().state(), ClientState::playing);
}

TEST_F(Identity, ABannedIdIsRefusedUnderAnyName) {
  server_of(match).sanctions().set(Sanction::banned, "eve#2", true);
  EXPECT_THAT([&] { match.join("not eve", {.id = "eve"}); },
              testing::ThrowsMessage<UsageError>(testing::HasSubstr("banned")));
}

TEST_F(Identity, AnExpiredTicketLetsOnlyTheSameClientBackIn) {
  Room& room = server_of(match).room();
  std::vector<RoomNotice::Kind> outcomes;
  room.on_notice([&](const RoomNotice& notice) {
    if (notice.kind != RoomNotice::Kind::ended) outcomes.push_back(notice.kind);
  });
  room.admit(ConnectionId{100}, {.name = "bob", .resume_token = {1}}, {.player_id = "bob"}, {});
  room.admit(ConnectionId{101}, {.name = "bob", .resume_token = {2}}, {.player_id = "bob", .ticket_expired = true}, {});
  room.admit(ConnectionId{102}, {.name = "bob", .resume_token = {1}}, {.player_id = "bob", .ticket_expired = true}, {});
  room.on_notice({});
  EXPECT_THAT(outcomes,
              testing::ElementsAre(RoomNotice::Kind::joined, RoomNotice::Kind::refused, RoomNotice::Kind::resumed));
}

TEST_F(Identity, AProfileFollowsItsPlayerAndNobodyElse) {
  ann.send(Earn{7});
  match.step(3);
  match.remove(ann);
  EXPECT_EQ(on<Wallet>(match.join("ann")).coins, 0);
  EXPECT_EQ(on<Wallet>(match.join("anne", {.id = "ann"})).coins, 7);
}

TEST_F(Identity, ARankingHasTheBestOfThoseWhoAreThereAndOfThoseWhoHaveLeft) {
  for (const int coins : {9, 30, 4}) {
    TestClient& guest = match.join("guest " + std::to_string(coins));
    guest.send(Earn{coins});
    match.step(3);
    match.remove(guest);
  }
  ann.send(Earn{10});
  match.step(130);
  const Ranking& ranking = *match.world().get<Ranking>(match.world().query<const Ranking>().first());
  EXPECT_THAT(std::vector(ranking.places.begin(), ranking.places.end()),
              testing::ElementsAre(RankedPlayer{"player-2", "guest 30", 30}, RankedPlayer{"ann", "ann", 10}));
}

TEST_F(Identity, ARankingHasTheNameThatTheGameGave) {
  TestClient& rude = match.join("rude");
  rude.send(Earn{5});
  const auto leader = [&](std::string_view name) {
    const Ranking& ranking = *match.world().get<Ranking>(match.world().query<const Ranking>().first());
    return !ranking.places.empty() && ranking.places[0].name.view() == name;
  };
  ASSERT_TRUE(match.step_until([&] { return leader("rude"); }, 1000));
  match.world().edit<Player>(rude.avatar())->name = "****";
  EXPECT_TRUE(match.step_until([&] { return leader("****"); }, 1000));
}

TEST(Ranking, NeedsAProfileAndAFewPlaces) {
  EXPECT_THROW(best_by(&party::Tally::count, 3), UsageError);
  EXPECT_THROW(best_by(&Wallet::coins, 33), UsageError);
}

TEST(QuickPlay, TakesTheFullestRoomWithASeat) {
  std::vector<QuickCandidate> rooms{
      {"a", "g", 1, {0, 4}}, {"b", "g", 2, {1, 4}}, {"c", "g", 3, {1, 4}}, {"opening", "g", 2}};
  EXPECT_EQ(fullest_with_a_seat(rooms)->name, "b");
  rooms.back().connected = 4;
  rooms[0].connected = rooms[1].connected = 4;
  EXPECT_EQ(fullest_with_a_seat(rooms), nullptr);
}

TEST(Sanctions, VersionOneIsReadAndWrittenAsItAlwaysWas) {
  const std::string golden = test::text_in(test::source_path("tests/golden/players-1.txt"));
  Sanctions sanctions;
  ASSERT_TRUE(sanctions.read(golden));
  EXPECT_TRUE(sanctions.holds(Sanction::banned, "account 42#3"));
  EXPECT_FALSE(sanctions.holds(Sanction::silenced, "account 42"));
  EXPECT_EQ(sanctions.to_text(), golden);
  EXPECT_TRUE(sanctions.read(" Silenced\tbob  # for a week\n"));
  EXPECT_TRUE(sanctions.holds(Sanction::silenced, "bob"));
  EXPECT_THAT(sanctions.read("\nbaned bob").error().message, testing::StartsWith("2: "));
}

}  // namespace
}  // namespace tickhall::detail
