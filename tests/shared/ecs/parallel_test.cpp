// One query on several cores.
#include <atomic>
#include <mutex>
#include <set>
#include <thread>

#include <gmock/gmock.h>

#include <tickhall/ecs.hpp>

#include "base/crew.hpp"

namespace tickhall {
namespace {

struct Charge {
  float value = 0;
};
struct Field {
  float strength = 0;
};
struct Shielded {};
struct Spark {
  static constexpr Kind tickhall_kind = Kind::event;
  int size = 0;
};

class Parallel : public testing::TestWithParam<int> {
 protected:
  Parallel() {
    detail::storage_of(world).use_crew(crew);
    for (int index = 0; index < 1000; ++index) {
      charged.push_back(world.spawn(Charge{static_cast<float>(index)}));
      if (index % 3 == 0) world.add(charged.back(), Shielded{});
    }
    source = world.spawn(Field{2});
  }

  template <class System>
  std::string refusal_of(System system) {
    world.add_system(Phase::movement, "mistaken", system);
    try {
      world.step();
    } catch (const std::exception& refusal) {
      return refusal.what();
    }
    return "nothing";
  }

  detail::Crew crew{static_cast<std::size_t>(GetParam())};
  World world;
  std::vector<Entity> charged;
  Entity source;
};

TEST_P(Parallel, VisitsEachOnceMayReadOthersAndCountsAllAsChanged) {
  world.add_system(
      Phase::movement, "charge", [](Query<Charge, Optional<const Shielded>> all, Query<const Field> fields) {
        all.each_parallel(
            [&](Charge& charge, const Shielded* shielded) {
              fields.each([&](const Field& field) { charge.value += shielded != nullptr ? 0 : field.strength; });
            },
            7);
      });
  world.add_system(Phase::scoring, "count", [](Changed<Charge> changed, const Time& time) {
    if (time.tick.value > 1) {
      EXPECT_EQ(changed.size(), 1000U);
    }
  });
  for (int tick = 0; tick < 3; ++tick) world.step();
  for (int index = 0; index < 1000; ++index)
    ASSERT_EQ(world.get<Charge>(charged[index])->value, index + (index % 3 == 0 ? 0 : 6));
}

TEST_P(Parallel, CutsSpansInTheSamePlacesAndUsesEveryCore) {
  std::mutex mutex;
  std::multiset<std::size_t> sizes;
  std::atomic<int> arrived = 0;
  world.query<Charge>().each_span_parallel(
      [&](std::span<const Entity> entities, std::span<Charge> charges) {
        for (++arrived; arrived < GetParam();) std::this_thread::yield();
        const std::scoped_lock lock(mutex);
        EXPECT_EQ(charged.at(static_cast<std::size_t>(charges.back().value)), entities.back());
        sizes.insert(charges.size());
      },
      300);
  EXPECT_THAT(sizes, testing::ElementsAre(34, 66, 300, 300, 300));
}

TEST_P(Parallel, RefusesCommands) {
  EXPECT_THAT(refusal_of([](Query<const Charge> all, Commands& commands) {
                all.each_parallel([&](const Charge&) { commands.spawn(Field{}); }, 10);
              }),
              testing::HasSubstr("only the components that it is given"));
  EXPECT_EQ(world.count<Field>(), 1U);
  EXPECT_TRUE(world.spawn(Field{})) << "the world is usable again";
}

TEST_P(Parallel, RefusesEventsEditsAndWalksThatWrite) {
  const auto in_parallel = [&](const auto& mistake) {
    world.query<const Charge>().each_parallel([&](const Charge&) { mistake(); }, 10);
  };
  const auto fields = world.query<Field>();
  EXPECT_THROW(in_parallel([&] { world.emit(Spark{}); }), UsageError);
  EXPECT_THROW(in_parallel([&] { world.edit<Field>(source); }), UsageError);
  EXPECT_THROW(in_parallel([&] { world.destroy(source); }), UsageError);
  EXPECT_THROW(in_parallel([&] { fields.each([](Field&) {}); }), UsageError);
  EXPECT_THROW(in_parallel([&] { in_parallel([] {}); }), UsageError);
}

TEST_P(Parallel, RefusesReadingWhatItWrites) {
  EXPECT_THAT(refusal_of([](Query<Charge> all, Query<const Charge> others) {
                all.each_parallel([&](Charge& charge) { charge = *others.get<Charge>(others.first()); }, 10);
              }),
              testing::ContainsRegex("writes .*Charge, so its callback cannot read"));
}

INSTANTIATE_TEST_SUITE_P(Cores, Parallel, testing::Values(1, 2, 4));

}  // namespace
}  // namespace tickhall
