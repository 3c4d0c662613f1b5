#include "net/identity.hpp"

#include <gtest/gtest.h>

#include "base/files.hpp"
#include "support/files.hpp"

namespace tickhall::detail {
namespace {

/// The first Ed25519 test key of RFC 8032, whose seed is in the golden identity file.
constexpr std::string_view golden_key = "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a";

class KnownServers : public testing::Test {
 protected:
  Status meet(const ServerKey& key, bool lasting = true) const {
    return check_server_key(trust, {"play.example"}, {key, lasting, address});
  }

  test::ScratchFolder folder;
  Trust trust{.known_servers = folder / "new/known_servers"};
  Address address{IpAddress::v4(192, 0, 2, 1), default_port};
  ServerKey first = *ServerKey::parse(golden_key);
  ServerKey second = ServerIdentity().key();
};

}  // namespace

TEST(Identity, IsCreatedPrivateAndThenLasts) {
  const test::ScratchFolder folder;
  const ServerKey key = ServerIdentity::load_or_create(folder / "state/identity")->key();
  EXPECT_EQ(ServerIdentity::load_or_create(folder / "state/identity")->key(), key);
#ifndef _WIN32
  using std::filesystem::perms;
  EXPECT_EQ(std::filesystem::status(folder / "state/identity").permissions(), perms::owner_read | perms::owner_write);
#endif
}

TEST(Identity, ReadsTheGoldenFile) {
  const Result<ServerIdentity> identity =
      ServerIdentity::load_or_create(test::source_path("tests/golden/identity-1.txt"));
  EXPECT_EQ(identity->key().to_string(), golden_key);
  EXPECT_TRUE(identity->lasting());
}

TEST(Identity, ADamagedFileIsAnErrorAndIsLeftAlone) {
  const test::ScratchFolder folder;
  const auto file = folder.write("identity", "tickhall-identity-1 12");
  EXPECT_NE(ServerIdentity::load_or_create(file).error().message.find("not an identity key"), std::string::npos);
  EXPECT_EQ(*read_text_file(file, 100), "tickhall-identity-1 12");
}

TEST_F(KnownServers, TheFirstKeyIsWrittenAsInTheGoldenFile) {
  EXPECT_TRUE(meet(first));
  EXPECT_EQ(*read_file(trust.known_servers, 999),
            *read_file(test::source_path("tests/golden/known-servers-1.txt"), 999));
}

TEST_F(KnownServers, AChangedKeyIsRefusedUntilItIsGiven) {
  EXPECT_TRUE(meet(first));
  EXPECT_NE(meet(second).error().message.find("--server-key " + second.to_string()), std::string::npos);
  EXPECT_FALSE(meet(second, false));
  trust.pinned = second;
  EXPECT_TRUE(meet(second));
  trust.pinned.reset();
  EXPECT_TRUE(meet(second));
  EXPECT_FALSE(meet(first));
}

TEST_F(KnownServers, AForgottenServerIsMetAfreshAndOthersAreKept) {
  const auto meet_other = [&](const ServerKey& key) {
    return check_server_key(trust, {"other"}, {key, true, address});
  };
  EXPECT_TRUE(meet(first));
  EXPECT_TRUE(meet_other(first));
  EXPECT_TRUE(forget_server_key(trust.known_servers, {"play.example"}));
  EXPECT_TRUE(meet(second));
  EXPECT_FALSE(meet_other(second));
}

TEST_F(KnownServers, PassingKeysAndLoopbackAreNotRemembered) {
  EXPECT_TRUE(meet(first, false));
  address.ip = IpAddress::v4(127, 0, 0, 1);
  EXPECT_TRUE(meet(second));
  EXPECT_FALSE(std::filesystem::exists(trust.known_servers));
}

TEST_F(KnownServers, AFileEditedByHandStillCounts) {
  trust.known_servers = folder.write("edited", "\xEF\xBB\xBF\r\nPLAY.example\t" + first.to_string() + " # ours\r\n");
  EXPECT_TRUE(meet(first));
  EXPECT_FALSE(meet(second));
  trust.known_servers = folder.write("damaged", "play.example:7777 12\n");
  EXPECT_FALSE(meet(first));
}

}  // namespace tickhall::detail
