// A transport that is not UDP, and does no more than its contract asks, carries a connection.
#include <deque>

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>

#include "support/net_fixture.hpp"
#include "support/process.hpp"
#include "transport/gateway.hpp"
#include "transport/remote_endpoint.hpp"

namespace tickhall::detail {
namespace {

struct Chute {
  std::deque<Bytes> waiting;
  std::function<void()> ready;
};

/// Gives one datagram at a time, the newest first.
class ChuteTransport final : public ListeningTransport {
 public:
  ChuteTransport(asio::io_context& loop, Chute& in, Chute& out) : loop_(loop), in_(in), out_(out) {}

  Received receive() override {
    if (in_.waiting.empty()) return {};
    bytes_ = std::move(in_.waiting.back());
    in_.waiting.pop_back();
    datagram_ = {{local_address()}, bytes_};
    return {{&datagram_, 1}, !in_.waiting.empty()};
  }
  void send(const Route&, ByteView datagram) override { out_.waiting.emplace_back(datagram.begin(), datagram.end()); }
  void flush() override {
    if (out_.ready && !out_.waiting.empty()) asio::post(loop_, std::exchange(out_.ready, nullptr));
  }
  void await(std::function<void()> ready) override { in_.ready = std::move(ready); }
  void stop_awaiting() override { in_.ready = nullptr; }
  Address local_address() const override { return {IpAddress::v4(127, 0, 0, 1), 1}; }
  std::uint64_t unsent() const override { return 0; }

 private:
  asio::io_context& loop_;
  Chute& in_;
  Chute& out_;
  Bytes bytes_;
  ReceivedDatagram datagram_;
};

TEST(TransportContract, IsAllThatAConnectionNeeds) {
  asio::io_context loop;
  Chute up;
  Chute down;
  const auto server = Gateway::open(loop, std::make_unique<ChuteTransport>(loop, up, down), {});
  const auto dial = [&](const Address&) -> Result<std::unique_ptr<Transport>> {
    return {std::make_unique<ChuteTransport>(loop, down, up)};
  };
  const auto client = make_remote_endpoint({.server = {"127.0.0.1", 1}, .dial = dial});
  const std::string message(max_message_to_server, 'm');

  std::string arrived;
  client->connect();
  EXPECT_TRUE(test::eventually([&] {
    for (const Heard& heard : drain(*client)) {
      if (heard.kind == EventKind::connected) client->send(Channel::reliable, bytes_of(message));
    }
    client->flush();
    loop.restart();
    loop.poll();
    for (const Heard& heard : drain(*server)) {
      if (heard.kind == EventKind::message) arrived += heard.text;
    }
    return !arrived.empty();
  }));
  EXPECT_EQ(arrived, message);
}

}  // namespace
}  // namespace tickhall::detail
