#include "base/address.hpp"

#include <gtest/gtest.h>

namespace tickhall::detail {

TEST(Address, ReadsEveryUsualForm) {
  for (const auto& [typed, meant] : {std::pair{"Example.ORG", "example.org:7777"},
                                     {" localhost:81 ", "localhost:81"},
                                     {"10.0.0.1", "10.0.0.1:7777"},
                                     {"0.0.0.0:0", "0.0.0.0:0"},
                                     {"::1", "[::1]:7777"},
                                     {"[::1]", "[::1]:7777"},
                                     {"[2001:DB8:0::1]:9", "[2001:db8::1]:9"}}) {
    EXPECT_EQ(HostAndPort::parse(typed)->to_string(), meant);
  }
}

TEST(Address, RefusesWhatIsNotOne) {
  for (const char* typed : {"", ":7777", "host:", "host:65536", "host:-1", "host:7x", "a b", "udp://host:1", "[::1"}) {
    EXPECT_FALSE(HostAndPort::parse(typed)) << typed;
  }
  EXPECT_FALSE(IpAddress::parse("localhost"));
  EXPECT_FALSE(IpAddress::parse(std::string_view("10.0.0.1\0x", 10)));
}

TEST(Address, KnowsLoopbackAndPrivateRanges) {
  const auto ip = [](const char* text) { return *IpAddress::parse(text); };
  EXPECT_TRUE(ip("127.3.2.1").is_loopback());
  EXPECT_TRUE(ip("::1").is_loopback());
  EXPECT_FALSE(ip("10.0.0.1").is_loopback());
  for (const char* text : {"10.9.9.9", "172.31.0.1", "192.168.0.1", "fd00::1"}) EXPECT_TRUE(ip(text).is_private());
  for (const char* text : {"172.32.0.1", "192.0.2.1", "2001:db8::1"}) EXPECT_FALSE(ip(text).is_private());
  EXPECT_EQ(ip("2001:db8::1").subscriber(), ip("2001:db8::2").subscriber());
  EXPECT_NE(ip("10.0.0.1").subscriber(), ip("10.0.0.2").subscriber());
}

}  // namespace tickhall::detail
