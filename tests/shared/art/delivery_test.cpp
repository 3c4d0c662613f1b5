// On the simulated clock, so a rate here is one of the protocol and not of the machine.
#include <gmock/gmock.h>

#include <tickhall/testkit.hpp>

#include "base/files.hpp"
#include "connection/connection.hpp"
#include "connection/session.hpp"
#include "game/simulation.hpp"
#include "support/art/sample_art.hpp"
#include "test_server.hpp"

namespace tickhall::detail {
namespace {

using namespace std::chrono_literals;

/// A WAV file of that many bytes, which no other size shares.
std::string wav_of(std::uint32_t bytes) {
  return "RIFF" + test::raw<std::uint32_t>({36 + bytes}) + "WAVEfmt " +
         test::raw<std::uint32_t>({16, 0x10001, 8000, 16000, 0x100002}) + "data" + test::raw<std::uint32_t>({bytes}) +
         std::string(bytes, 'x');
}

/// Its level's text is the name of a folder.
constexpr GameDefinition loading_game{"loading", [](Game& game) {
                                        game.assets().add_synth("beep", {{}});
                                        game.assets().load_sound("voice", game.level()->text + "/voice.wav");
                                        game.assets().load_music("music", game.level()->text + "/music.wav");
                                      }};

class Delivery : public testing::Test {
 protected:
  void start(std::uint32_t voice_bytes, std::uint32_t music_bytes = 2) {
    folder_.write("voice.wav", wav_of(voice_bytes));
    folder_.write("music.wav", wav_of(music_bytes));
    match_ = std::make_unique<TestMatch>(loading_game, MatchOptions{.level = folder_.path().string(), .budget = 128});
  }

  TestClient& connect(const LinkConditions& link = {.latency = 100ms}, std::uint64_t cap = 100'000'000) {
    TestClient& client = match_->connect("player" + std::to_string(++clients_), {.link = link});
    connection_of(client.client()).fetch_all_art(make_folder_cache(folder_ / "cache", cap));
    return client;
  }

  double seconds_until(const std::function<bool()>& done) {
    const Tick before = match_->tick();
    EXPECT_TRUE(match_->step_until(done));
    return static_cast<double>(match_->tick() - before) / 60;
  }
  double seconds_to_join(TestClient& client) {
    return seconds_until([&] { return client.client().joins() > 0; });
  }
  static bool has(TestClient& client, std::string_view name) {
    return connection_of(client.client()).session()->content().assets.pack->find_art(AssetId(name)) != nullptr;
  }
  std::vector<std::filesystem::path> cached() const { return list_files(folder_ / "cache", ".parcel"); }

  test::ScratchFolder folder_;
  std::unique_ptr<TestMatch> match_;
  int clients_ = 0;
};

TEST_F(Delivery, RunsFastOverALongPathAndFetchesNothingTheSecondTime) {
  start(20'000'000);
  EXPECT_LT(seconds_to_join(connect()), 3.5);
  TestClient& again = connect();
  EXPECT_LT(seconds_to_join(again), 0.7);
  EXPECT_EQ(again.client().stats().asset_bytes, 0U);
  EXPECT_TRUE(has(again, "voice"));
}

TEST_F(Delivery, StartsPlayBeforeTheMusicHasCome) {
  start(100'000, 3'000'000);
  TestClient& ann = connect({.latency = 50ms, .kilobits_per_second = 8000});
  float shown = 0;
  EXPECT_LT(seconds_until([&] {
              EXPECT_GE(ann.client().stats().loaded, std::exchange(shown, ann.client().stats().loaded));
              return ann.client().joins() > 0;
            }),
            1);
  EXPECT_EQ(shown, 1);
  EXPECT_FALSE(has(ann, "music"));
  EXPECT_LT(seconds_until([&] { return has(ann, "music"); }), 5);
}

TEST_F(Delivery, FillsANarrowLineButNotItsQueue) {
  start(2, 4'000'000);
  TestClient& ann = connect({.latency = 40ms, .kilobits_per_second = 4000});
  seconds_to_join(ann);
  match_->step(120);
  NetworkStats::Milliseconds longest{};
  EXPECT_LT(seconds_until([&] {
              longest = std::max(longest, ann.client().stats().round_trip);
              return has(ann, "music");
            }),
            8.5);
  EXPECT_LT(longest, 110ms) << "a full queue would add 200 ms";
}

TEST_F(Delivery, GetsThroughARoughAndANarrowPath) {
  start(3'000'000);
  EXPECT_LT(seconds_to_join(connect(
                {.latency = 200ms, .jitter = 30ms, .loss = 0.05F, .duplicates = 0.05F, .reordering = 0.05F}, 0)),
            10);
  EXPECT_LT(seconds_to_join(connect({.latency = 50ms, .longest_datagram = 600}, 0)), 5);
  EXPECT_LT(seconds_to_join(connect({.latency = 900ms}, 0)), 20);
}

TEST_F(Delivery, SharesTheHostsRateEvenly) {
  start(10'000'000);
  std::array<TestClient*, 4> clients{};
  for (TestClient*& client : clients) client = &connect({}, 0);
  EXPECT_GT(seconds_to_join(*clients[0]), 4 * 10.0 / 25);
  for (TestClient* client : clients) EXPECT_LT(seconds_to_join(*client), 0.3);
}

TEST_F(Delivery, FetchesADamagedCacheEntryAgain) {
  start(100'000);
  seconds_to_join(connect());
  const auto file = std::ranges::max(cached(), {}, [](const auto& one) { return file_size(one); });
  const std::string intact = test::text_in(file);
  for (const std::string& damaged : {intact.substr(0, 500), intact + "more", std::string(intact.size(), 'y')}) {
    ASSERT_TRUE(write_file(file, bytes_of(damaged)));
    TestClient& again = connect();
    seconds_to_join(again);
    EXPECT_NEAR(static_cast<double>(again.client().stats().asset_bytes), 100'000, 2000);
    EXPECT_TRUE(test::text_in(file) == intact);
  }
}

TEST_F(Delivery, KeepsTheCacheUnderItsCapAndLeavesOtherFiles) {
  const auto cache = make_folder_cache(folder_ / "cache", 250);
  const std::array parcels{make_parcel(Bytes(100, 1)), make_parcel(Bytes(100, 2)), make_parcel(Bytes(100, 3)),
                           make_parcel(Bytes(300, 4))};
  cache->keep(*parcels[0]);
  cache->keep(*parcels[1]);
  const auto own = folder_.write("cache/mine.parcel", "not the client's");
  for (const auto& file : cached()) last_write_time(file, std::filesystem::file_time_type::clock::now() - 1h);
  EXPECT_EQ(cache->find({"", parcels[0]->hash, 100}), parcels[0]->bytes);
  cache->keep(*parcels[2]);
  cache->keep(*parcels[3]);
  for (const int index : {0, 1, 2, 3})
    EXPECT_EQ(exists(parcel_file(folder_ / "cache", parcels[index]->hash)), index % 2 == 0) << index;
  EXPECT_TRUE(exists(own));
}

TEST_F(Delivery, AFullCacheMakesRoomForMoreThanOneParcel) {
  const auto cache = make_folder_cache(folder_ / "cache", 1000);
  for (std::uint8_t filling = 0; filling <= 100; ++filling) cache->keep(*make_parcel(Bytes(10, filling)));
  EXPECT_EQ(cached().size(), 90U);
}

TEST_F(Delivery, LeavesOutWhatAClientHasNoUseFor) {
  start(500'000, 600'000);
  TestClient& bot = match_->join("bot");
  match_->step(60);
  EXPECT_LT(bot.client().stats().asset_bytes, 100'000U);
  EXPECT_FALSE(bot.client().assets().empty());
}

TEST_F(Delivery, RoomsHoldOneCopy) {
  start(1000);
  const Assets& first = server_of(*match_).room().simulation().assets();
  const auto second = *Simulation::create(loading_game, {.level = LevelFile{"", folder_.path().string()}});
  EXPECT_EQ(&pack_of(first), &pack_of(second->assets()));
  EXPECT_EQ(store_of(first).blob(), store_of(second->assets()).blob());
}

}  // namespace
}  // namespace tickhall::detail
