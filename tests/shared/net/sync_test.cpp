// The linker sends this program's calls of fsync here, where they are counted.
#include <gtest/gtest.h>

#include "net/identity.hpp"
#include "support/files.hpp"

namespace tickhall::detail {

int count_sync(int descriptor) asm("__wrap_fsync");

namespace {
int syncs = 0;
}

int count_sync(int /*descriptor*/) {
  ++syncs;
  return 0;
}

TEST(WaitingForTheDisk, AServerDoesForItsIdentityButNoClientForAServersKey) {
  const test::ScratchFolder folder;
  const ServerKey key = ServerIdentity::load_or_create(folder / "identity")->key();
  EXPECT_GT(std::exchange(syncs, 0), 0);
  EXPECT_TRUE(check_server_key({.known_servers = folder / "known"}, {"play.example"}, {key, true, {}}));
  EXPECT_NE(test::text_in(folder / "known"), "");
  EXPECT_EQ(syncs, 0);
}

}  // namespace tickhall::detail
