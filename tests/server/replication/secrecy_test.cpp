// Random games of secrets, attachments and events, over bad links and tight budgets. Nothing hidden reaches a client,
// and no event comes before an entity that it names and that the client gets.
#include <map>
#include <ranges>
#include <set>

#include <cargo.hpp>
#include <duel.hpp>
#include <gtest/gtest.h>

#include <tickhall/components.hpp>
#include <tickhall/presentation.hpp>
#include <tickhall/replication.hpp>

#include "mirror/mirror.hpp"
#include "support/replication/churn.hpp"
#include "support/replication/rig.hpp"

namespace tickhall::test {
namespace {

using namespace std::chrono_literals;

/// An entity's rights and place never change, so whether a client may ever know of it is plain.
struct Thing {
  int owner = -1;
  VisibleTo shown = VisibleTo::everyone;
  Entity parent;
  bool far = false;
};

struct Onlooker {
  /// What one layer of a client has been given, in order.
  struct Ledger {
    void note_entity(Entity entity) { EXPECT_FALSE(had.insert(entity).second && named.contains(entity)) << entity.id; }

    std::set<Entity> had;
    std::set<Entity> named;
    std::vector<std::uint32_t> events;
  };

  explicit Onlooker(RigClient& joined) : client(joined) {
    shown.use<CargoSchema, DuelSchema, ComponentsSchema, PresentationSchema>();
    mirror.emplace(client.replica, shown);
  }

  RigClient& client;
  World shown;
  std::optional<detail::Mirror> mirror;
  Ledger exact;
  Ledger drawn;
  std::vector<std::uint32_t> due;
};

class RandomGame : public testing::TestWithParam<int> {
 protected:
  static constexpr int players = 4;

  RandomGame() {
    world.use<DuelSchema, PresentationSchema>();
    rig.emplace(world, 1, GetParam());
    for (int player = 0; player < players; ++player) {
      const Entity avatar = world.spawn(Player{}, Position{}, Team{static_cast<std::uint16_t>(1 + player / 2)});
      if (random.chance(0.4F)) world.add(avatar, Viewer{20});
      things[avatar] = {.owner = player};
      avatars.push_back(avatar);
      const LinkConditions link{.latency = 20ms * random.below(8),
                                .jitter = 20ms * random.below(3),
                                .loss = 0.1F * static_cast<float>(random.below(3)),
                                .reordering = 0.1F * static_cast<float>(random.below(2))};
      watch(onlookers.emplace_back(rig->join(link, random.chance(0.5F) ? 96 : 0, {avatar})));
    }
    for (int one = 0; one < 300; ++one) things[crowd.emplace_back(world.spawn(Position{}))] = {};
  }

  static void watch(Onlooker& onlooker) {
    onlooker.client.replica.on_event([&](const detail::EventView& view) {
      Duel duel;
      view.value.read(reinterpret_cast<std::byte*>(&duel));
      onlooker.exact.events.push_back(duel.number);
      for (const Entity entity : {duel.first, duel.second}) {
        if (onlooker.client.replica.find(entity)) onlooker.exact.note_entity(entity);
        onlooker.exact.named.insert(entity);
      }
    });
  }

  bool may_know(int player, Entity entity) {
    const Thing& thing = things.at(entity);
    if (thing.owner == player) return true;
    const bool allowed =
        thing.shown == VisibleTo::everyone || (thing.shown == VisibleTo::team && thing.owner / 2 == player / 2);
    return allowed && !(thing.far && world.has<Viewer>(avatars[player])) &&
           (!thing.parent || may_know(player, thing.parent));
  }

  Entity any_thing() { return made[made.size() - 1 - random.below(std::min<std::size_t>(made.size(), 12))]; }

  void spawn() {
    Thing thing{static_cast<int>(random.below(players)),
                static_cast<VisibleTo>(random.chance(0.5F) ? 0 : random.below(3))};
    const Entity parent = made.empty() ? Entity{} : any_thing();
    const Entity entity = world.spawn(Stamped{}, Owner{avatars[thing.owner]}, Visibility{thing.shown});
    if (world.alive(parent) && random.chance(0.4F)) {
      world.add(entity, Attached{thing.parent = parent});
    } else {
      thing.far = random.chance(0.3F);
      world.add(entity, Position{thing.far ? 100.0F : 1.0F, 0, 0});
    }
    things[made.emplace_back(entity)] = thing;
  }

  /// With all that is attached to it.
  void destroy(Entity entity) {
    world.destroy(entity);
    for (const Entity child : made) {
      if (world.alive(child) && things[child].parent == entity) destroy(child);
    }
  }

  void play() {
    if (made.empty() || random.chance(0.4F)) spawn();
    if (random.chance(0.25F)) destroy(any_thing());
    if (!random.chance(0.4F)) return;
    const Duel duel{any_thing(), any_thing(), ++last_number};
    world.emit(duel);
    for (int player = 0; player < players; ++player) {
      if (may_know(player, duel.first)) onlookers[player].due.push_back(duel.number);
    }
  }

  void step() {
    for (const Entity one : crowd) world.edit<Position>(one)->x = random.between(-5, 5);
    rig->step();
    for (int player = 0; player < players; ++player) {
      Onlooker& onlooker = onlookers[player];
      onlooker.client.replica.each([&](const detail::EntityView& view) {
        if (onlooker.exact.had.contains(view.entity())) return;
        EXPECT_TRUE(may_know(player, view.entity())) << view.entity().id;
        onlooker.exact.note_entity(view.entity());
      });
      auto duels = onlooker.shown.listen<Duel>();
      onlooker.mirror->show(onlooker.client.replica.tick().value - 3.0);
      onlooker.shown.each<With<Stamped>>([&](Entity entity) { onlooker.drawn.note_entity(entity); });
      for (const Duel& duel : duels.read()) {
        onlooker.drawn.events.push_back(duel.number);
        onlooker.drawn.named.insert({duel.first, duel.second});
      }
    }
  }

  Rng random{static_cast<std::uint64_t>(GetParam())};
  World world = cargo_world();
  std::optional<Rig> rig;
  std::vector<Entity> avatars;
  std::vector<Entity> crowd;
  std::vector<Entity> made;
  std::map<Entity, Thing> things;
  std::deque<Onlooker> onlookers;
  std::uint32_t last_number = 0;
};

TEST_P(RandomGame, KeepsItsSecretsAndItsOrder) {
  for (int tick = 0; tick < 300 && !HasFailure(); ++tick) {
    play();
    step();
  }
  const auto has_all = [&](int player) {
    const Onlooker& onlooker = onlookers[player];
    const auto is_right = [&](Entity one) {
      return onlooker.shown.alive(one) == (world.alive(one) && may_know(player, one));
    };
    return onlooker.drawn.events.size() >= onlooker.due.size() && std::ranges::all_of(made, is_right);
  };
  for (int tick = 0; tick < 60 || (tick < 1200 && !std::ranges::all_of(std::views::iota(0, players), has_all)); ++tick)
    step();
  for (int player = 0; player < players; ++player) {
    const Onlooker& onlooker = onlookers[player];
    EXPECT_GT(onlooker.due.size(), 10U);
    EXPECT_EQ(onlooker.exact.events, onlooker.due);
    EXPECT_EQ(onlooker.drawn.events, onlooker.due);
    for (const Entity entity : made) {
      EXPECT_EQ(onlooker.shown.alive(entity), world.alive(entity) && may_know(player, entity)) << entity.id;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomGame, testing::Range(1, TICKHALL_SANITIZED ? 7 : 25));

}  // namespace
}  // namespace tickhall::test
