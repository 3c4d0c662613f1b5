// A program of its own, so that it can run under ThreadSanitizer.
#include "base/crew.hpp"

#include <atomic>
#include <latch>
#include <set>
#include <thread>

#include <gtest/gtest.h>

#include "support/replication/churn.hpp"
#include "support/replication/rig.hpp"

namespace tickhall::test {
namespace {

using namespace detail;

TEST(Crew, GivesEachHandThatWorksAtOnceItsOwnNumber) {
  Crew crew(3, {});
  for (int job = 0; job < 20; ++job) {
    std::latch all_at_work(3);
    std::array<std::size_t, 3> hands{};
    crew.share(3, {}, [&](std::size_t part, std::size_t hand) {
      all_at_work.arrive_and_wait();
      hands[part] = hand;
    });
    ASSERT_EQ(std::set(hands.begin(), hands.end()), (std::set<std::size_t>{0, 1, 2}));
  }
}

TEST(Crew, PassesOnWhatAHelperThrowsAndCarriesOn) {
  Crew crew(2, {});
  std::latch both(2);
  const auto fail = [&](std::size_t /*part*/, std::size_t hand) {
    both.arrive_and_wait();
    if (hand == 1) throw UsageError("too large");
  };
  EXPECT_THROW(crew.share(2, {}, fail), UsageError);
  std::atomic<std::size_t> sum = 0;
  crew.share(100, {}, [&](std::size_t part, std::size_t /*hand*/) { sum += part; });
  EXPECT_EQ(sum, 4950U);
}

TEST(Crew, LeavesShortJobsAndASecondJobToTheirCallers) {
  Crew crew(2, std::chrono::milliseconds(1));
  std::atomic<int> done_by_caller = 0;
  const auto share_from_here = [&](Duration estimate) {
    crew.share(50, estimate, [&, caller = std::this_thread::get_id()](std::size_t /*part*/, std::size_t hand) {
      done_by_caller += hand == 0 && std::this_thread::get_id() == caller ? 1 : 0;
    });
  };
  share_from_here(std::chrono::microseconds(999));
  crew.share(2, std::chrono::seconds(1), [&](std::size_t, std::size_t) { share_from_here(std::chrono::seconds(1)); });
  EXPECT_EQ(done_by_caller, 150);
}

/// One capture and replicator of a world, with a client for each avatar and a spectator, on a perfect link.
struct Broadcast {
  Broadcast(World& world, std::span<const Entity> avatars, Crew& crew)
      : capture(world, crew), replicator(capture.schema(), {}, crew) {
    for (std::size_t client = 0; client <= avatars.size(); ++client) {
      clients.push_back({replicator.add_client()});
      replicator.set_avatars(clients.back().client, avatars.subspan(client, client < avatars.size() ? 1 : 0));
      replicas.emplace_back(schema_as_received(*capture.schema()));
    }
  }

  std::vector<Bytes> step(Tick tick) {
    const Instant now = Instant() + tick.value * std::chrono::milliseconds(16);
    std::vector<Bytes> sent;
    replicator.publish(capture.capture(tick));
    replicator.send(clients, now, [&](std::size_t client, std::span<const ByteView> datagrams) {
      for (const ByteView datagram : datagrams) {
        sent.emplace_back(datagram.begin(), datagram.end());
        EXPECT_TRUE(replicas[client].receive(datagram));
      }
    });
    for (std::size_t client = 0; client < clients.size(); ++client)
      EXPECT_TRUE(replicator.acknowledge(clients[client].client, replicas[client].acknowledgement(), now));
    return sent;
  }

  FrameCapture capture;
  Replicator replicator;
  std::vector<ClientNote> clients;
  std::deque<Replica> replicas;
};

TEST(Crew, SendsTheSameDatagramsAsOneThread) {
  World world = cargo_world();
  Churn churn(world, 300);
  Rng random{1};
  for (int count = 0; count < 34'000; ++count)
    world.spawn(Position{random.between(-90, 90), random.between(-90, 90), 0});
  std::vector<Entity> avatars(4);
  for (Entity& avatar : avatars) avatar = world.spawn(Position{random.between(-9, 9), 0, 0}, Viewer{12});
  churn.share_among(avatars);
  Crew crew(3, {});
  Broadcast helped(world, avatars, crew);
  Broadcast alone(world, avatars, Crew::alone());
  for (Tick tick{1}; tick.value <= 14; ++tick) {
    churn.step();
    world.each<Position>([&](Position& position) { position.x += position.y / 200; });
    ASSERT_EQ(helped.step(tick), alone.step(tick)) << "at tick " << tick.value;
  }
  EXPECT_GT(helped.replicas.front().entity_count(), 300U);
  EXPECT_LT(helped.replicas.front().entity_count(), 1000U);
}

}  // namespace
}  // namespace tickhall::test
