#include <gtest/gtest.h>

#include "parts.hpp"

namespace tickhall::test {
namespace {

template <char Letter>
void say(Log& log) {
  log.text += Letter;
}

TEST(Systems, RunByPhaseThenRegistrationUnlessToldOtherwise) {
  World world;
  world.add_system(Phase::presentation, "g", say<'g'>);
  world.add_system(Phase::scoring, "f", say<'f'>);
  world.add_system(Phase::physics, "e", say<'e'>);
  world.add_system(Phase::movement, "d", say<'d'>, {.after = {"c", "a"}});
  world.add_system(Phase::movement, "c", say<'c'>);
  world.add_system(Phase::input, "b", say<'b'>);
  world.add_system(Phase::input, "a", say<'a'>, {.before = {"b"}});
  EXPECT_EQ(step(world), "abcdefg");
  world.remove_system("c");
  EXPECT_EQ(step(world), "abdefg");
}

TEST(Systems, ACycleNamesItsSystems) {
  World world;
  world.add_system(Phase::input, "bystander", say<'x'>);
  world.add_system(Phase::input, "hen", say<'h'>, {.after = {"egg"}});
  world.add_system(Phase::input, "egg", say<'e'>, {.after = {"hen"}});
  EXPECT_EQ(usage_error_of([&] { world.step(); }),
            R"(systems wait for each other in a cycle: "hen" runs after "egg" runs after "hen")");
}

TEST(Systems, MisnamedAndRepeatedSystemsAreRefused) {
  World world;
  world.add_system(Phase::input, "steer", say<'s'>);
  EXPECT_EQ(usage_error_of([&] { world.add_system(Phase::input, "steer", say<'s'>); }),
            R"(there is already a system named "steer")");
  world.add_system(Phase::input, "move", say<'m'>, {.after = {"stear"}});
  EXPECT_EQ(usage_error_of([&] { world.step(); }), R"(there is no system named "stear"; did you mean "steer"?)");
}

struct Hit {
  static constexpr Kind tickhall_kind = Kind::event;
  int damage = 0;
};

void hear_hits(Events<Hit> hits, Log& log) {
  for (const Hit& hit : hits) log.add("hit", hit.damage);
}

TEST(Systems, ALateOrResumedSystemStartsAfresh) {
  World world;
  const Entity first = world.spawn(Health{1});
  world.spawn(Health{2});
  world.step();
  world.add_system(Phase::input, "fresh", [](SystemRun run, Log& log) { log.add(run.afresh ? "afresh" : "again"); });
  world.add_system(Phase::input, "watch", watch_health);
  world.add_system(Phase::input, "hear", hear_hits);
  EXPECT_EQ(step(world), "afresh +1 +2");
  EXPECT_EQ(step(world), "again");
  for (const char* name : {"fresh", "watch", "hear"}) world.pause_system(name);
  world.destroy(first);
  world.emit(Hit{1});
  EXPECT_EQ(step(world), "");
  for (const char* name : {"fresh", "watch", "hear"}) world.resume_system(name);
  EXPECT_EQ(step(world), "afresh +2");
}

TEST(Systems, TheWorldReportsNamesAccessAndTime) {
  World world;
  world.add_system(Phase::physics, "drain", [](Query<Health, const Mana, Not<Frozen>>, const Time&, Emit<Hit>) {});
  world.step();
  world.step();
  const SystemInfo info = world.systems().at(0);
  EXPECT_EQ(info.name, "drain");
  EXPECT_EQ(info.access, (std::vector<SystemAccess>{
                             {"Health", true}, {"Mana", false}, {"Frozen", false}, {"Time", false}, {"Hit", true}}));
  EXPECT_EQ(info.runs, 2U);
  EXPECT_GT(info.total_time, info.last_time);
}

TEST(Systems, EachReaderSeesEachEventOnceInOrder) {
  World world;
  world.add_system(Phase::input, "early", hear_hits);
  world.add_system(Phase::movement, "send", [](Emit<Hit> emit, const Time& time, Log& log) {
    log.add("|");
    if (time.tick.value <= 2) {
      for (const int part : {1, 2}) emit({static_cast<int>(time.tick.value) * 10 + part});
    }
  });
  world.add_system(Phase::scoring, "slow", hear_hits, {.every = 3});
  EventReader<Hit> outside = world.listen<Hit>();
  EXPECT_EQ(step(world), "|");
  EXPECT_EQ(step(world), "hit11 hit12 |");
  EXPECT_EQ(step(world), "hit21 hit22 | hit11 hit12 hit21 hit22");
  EXPECT_EQ(step(world), "|");
  EXPECT_EQ(outside.read().size(), 4U);
  EXPECT_TRUE(outside.read().empty());
}

TEST(Systems, AThrowingSystemsCommandsAreDropped) {
  World world;
  world.add_system(Phase::input, "fail", [](Commands& commands) {
    commands.spawn(Health{});
    throw UsageError("broken");
  });
  EXPECT_EQ(usage_error_of([&] { world.step(); }), "broken");
  world.remove_system("fail");
  world.add_system(Phase::input, "idle", [](Commands&) {});
  world.step();
  EXPECT_EQ(world.size(), 0U);
}

}  // namespace
}  // namespace tickhall::test
