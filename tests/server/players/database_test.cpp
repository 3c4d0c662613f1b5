#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/files.hpp"
#include "players/profile_store.hpp"
#include "storage/resume.hpp"
#include "support/files.hpp"
#include "support/kept_log.hpp"
#include "support/party_game.hpp"

namespace tickhall::detail {
namespace {

class Profiles : public testing::Test {
 protected:
  static Profile wallet(std::int64_t revision, const std::string& json, const std::string& id = "ann") {
    return {id, "Ann", revision, revision * 11, {{"Wallet", json}}, SeatId{1}};
  }

  std::string stored(const std::string& id = "ann") { return store.lease("party", id)->loaded.parts["Wallet"]; }
  void commit(const Profile& profile) {
    store.commit(std::array{HeldProfile{store.lease("party", profile.player_id), profile}});
  }

  test::ScratchFolder folder;
  test::KeptLog kept;
  ProfileStore store{folder / "profiles.db", [](const std::function<void()>& job) { job(); }, kept.log};
};

TEST_F(Profiles, OneRoomHasAProfileAtATimeAndIsToldWhenItIsWanted) {
  std::shared_ptr<ProfileLease> first = store.lease("party", "ann");
  EXPECT_TRUE(store.lease("another game", "ann"));
  EXPECT_FALSE(first->wanted);
  EXPECT_FALSE(store.lease("party", "ann"));
  EXPECT_TRUE(first->wanted);
  first.reset();
  EXPECT_TRUE(store.lease("party", "ann"));
}

TEST_F(Profiles, ASaveThatIsAheadOfTheDatabaseBringsItUpToDate) {
  commit(wallet(1, R"({"coins":1})"));
  EXPECT_TRUE(store.restore("party", std::array{wallet(2, R"({"coins":2})")})->at(0).lease);
  EXPECT_EQ(stored(), R"({"coins":2})");
}

TEST_F(Profiles, ASaveThatIsBehindOrBesideItLosesItsSeatAndChangesNothing) {
  commit(wallet(3, R"({"coins":3})"));
  Profile beside = wallet(3, R"({"coins":99})");
  ++beside.stamp;
  for (const Profile& saved : {wallet(2, R"({"coins":2})"), beside})
    EXPECT_FALSE(store.restore("party", std::array{saved})->at(0).lease);
  EXPECT_EQ(stored(), R"({"coins":3})");
}

TEST_F(Profiles, FieldsThatThisBuildLacksAreKept) {
  commit(wallet(1, R"({"coins":1,"pets":[2]})"));
  commit(wallet(2, R"({"coins":5})"));
  EXPECT_EQ(stored(), R"({"coins":5,"pets":[2]})");
}

TEST_F(Profiles, ADeletedOneLeavesNoTraceAndNoSaveBringsItBack) {
  commit(wallet(1, R"({"title":"unmistakable"})"));
  EXPECT_EQ(*store.erase("ann"), 1);
  EXPECT_FALSE(store.restore("party", std::array{wallet(5, R"({"coins":5})")})->at(0).lease);
  EXPECT_EQ(*store.export_json("ann"), "{}");
  EXPECT_EQ(test::text_in(folder / "profiles.db").find("unmistakable"), std::string::npos);
  EXPECT_EQ(*store.erase("ann"), 0);
}

TEST_F(Profiles, AnIdIsOnlyEverAValue) {
  const std::string id = "x'); DROP TABLE parts; --\"";
  commit(wallet(1, R"({"coins":1})", id));
  EXPECT_EQ(stored(id), R"({"coins":1})");
}

TEST_F(Profiles, WhatCannotBeStoredWaitsAndKeepsItsLease) {
  commit(wallet(1, R"({"coins":1})"));
  ASSERT_TRUE(ProfileDatabase::open(folder / "profiles.db")->copy([&] {
    commit(wallet(2, R"({"coins":2})"));
    return Status();
  }));
  EXPECT_THAT(store.check_stored().error().message, testing::HasSubstr("locked"));
  EXPECT_EQ(store.unwritten(), 1U);
  EXPECT_FALSE(store.lease("party", "ann"));
  store.tidy();
  EXPECT_EQ(stored(), R"({"coins":2})");
  EXPECT_THAT(kept.text(), testing::HasSubstr("profiles are stored again"));
}

TEST_F(Profiles, ADatabaseThatVanishesIsWrittenAgain) {
  commit(wallet(1, R"({"coins":1})", "bob"));
  // Windows removes no file that is open.
  std::error_code refused;
  std::filesystem::remove(folder / "profiles.db", refused);
  commit(wallet(1, R"({"coins":2})"));
  EXPECT_EQ(ProfileDatabase::open(folder / "profiles.db")->read("party", "bob")->parts.size(), 1U);
}

TEST_F(Profiles, AFileThatIsNoDatabaseIsNamedAndLeftAlone) {
  folder.write("profiles.db", std::string(200, 'x'));
  EXPECT_THAT(store.restore("party", {}).error().message, testing::HasSubstr("profiles.db\": file is not a database"));
  EXPECT_EQ(test::text_in(folder / "profiles.db"), std::string(200, 'x'));
}

TEST_F(Profiles, TheGoldenDatabaseAndASaveOfFormatTwoOpenWhole) {
  std::filesystem::copy_file(test::source_path("tests/golden/profiles-1.db"), folder / "profiles.db");
  std::filesystem::copy_file(test::source_path("tests/golden/save-2.save"), folder / "main.save");
  Disk disk;
  const ResumedMatch resumed = *resume_match(test::party_game, {}, {folder.path()}, disk, kept.log);
  const SeatClaim& claim = resumed.claims.at(0);
  EXPECT_EQ(claim.commands_taken, 1U);
  EXPECT_EQ(resumed.simulation->world().get<party::Wallet>(resumed.simulation->avatar(claim.seats[0]))->coins, 12);
  EXPECT_EQ(*store.export_json(claim.player_id),
            R"({"party":{"name":"ann","components":{"Wallet":{"coins":12,"title":""}}}})");
  EXPECT_TRUE(store.restore("party", resumed.profiles)->at(0).lease);
}

}  // namespace
}  // namespace tickhall::detail
