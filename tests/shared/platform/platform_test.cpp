#include "platform/platform.hpp"

#include <thread>

#include <gtest/gtest.h>

#include "base/calendar.hpp"
#include "support/process.hpp"

namespace tickhall::detail {
namespace {

TEST(Platform, AChildGetsItsArgumentsAndVariablesUnchangedAndCanBeAskedToStop) {
  const test::Arguments words{"Zoë 日本", "", R"(say "hi")", R"(C:\folder\)", R"(\\"\)", "*", "%PATH% $HOME"};
  test::Process parrot(TICKHALL_PARROT, words, {"XDG_CONFIG_HOME=/é", "APPDATA=/é"});
  ASSERT_TRUE(parrot.wait_for_line("ready"));
  std::string expected;
  for (const std::string& word : words) expected += word + "\n";
  EXPECT_EQ(parrot.output(), expected + "/é\nready\n");
  EXPECT_EQ(parrot.stop(), 7);
}

#ifndef _WIN32
TEST(Platform, ARelativeFolderOfSettingsIsIgnored) {
  test::Process parrot(TICKHALL_PARROT, {}, {"XDG_CONFIG_HOME=here", "APPDATA=", "HOME=/home/zoe"});
  EXPECT_TRUE(parrot.wait_for_line("/home/zoe/.config"));
}
#endif

TEST(Platform, AKilledChildHasTheSameStatusEverywhere) {
  test::Process parrot(TICKHALL_PARROT, {});
  parrot.kill();
  EXPECT_EQ(parrot.wait(), 137);
}

TEST(Platform, WhatIsNoProgramDoesNotStart) {
  const test::ScratchFolder folder;
  EXPECT_FALSE(ChildProcess::start({.program = folder / "absent", .output = folder / "out", .errors = folder / "err"}));
}

TEST(Platform, AFolderHasOneLockAtATime) {
  const test::ScratchFolder folder;
  {
    FolderLock first;
    EXPECT_TRUE(first.acquire(folder.path()));
    EXPECT_FALSE(FolderLock().acquire(folder.path()));
  }
  EXPECT_TRUE(FolderLock().acquire(folder.path()));
}

TEST(Platform, ADatagramThatIsTooLongStaysTooLongAndHidesNoOther) {
  UdpSocket server = *UdpSocket::bind({IpAddress::v4(127, 0, 0, 1), 0});
  UdpSocket client = *UdpSocket::connect(server.local_address());
  client.send({}, Bytes(5000));
  client.send({}, Bytes(3));
  client.flush();
  std::vector<std::size_t> sizes;
  ASSERT_TRUE(test::eventually([&] {
    for (const ReceivedDatagram& datagram : server.receive()) sizes.push_back(datagram.bytes.size());
    return sizes.size() == 2;
  }));
  EXPECT_EQ(sizes, (std::vector<std::size_t>{UdpSocket::longest_datagram + 1, 3}));
}

TEST(Platform, OnlyWindowsHasNamesThatAreDevices) {
  for (const char* name : {"con", "nul", "com1", "lpt9"}) EXPECT_EQ(is_device_name(name), program_suffix() == ".exe");
  for (const char* name : {"main", "cons", "com", "comb"}) EXPECT_FALSE(is_device_name(name));
}

TEST(Calendar, KnowsLeapDays) {
  const CalendarTime time = calendar_time(std::chrono::sys_seconds(std::chrono::seconds(1'709'251'199)));
  EXPECT_EQ(std::tuple(time.year, time.month, time.day, time.hour, time.minute, time.second),
            std::tuple(2024, 2U, 29U, 23, 59, 59));
}

TEST(Platform, AThreadsObjectsAreWholeWhenTheyAreDestroyed) {
  struct Witness {
    ~Witness() { *told += words; }
    std::string words = "still here";
    std::string* told = nullptr;
  };
  std::string told;
  for (int round = 0; round < 3; ++round) {
    std::thread([&] {
      thread_local Witness witness;
      witness.told = &told;
    }).join();
  }
  EXPECT_EQ(told, "still herestill herestill here");
}

}  // namespace
}  // namespace tickhall::detail
