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

}  // namespace
}  // namespace tickhall::test
