// The code of docs/components.md and docs/replication.md, and tests that run it.
#include <gtest/gtest.h>
#include <manual.hpp>

#include <tickhall/testkit.hpp>

using namespace tickhall;

namespace manual::components {
namespace {

void take_hits(Events<Hit> hits, Query<Monster> monsters, Commands& commands) {
  for (const Hit& hit : hits) {
    Monster* monster = monsters.edit<Monster>(hit.victim);
    if (monster == nullptr) continue;
    monster->mood = Mood::angry;
    monster->health -= hit.damage;
    if (monster->health <= 0) commands.destroy(hit.victim);
  }
}

void set_up(Game& game) {
  game.use<manual::ManualSchema>();
  game.add_system(Phase::scoring, "take_hits", take_hits);
}

TEST(Components, HitsAngerAMonsterAndThenEndIt) {
  TestMatch match({"monsters", set_up});
  const Entity troll = match.world().spawn(Monster{.name = "troll"});
  match.world().emit(Hit{troll, 9});
  match.step();
  EXPECT_EQ(match.world().get<Monster>(troll)->mood, Mood::angry);
  match.world().emit(Hit{troll});
  match.step();
  EXPECT_FALSE(match.world().alive(troll));
}

TEST(Components, ATeamMateSeesOrdersButNotAHand) {
  TestMatch match({"cards", set_up});
  TestClient& ann = match.join("ann");
  TestClient& bob = match.join("bob");
  match.world().add(ann.avatar(), Team{1}, Hand{{3, 5}}, Orders{});
  match.world().add(bob.avatar(), Team{1});
  match.step(30);
  EXPECT_TRUE(ann.world().has<Hand>(ann.avatar()));
  EXPECT_TRUE(bob.world().has<Orders>(ann.avatar()));
  EXPECT_FALSE(bob.world().has<Hand>(ann.avatar()));
}

}  // namespace
}  // namespace manual::components
