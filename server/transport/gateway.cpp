#include "transport/gateway.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>

#include "net/server_core.hpp"
#include "transport/quick_sealer.hpp"
#include "transport/recycled.hpp"

namespace tickhall::detail {
namespace {

/// After this long the loop's other work gets a turn, however much more has arrived.
constexpr std::chrono::milliseconds longest_read{2};
/// Waking for each datagram costs more than handling it. So a busy server reads on a timer, while that finds any.
constexpr std::size_t busy_connections = 32;
constexpr std::chrono::milliseconds busy_read_interval{2};

class AsioGateway final : public Gateway, DatagramPort {
 public:
  AsioGateway(asio::io_context& loop, std::unique_ptr<ListeningTransport> transport, GatewayOptions options)
      : transport_(std::move(transport)),
        core_(*this, options.identity, options.limits),
        on_events_(std::move(options.on_events)),
        read_timer_(loop),
        timer_(loop) {
    await_datagrams();
  }
  ~AsioGateway() override { stop_waiting(); }
  AsioGateway(const AsioGateway&) = delete;
  AsioGateway& operator=(const AsioGateway&) = delete;

  void send(ConnectionId connection, Channel channel, ByteView message) override {
    core_.send(connection, channel, message);
  }
  void disconnect(ConnectionId connection, std::string_view cause) override { core_.disconnect(connection, cause); }
  std::optional<ConnectionEvent> poll() override { return core_.poll(); }
  std::optional<ConnectionStats> stats(ConnectionId connection) const override { return core_.stats(connection); }
  Duration backlog() const override { return unread_since_ ? now() - *unread_since_ : Duration(); }
  Address local_address() const override { return transport_->local_address(); }
  LinkSummary link_summary() const override { return core_.link_summary(); }
  void ban(const IpAddress& address) override { core_.ban(address); }
  bool unban(const IpAddress& address) override { return core_.unban(address); }
  std::vector<IpAddress> bans() const override { return {core_.bans().begin(), core_.bans().end()}; }
  void advertise(const Advertisement& advertisement) override { core_.advertise(advertisement); }

  void flush() override {
    core_.flush();
    transport_->flush();
  }

  ServerCounters counters() const override {
    ServerCounters totals = core_.counters();
    totals.dropped_unsent = transport_->unsent();
    return totals;
  }

  void catch_up() override {
    read_datagrams();
    finish_turn();
  }

  void shut_down(std::string_view cause) override {
    core_.shut_down(cause);
    transport_->flush();
    stop_waiting();
  }

 private:
  Instant now() const override { return Clock::now(); }
  void transmit(const Route& route, ByteView datagram) override { transport_->send(route, datagram); }
  Sealer& sealer() override { return *sealer_; }

  /// A handler that was already queued when the server stopped must not touch it.
  auto while_running(void (AsioGateway::*step)()) {
    return Recycled{[this, step, running = std::weak_ptr(running_)](const boost::system::error_code&) {
      if (!running.expired()) (this->*step)();
    }};
  }

  void stop_waiting() {
    running_.reset();
    transport_->stop_awaiting();
    read_timer_.cancel();
    timer_.cancel();
  }

  void await_datagrams() {
    transport_->await([this] { on_readable(); });
  }

  void on_readable() {
    if (read_datagrams() == Backlog::cleared && core_.connection_count() >= busy_connections) {
      transport_->stop_awaiting();
      read_timer_.expires_after(busy_read_interval);
      read_timer_.async_wait(while_running(&AsioGateway::on_readable));
    } else {
      await_datagrams();
    }
    finish_turn();
  }

  void on_timer() {
    timer_set_ = false;
    // After a stall, what has arrived meanwhile must count before anyone is timed out.
    read_datagrams();
    core_.update();
    finish_turn();
  }

  enum class Backlog : std::uint8_t { none, cleared, remains };

  Backlog read_datagrams() {
    const Instant deadline = now() + longest_read;
    for (bool first = true; first || now() < deadline; first = false) {
      const Transport::Received batch = transport_->receive();
      for (const ReceivedDatagram& datagram : batch.datagrams) core_.receive(datagram.route, datagram.bytes);
      if (batch.more) continue;
      unread_since_.reset();
      return first && batch.datagrams.empty() ? Backlog::none : Backlog::cleared;
    }
    if (!unread_since_) unread_since_ = now();
    return Backlog::remains;
  }

  void finish_turn() {
    transport_->flush();
    if (!timer_set_ && !core_.idle()) {
      timer_set_ = true;
      timer_.expires_after(update_interval);
      timer_.async_wait(while_running(&AsioGateway::on_timer));
    }
    if (core_.has_events() && on_events_) on_events_();
  }

  std::unique_ptr<ListeningTransport> transport_;
  std::unique_ptr<Sealer> sealer_ = make_quick_sealer();
  ServerCore core_;
  std::function<void()> on_events_;
  asio::steady_timer read_timer_;
  asio::steady_timer timer_;
  bool timer_set_ = false;
  std::optional<Instant> unread_since_;
  std::shared_ptr<bool> running_ = std::make_shared<bool>(true);
};

}  // namespace

std::unique_ptr<Gateway> Gateway::open(asio::io_context& loop, std::unique_ptr<ListeningTransport> transport,
                                       GatewayOptions options) {
  return std::make_unique<AsioGateway>(loop, std::move(transport), std::move(options));
}

}  // namespace tickhall::detail
