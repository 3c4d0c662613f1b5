// Changed<T> is exact in tables of many chunks, for every size of value, and for listeners that run at different rates.
#include <array>
#include <set>

#include <gtest/gtest.h>

#include <tickhall/ecs.hpp>

#include "base/wide.hpp"

namespace tickhall::test {
namespace {

template <std::size_t Size>
struct Blob {
  std::array<std::uint8_t, Size> bytes{};
};

struct Moved {};

struct Heard {
  static constexpr Kind tickhall_kind = Kind::resource;
  std::array<std::multiset<Entity>, 2> by_listener;
};

template <class Value>
struct ChangesOfSize : testing::Test {
  template <std::size_t Listener>
  static void listen(Changed<Value> changed, Heard& heard) {
    for (const auto& [entity, value] : changed) heard.by_listener[Listener].insert(entity);
  }

  void write(Entity entity, Value& value) {
    ++value.bytes[random.below(value.bytes.size())];
    for (std::set<Entity>& entities : unheard) entities.insert(entity);
  }

  void disturb(World& world, const std::vector<Entity>& entities) {
    const float share = std::array{0.0F, 0.01F, 0.5F, 1.0F}[random.below(4)];
    const std::uint32_t first = random.below(600);
    world.each<Value>([&](Entity entity, Value& value) {
      if (entity.index() - first < 400 && random.chance(share)) write(entity, value);
    });
    std::vector<Entity> listed(60);
    for (Entity& entity : listed) entity = entities[random.below(entities.size())];
    world.query<Value>().each_of(listed, [&](Entity entity, Value& value) { write(entity, value); });
    for (int moves = 0; moves < 10; ++moves) {
      const Entity entity = entities[random.below(entities.size())];
      world.has<Moved>(entity) ? world.remove<Moved>(entity) : world.add(entity, Moved{});
    }
  }

  void check() {
    constexpr std::uint32_t slow = 3;
    World world;
    std::vector<Entity> entities(777);
    for (Entity& entity : entities) entity = world.spawn(Value{});
    world.add_system(Phase::input, "quick", listen<0>);
    world.add_system(Phase::input, "slow", listen<1>, {.every = slow});
    while (world.tick().value < slow) world.step();
    for (int tick = 0; tick < 24; ++tick) {
      disturb(world, entities);
      world.step();
      for (std::size_t listener = 0; listener < (world.tick().value % slow == 0 ? 2U : 1U); ++listener) {
        const std::set<Entity> expected = std::exchange(unheard[listener], {});
        ASSERT_EQ(std::exchange(world.singleton<Heard>().by_listener[listener], {}),
                  std::multiset(expected.begin(), expected.end()));
      }
    }
  }

  Rng random{sizeof(Value)};
  std::array<std::set<Entity>, 2> unheard;
};

using Sizes = testing::Types<Blob<3>, Blob<4>, Blob<8>, Blob<12>, Blob<16>, Blob<40>, Blob<300>>;
TYPED_TEST_SUITE(ChangesOfSize, Sizes, );

TYPED_TEST(ChangesOfSize, AreExactWithAndWithoutWideInstructions) {
  this->check();
  const bool wide = std::exchange(detail::use_wide_instructions, false);
  this->check();
  detail::use_wide_instructions = wide;
}

struct Orders {
  static constexpr Kind tickhall_kind = Kind::resource;
  std::vector<Entity> doomed;
};

struct Number {
  std::uint64_t value = 0;
};

/// Two worlds get the same orders: one as a run of commands, the other one at a time.
TEST(Changes, SurviveDestroyingManyAtOnceAsOneByOne) {
  using Told = std::vector<std::pair<Entity, std::uint64_t>>;
  std::array<World, 2> worlds;
  for (World& world : worlds) {
    world.add_system(Phase::input, "destroy", [](const Orders& orders, Commands& commands) {
      for (const Entity entity : orders.doomed) commands.destroy(entity);
    });
    world.add_system(Phase::scoring, "listen", [](Changed<Number, Moved> changed, Heard& heard) {
      for (const auto& [entity, number] : changed) heard.by_listener[0].insert(entity);
    });
  }
  const auto contents = [](World& world) {
    Told told;
    world.each<const Number>([&](Entity entity, const Number& number) { told.emplace_back(entity, number.value); });
    return told;
  };
  Rng random{1};
  std::vector<Entity> handles;
  for (int round = 0; round < 12; ++round) {
    for (int count = 0; count < 400; ++count) {
      const Number number{random.next()};
      const auto spawn = [&](World& world) {
        return round % 4 == 3 ? world.spawn(number, Moved{}) : world.spawn(number, Blob<40>{});
      };
      ASSERT_EQ(handles.emplace_back(spawn(worlds[0])), spawn(worlds[1]));
    }
    std::vector<Entity>& doomed = worlds[0].singleton<Orders>().doomed;
    doomed.assign(handles.end() - 400, handles.end() - 100);
    random.shuffle(doomed);
    for (int count = 0; count < 50; ++count) doomed.push_back(handles[random.below(handles.size())]);
    const Entity edited = handles[random.below(handles.size())];
    for (World& world : worlds) {
      if (auto* number = world.edit<Number>(edited)) ++number->value;
    }
    for (const Entity entity : doomed) worlds[1].destroy(entity);
    for (World& world : worlds) world.step();
    ASSERT_EQ(contents(worlds[0]), contents(worlds[1]));
    ASSERT_EQ(worlds[0].singleton<Heard>().by_listener, worlds[1].singleton<Heard>().by_listener);
  }
}

}  // namespace
}  // namespace tickhall::test
