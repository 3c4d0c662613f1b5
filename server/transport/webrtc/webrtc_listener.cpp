#include "transport/webrtc/webrtc_listener.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>

#include "transport/recycled.hpp"
#include "transport/webrtc/webrtc_core.hpp"

namespace tickhall::detail {
namespace {

class WebRtcListener final : public ListeningTransport, DatagramPort {
 public:
  WebRtcListener(asio::io_context& loop, std::unique_ptr<ListeningTransport> udp,
                 std::shared_ptr<const Signalling> signalling)
      : udp_(std::move(udp)), core_(*this, std::move(signalling)), timer_(loop) {}
  ~WebRtcListener() override {
    core_.close_all();
    udp_->flush();
  }
  WebRtcListener(const WebRtcListener&) = delete;
  WebRtcListener& operator=(const WebRtcListener&) = delete;

  Received receive() override {
    const Received batch = udp_->receive();
    pile_.clear();
    for (const ReceivedDatagram& datagram : batch.datagrams) {
      if (!core_.receive(datagram.route, datagram.bytes, pile_)) pile_.borrow(datagram);
    }
    keep_updating();
    return {pile_.datagrams(), batch.more};
  }

  void send(const Route& route, ByteView datagram) override {
    route.remote.carrier == Carrier::webrtc ? core_.send(route.remote, datagram) : udp_->send(route, datagram);
  }

  void flush() override { udp_->flush(); }
  void await(std::function<void()> ready) override { udp_->await(std::move(ready)); }
  void stop_awaiting() override { udp_->stop_awaiting(); }
  Address local_address() const override { return udp_->local_address(); }
  std::uint64_t unsent() const override { return udp_->unsent(); }

 private:
  Instant now() const override { return Clock::now(); }
  void transmit(const Route& route, ByteView datagram) override { udp_->send(route, datagram); }

  void keep_updating() {
    if (core_.idle() || std::exchange(timer_set_, true)) return;
    timer_.expires_after(WebRtcCore::update_period);
    timer_.async_wait(Recycled{[this, alive = std::weak_ptr(alive_)](const boost::system::error_code&) {
      if (alive.expired()) return;
      timer_set_ = false;
      core_.update();
      udp_->flush();
      keep_updating();
    }});
  }

  std::unique_ptr<ListeningTransport> udp_;
  WebRtcCore core_;
  DatagramPile pile_;
  asio::basic_waitable_timer<Clock, asio::wait_traits<Clock>, asio::io_context::executor_type> timer_;
  bool timer_set_ = false;
  std::shared_ptr<bool> alive_ = std::make_shared<bool>(true);
};

}  // namespace

std::unique_ptr<ListeningTransport> add_webrtc(asio::io_context& loop, std::unique_ptr<ListeningTransport> udp,
                                               std::shared_ptr<const Signalling> signalling) {
  return std::make_unique<WebRtcListener>(loop, std::move(udp), std::move(signalling));
}

}  // namespace tickhall::detail
