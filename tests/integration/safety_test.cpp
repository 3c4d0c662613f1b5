// The real server and bots, on loopback, under a flood and under an eavesdropper.
#include <thread>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <tickhall/random.hpp>

#include "base/files.hpp"
#include "net/cipher.hpp"
#include "platform/platform.hpp"
#include "support/process.hpp"

namespace tickhall::detail {
namespace {

class Safety : public testing::Test {
 protected:
  static constexpr IpAddress loopback = IpAddress::v4(127, 0, 0, 1);
  static constexpr const char* password = "correct-horse-battery";

  test::Arguments bots_at(const Address& where, test::Arguments flags) const {
    flags.insert(flags.end(), {where.to_string(), "--password", password, "--report", folder / "report.json"});
    return flags;
  }

  nlohmann::json report() const { return nlohmann::json::parse(*read_text_file(folder / "report.json", 4096)); }

  /// Repeats `hello` until the server answers, which also keeps a flood from overflowing the socket unread.
  static Cookie await_cookie(UdpSocket& socket, const HelloPacket& hello) {
    for (const Instant deadline = Clock::now() + test::patience; Clock::now() < deadline;) {
      socket.send({}, wire_bytes(hello));
      socket.flush();
      for (const Instant retry = Clock::now() + std::chrono::milliseconds(200); Clock::now() < retry;) {
        for (const ReceivedDatagram& datagram : socket.receive()) {
          const std::optional<ChallengePacket> challenge = parse_packet<ChallengePacket>(datagram.bytes);
          if (challenge && challenge->echo == echo_of(hello.client_key)) {
            return challenge->cookie;
          }
        }
        std::this_thread::yield();
      }
    }
    throw std::runtime_error("the server stopped answering");
  }

  /// From a new port: 20 junk datagrams, and a handshake that returns its cookie and goes no further.
  void pester(Rng& random, ByteView noise) const {
    UdpSocket socket = *UdpSocket::connect(address);
    for (int i = 0; i < 20; ++i) socket.send({}, noise.subspan(random.below(2048), random.below(1201)));
    HelloPacket hello;
    fill_random(hello.client_key);
    hello.cookie = await_cookie(socket, hello);
    socket.send({}, wire_bytes(hello));
    socket.flush();
  }

  test::ScratchFolder folder;
  test::Process server{"tickhall-server",
                       {"--game", "balls", "--bind", "127.0.0.1", "--port", "0", "--password", password}};
  Address address{loopback, HostAndPort::parse(server.wait_for_address())->port};
};

}  // namespace

TEST_F(Safety, PlayersStayAndANewOneJoinsDuringAFlood) {
  test::Process players("tickhall-bots", bots_at(address, {"--count", "4", "--reconnect", "0"}));
  ASSERT_TRUE(players.wait_for_line("4 bots joined")) << players.errors();
  Rng random{1};
  Bytes noise(4096);
  for (std::uint8_t& byte : noise) byte = static_cast<std::uint8_t>(random.next());
  for (int round = 0; round < 2500; ++round) pester(random, noise);

  // At least 100,000 junk datagrams and 5,000 handshakes in all, and no pause until the newcomer has played.
  test::Process newcomer("tickhall-bots", {address.to_string(), "--password", password, "--duration", "0.1"});
  const Instant deadline = Clock::now() + test::patience;
  for (int round = 0; round < 2500 || (newcomer.running() && Clock::now() < deadline); ++round) pester(random, noise);
  EXPECT_EQ(newcomer.wait(), 0) << newcomer.errors();
  EXPECT_EQ(players.stop(), 0) << players.errors();
  EXPECT_EQ(report()["dropped"], 0);
  EXPECT_EQ(report()["reconnects"], 0);
  EXPECT_EQ(server.stop(), 0);
}

TEST_F(Safety, ACaptureHoldsNeitherThePasswordNorAName) {
  UdpSocket front = *UdpSocket::bind({loopback, 0});
  UdpSocket back = *UdpSocket::connect(address);
  test::Process player("tickhall-bots", bots_at(front.local_address(), {"--name", "Zebediah", "--duration", "0.5"}));
  std::string capture;
  Route to_player;
  for (const Instant deadline = Clock::now() + test::patience; player.running() && Clock::now() < deadline;) {
    for (const ReceivedDatagram& datagram : front.receive()) {
      to_player = datagram.route;
      capture += text_of(datagram.bytes);
      back.send({}, datagram.bytes);
    }
    for (const ReceivedDatagram& datagram : back.receive()) {
      capture += text_of(datagram.bytes);
      front.send(to_player, datagram.bytes);
    }
    front.flush();
    back.flush();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  ASSERT_EQ(player.wait(), 0) << player.errors();
  EXPECT_GT(report()["snapshots"], 0);
  EXPECT_GE(capture.size(), report()["bytes_received"].get<std::size_t>());
  for (const char* secret : {password, "Zebediah", "Position"}) EXPECT_EQ(capture.find(secret), std::string::npos);
  server.stop();
  EXPECT_EQ((server.output() + server.errors()).find(password), std::string::npos);
}

}  // namespace tickhall::detail
