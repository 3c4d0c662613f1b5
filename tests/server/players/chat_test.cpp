#include <tickhall/chat.hpp>

#include "server/players/party_match.hpp"

namespace tickhall::detail {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Chatting : public PartyMatch {
 protected:
  struct Ears {
    explicit Ears(TestClient& client)
        : all(client.world().listen<ChatLine>()), team(client.world().listen<TeamChatLine>()) {}

    std::vector<std::string> heard() {
      std::vector<std::string> lines;
      for (const ChatLine& line : all.read()) lines.push_back(std::string(line.name) + ": " + std::string(line.text));
      for (const TeamChatLine& line : team.read()) lines.push_back("team: " + std::string(line.text));
      return lines;
    }

    EventReader<ChatLine> all;
    EventReader<TeamChatLine> team;
  };

  void say(std::initializer_list<Say> lines) {
    for (const Say& line : lines) ann.send(line);
    match.step(20);
  }

  Ears rival{match.join("bob")};
  Ears mate{match.join("cat")};
  Ears watcher{match.join("dan", {.spectate = true})};
};

TEST_F(Chatting, ATeamsLinesReachNobodyElse) {
  say({{"hello"}, {"go left", true}});
  EXPECT_THAT(mate.heard(), ElementsAre("ann: hello", "team: go left"));
  EXPECT_THAT(rival.heard(), ElementsAre("ann: hello"));
  EXPECT_THAT(watcher.heard(), ElementsAre("ann: hello"));
}

TEST_F(Chatting, TheGameFiltersLinesAndBlankOnesAreDropped) {
  say({{" darn it "}, {"buy spam"}, {"   "}});
  EXPECT_THAT(rival.heard(), ElementsAre("ann: **** it"));
}

TEST_F(Chatting, FiveLinesComeAtOnceAndThenOneASecond) {
  say({{"1"}, {"2"}, {"3"}, {"4"}, {"5"}, {"6"}, {"7"}});
  EXPECT_EQ(rival.heard().size(), 5U);
  match.step(50);
  say({{"8"}, {"9"}});
  EXPECT_THAT(rival.heard(), ElementsAre("ann: 8"));
}

TEST_F(Chatting, TheGameAndTheHostCanEachSilenceAPlayer) {
  match.world().add(ann.avatar(), Silenced{});
  say({{"one"}});
  match.world().remove<Silenced>(ann.avatar());
  server_of(match).sanctions().set(Sanction::silenced, "ann", true);
  say({{"two"}});
  EXPECT_THAT(rival.heard(), IsEmpty());
  server_of(match).sanctions().set(Sanction::silenced, "ann", false);
  say({{"three"}});
  EXPECT_THAT(rival.heard(), ElementsAre("ann: three"));
}

}  // namespace
}  // namespace tickhall::detail
