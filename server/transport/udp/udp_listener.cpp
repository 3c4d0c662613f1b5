#include "transport/udp/udp_listener.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>

#include "transport/recycled.hpp"

namespace tickhall::detail {
namespace {

class UdpListener final : public OverUdp<ListeningTransport> {
 public:
  UdpListener(asio::io_context& loop, UdpSocket socket)
      : OverUdp(std::move(socket)),
        family_(socket_.local_address().ip.is_v4() ? asio::ip::udp::v4() : asio::ip::udp::v6()),
        watcher_(loop) {}
  ~UdpListener() override { stop_awaiting(); }
  UdpListener(const UdpListener&) = delete;
  UdpListener& operator=(const UdpListener&) = delete;

  void await(std::function<void()> ready) override {
    ready_ = std::move(ready);
    if (!watcher_.is_open()) watcher_.assign(family_, static_cast<Watcher::native_handle_type>(socket_.handle()));
    // A handler that was already queued when the wish was dropped must not touch this.
    watcher_.async_wait(Watcher::wait_read, Recycled{[this, alive = std::weak_ptr(alive_),
                                                      turn = ++turn_](const boost::system::error_code&) {
                          if (!alive.expired() && turn == turn_) std::exchange(ready_, nullptr)();
                        }});
  }

  /// A socket that the loop watches wakes it even while nothing waits for it.
  void stop_awaiting() override {
    ++turn_;
    if (boost::system::error_code ignored; watcher_.is_open()) watcher_.release(ignored);
  }

  Address local_address() const override { return socket_.local_address(); }
  std::uint64_t unsent() const override { return socket_.unsent(); }

 private:
  /// It only borrows the socket.
  using Watcher = asio::basic_datagram_socket<asio::ip::udp, asio::io_context::executor_type>;

  asio::ip::udp family_;
  Watcher watcher_;
  std::function<void()> ready_;
  std::uint64_t turn_ = 0;
  std::shared_ptr<bool> alive_ = std::make_shared<bool>(true);
};

}  // namespace

Result<std::unique_ptr<ListeningTransport>> listen_on_udp(asio::io_context& loop, const Address& address) {
  Result<UdpSocket> socket = UdpSocket::bind(address);
  if (!socket) return Error{"cannot listen on UDP " + address.to_string() + ": " + socket.error().message};
  return {std::make_unique<UdpListener>(loop, std::move(*socket))};
}

}  // namespace tickhall::detail
