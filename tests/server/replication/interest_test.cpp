#include <gtest/gtest.h>

#include "support/replication/churn.hpp"
#include "support/replication/rig.hpp"

namespace tickhall::test {
namespace {

using namespace detail;
using Departures = std::vector<std::pair<Entity, bool>>;

struct Interests : testing::Test {
  template <class T>
  bool holds(const RigClient& client, Entity entity) const {
    const std::optional<EntityView> view = client.replica.find(entity);
    return view && view->find(*rig.schema()->find(T::tickhall_name));
  }

  World world = cargo_world();
  Rig rig{world};
  Entity ann = world.spawn(Position{}, Team{1});
  Entity bob = world.spawn(Position{}, Team{1});
  Entity cy = world.spawn(Position{}, Team{2});
  RigClient& owner = rig.join({}, 0, {ann});
  RigClient& ally = rig.join({}, 0, {bob});
  RigClient& rival = rig.join({}, 0, {cy});
};

TEST_F(Interests, LeavingTheViewDiffersFromBeingDestroyed) {
  world.add(ann, Viewer{10});
  const Entity walker = world.spawn(Position{9, 0, 0});
  const Entity victim = world.spawn(Position{0, 9, 0});
  Departures departures;
  owner.replica.on_departure([&](Entity entity, bool destroyed) { departures.emplace_back(entity, destroyed); });
  rig.step(2);
  world.edit<Position>(walker)->x = 10.6F;
  rig.step();
  world.destroy(victim);
  rig.step(2);
  EXPECT_EQ(departures, (Departures{{walker, false}, {victim, true}}));

  world.edit<Position>(ann)->x = 1;
  rig.step();
  EXPECT_TRUE(holds<Position>(owner, walker));
}

TEST_F(Interests, BeingHiddenInASharedBlockDiffersFromBeingDestroyed) {
  const Entity spy = world.spawn(Position{}, Owner{ann});
  const Entity victim = world.spawn(Position{});
  Departures departures;
  rival.replica.on_departure([&](Entity entity, bool destroyed) { departures.emplace_back(entity, destroyed); });
  rig.step(2);
  world.add(spy, Visibility{VisibleTo::owner});
  world.destroy(victim);
  rig.step();
  EXPECT_EQ(departures, (Departures{{spy, false}, {victim, true}}));
  EXPECT_TRUE(holds<Position>(owner, spy));
}

TEST_F(Interests, DistanceSparesWhatIsOwnedPlacelessOrMarked) {
  world.add(ann, Viewer{10});
  const Entity far = world.spawn(Position{0, 0, 500});
  const Entity owned = world.spawn(Position{500, 0, 0}, Owner{ann});
  const Entity beacon = world.spawn(Position{500, 0, 0}, Visibility{.at_any_distance = true});
  const Entity placeless = world.spawn(Crate{});
  rig.step();
  EXPECT_FALSE(owner.replica.find(far));
  EXPECT_TRUE(owner.replica.find(owned) && owner.replica.find(beacon) && owner.replica.find(placeless));
}

TEST_F(Interests, AClientSeesRoundEachOfItsAvatarsAndASpectatorRoundTheGivenPoint) {
  world.add(ann, Viewer{5});
  world.add(bob, Viewer{5}, Position{-4000, 0, 0});
  world.singleton<SpectatorView>() = {{30, 0, 0}, 5};
  owner.avatars = {ann, bob};
  const RigClient& spectator = rig.join();
  const Entity by_bob = world.spawn(Position{-4003, 0, 0});
  const Entity between = world.spawn(Position{28, 0, 0});
  rig.step();
  EXPECT_TRUE(owner.replica.find(by_bob) && !owner.replica.find(between));
  EXPECT_EQ(spectator.replica.entity_count(), 1U);
  EXPECT_TRUE(spectator.replica.find(between));
}

TEST_F(Interests, ComponentsGoOnlyToTheirOwnerOrTeam) {
  const Entity unit = world.spawn(Position{}, Owner{ann}, Secret{1}, Orders{2});
  rig.step();
  EXPECT_TRUE(holds<Secret>(owner, unit) && holds<Orders>(owner, unit));
  EXPECT_TRUE(!holds<Secret>(ally, unit) && holds<Orders>(ally, unit));
  EXPECT_TRUE(!holds<Secret>(rival, unit) && !holds<Orders>(rival, unit) && holds<Position>(rival, unit));
  EXPECT_TRUE(rig.stats(owner).sharing);

  world.edit<Owner>(unit)->avatar = cy;
  rig.step(2);
  EXPECT_TRUE(holds<Secret>(rival, unit));
  EXPECT_TRUE(!holds<Secret>(owner, unit) && !holds<Orders>(ally, unit) && holds<Position>(owner, unit));
}

TEST_F(Interests, EntitiesGoOnlyToTheirOwnerOrTeam) {
  const Entity card = world.spawn(Crate{}, Orders{}, Owner{ann}, Visibility{VisibleTo::owner});
  const Entity flag = world.spawn(Crate{}, Team{1}, Visibility{VisibleTo::team});
  rig.step();
  EXPECT_TRUE(owner.replica.find(card) && owner.replica.find(flag));
  EXPECT_TRUE(!ally.replica.find(card) && ally.replica.find(flag));
  EXPECT_TRUE(!rival.replica.find(card) && !rival.replica.find(flag));
}

TEST_F(Interests, EventsGoByTheEntityThatTheyName) {
  world.add(bob, Viewer{10});
  const Entity hidden = world.spawn(Position{}, Owner{ann}, Visibility{VisibleTo::owner});
  const Entity far = world.spawn(Position{50, 0, 0});
  std::map<const RigClient*, std::string> heard;
  for (RigClient* client : {&owner, &ally, &rival}) {
    client->replica.on_event([&heard, client](const EventView& event) {
      heard[client] += std::to_string(event.value.lane(event.value.descriptor->name == "Bell" ? 0 : 2));
    });
  }
  rig.step();
  world.emit(Bell{1});
  world.emit(Bell{2, hidden});
  world.emit(Bell{3, far});
  world.emit(Whisper{cy, 4});
  world.destroy(hidden);
  rig.step();
  EXPECT_EQ(heard[&owner], "123");
  EXPECT_EQ(heard[&ally], "1");
  EXPECT_EQ(heard[&rival], "134");
}

/// Everything that a stranger is sent, in a match whose secrets follow from `seed`.
std::vector<Bytes> traffic_to_a_stranger(std::uint64_t seed, float radius) {
  World world = cargo_world();
  const Entity ann = world.spawn(Position{}, Secret{}, Orders{}, Team{1});
  const Entity spy = world.spawn(Position{}, Crate{}, Owner{ann}, Visibility{VisibleTo::team});
  Rig rig(world);
  std::vector<Bytes> sent;
  RigClient& stranger = rig.join({}, 0, {world.spawn(Position{}, Viewer{radius}, Team{2})});
  stranger.on_sent = [&](ByteView datagram) { sent.emplace_back(datagram.begin(), datagram.end()); };
  Rng rng{seed};
  for (int step = 0; step < 120; ++step) {
    if (rng.chance(0.2F)) world.add(ann, Secret{rng.below(1000)}, Orders{rng.below(1000)});
    if (rng.chance(0.2F)) world.add(spy, Position{rng.between(-9, 9), 0, 0});
    if (rng.chance(0.2F)) world.emit(Whisper{ann, rng.below(1000)});
    if (step % 20 == 0) world.edit<Position>(ann)->y += 1;
    rig.step();
  }
  return sent;
}

TEST(HiddenData, ChangesNotOneByteOfWhatOthersAreSent) {
  for (const float radius : {0.0F, 20.0F}) {
    EXPECT_GT(traffic_to_a_stranger(1, radius).size(), 20U);
    EXPECT_EQ(traffic_to_a_stranger(1, radius), traffic_to_a_stranger(2, radius));
  }
}

}  // namespace
}  // namespace tickhall::test
