#include "transport/remote_endpoint.hpp"

#include <future>
#include <thread>

#include "base/text.hpp"
#include "net/client_core.hpp"
#include "net/simulated/faulty_link.hpp"

namespace tickhall::detail {
namespace {

/// How long one of a name's addresses may stay silent before the next is tried.
constexpr std::chrono::seconds address_patience{2};
/// These bound the time and the memory that a flood from the server can take.
constexpr int max_batches_per_poll = 128;
constexpr std::size_t max_delayed_datagrams = 32'768;

using Lookup = Result<std::vector<IpAddress>>;

/// The thread is detached because a lookup cannot be cancelled, and a dead name server must not delay an exit.
std::future<Lookup> start_lookup(const std::string& name) {
  std::packaged_task<Lookup()> task([name] { return look_up_host(name); });
  std::future<Lookup> result = task.get_future();
  std::thread(std::move(task)).detach();
  return result;
}

class RemoteEndpoint final : public ClientEndpoint, DatagramPort {
 public:
  explicit RemoteEndpoint(RemoteOptions options)
      : options_(std::move(options)),
        up_(Rng{options_.seed}.next()),
        down_(Rng{~options_.seed}.next()),
        core_(*this, options_.server, options_.trust, options_.timeout) {}
  ~RemoteEndpoint() override { disconnect(); }
  RemoteEndpoint(const RemoteEndpoint&) = delete;
  RemoteEndpoint& operator=(const RemoteEndpoint&) = delete;

  void connect() override {
    core_.begin_attempt();
    hang_up();
    candidates_.clear();
    if (const Result<IpAddress> ip = IpAddress::parse(options_.server.host)) {
      // People copy 0.0.0.0 from a server's "listening on" line.
      try_addresses({ip->is_wildcard() ? IpAddress::v4(127, 0, 0, 1) : *ip});
    } else if (!lookup_.valid()) {
      lookup_ = start_lookup(options_.server.host);
    }
  }

  void disconnect() override {
    core_.disconnect();
    // The program may be about to exit, so the goodbye skips the added latency.
    release_outgoing(Instant::max() - Duration(1));
    hang_up();
  }

  void send(Channel channel, ByteView message) override { core_.send(channel, message); }
  ConnectionStats stats() const override { return core_.stats(); }
  Instant now() const override { return Clock::now(); }

  void flush() override {
    core_.flush();
    release_outgoing(now() + slack_);
  }

  std::optional<ConnectionEvent> poll() override {
    // One turn for each run of calls, so that a caller's loop ends even while datagrams keep coming.
    if (!draining_) take_turn();
    std::optional<ConnectionEvent> event = core_.poll();
    draining_ = event.has_value();
    return event;
  }

 private:
  bool adds_faults() const { return options_.conditions != LinkConditions{}; }

  void transmit(const Route&, ByteView datagram) override {
    if (adds_faults()) {
      delay(up_, outgoing_, datagram);
    } else if (transport_) {
      transport_->send({}, datagram);
    }
  }

  void delay(FaultyLink& link, DelayQueue<Bytes>& queue, ByteView datagram) {
    if (queue.size() >= max_delayed_datagrams) return;
    for (const Instant due : link.carry(options_.conditions, now(), datagram.size())) {
      queue.push(due, Bytes(datagram.begin(), datagram.end()));
    }
  }

  void release_outgoing(Instant horizon) {
    if (!transport_) return;
    while (outgoing_.next_due() <= horizon) transport_->send({}, outgoing_.pop());
    transport_->flush();
  }

  void take_turn() {
    // A delayed datagram goes at the turn nearest to its time, so that polling once a frame adds nothing on average,
    // even when frames are slow. One long frame alone says nothing about the next.
    const Instant time = now();
    const Duration frame = time - std::exchange(last_turn_, time);
    slack_ = std::min(frame, std::exchange(last_frame_, frame)) / 2;

    if (core_.active()) read_datagrams();
    while (incoming_.next_due() <= time + slack_) core_.receive(incoming_.pop());
    core_.update();
    if (core_.unanswered()) seek_server();
    release_outgoing(time + slack_);
  }

  void read_datagrams() {
    for (int batches = 0; transport_ && batches < max_batches_per_poll; ++batches) {
      const Transport::Received batch = transport_->receive();
      for (const ReceivedDatagram& datagram : batch.datagrams) {
        if (adds_faults()) {
          delay(down_, incoming_, datagram.bytes);
        } else {
          core_.receive(datagram.bytes);
        }
      }
      if (!batch.more) return;
    }
  }

  void seek_server() {
    if (lookup_.valid() && lookup_.wait_for(Duration::zero()) == std::future_status::ready) {
      if (Lookup found = lookup_.get()) {
        try_addresses(std::move(*found));
      } else {
        core_.fail({DisconnectReason::unreachable,
                    "cannot find the host " + quote(options_.server.host) + ": " + found.error().message});
      }
    } else if (candidates_.size() > 1 && now() - greeted_ > address_patience + options_.conditions.latency) {
      std::rotate(candidates_.begin(), candidates_.begin() + 1, candidates_.end());
      try_addresses(std::move(candidates_));
    }
  }

  /// Greets the first address that this machine has a route to, and keeps the rest for later.
  void try_addresses(std::vector<IpAddress> addresses) {
    hang_up();
    Error error;
    for (; !addresses.empty(); addresses.erase(addresses.begin())) {
      const Address address{addresses.front(), options_.server.port};
      Result<std::unique_ptr<Transport>> opened = options_.dial(address);
      if (!opened) {
        error = opened.error();
        continue;
      }
      transport_ = std::move(*opened);
      candidates_ = std::move(addresses);
      greeted_ = now();
      core_.greet(address);
      release_outgoing(greeted_);
      return;
    }
    core_.fail({DisconnectReason::unreachable, "cannot reach " + options_.server.to_string() + ": " + error.message});
  }

  void hang_up() {
    transport_.reset();
    outgoing_.clear();
    incoming_.clear();
  }

  RemoteOptions options_;
  FaultyLink up_;
  FaultyLink down_;
  DelayQueue<Bytes> outgoing_;
  DelayQueue<Bytes> incoming_;
  ClientCore core_;
  std::unique_ptr<Transport> transport_;
  std::future<Lookup> lookup_;
  /// The first is the one in use.
  std::vector<IpAddress> candidates_;
  Instant greeted_;
  Instant last_turn_ = Clock::now();
  Duration last_frame_{};
  Duration slack_{};
  bool draining_ = false;
};

}  // namespace

Result<std::unique_ptr<Transport>> dial_udp(const Address& server) {
  Result<UdpSocket> socket = UdpSocket::connect(server);
  if (!socket) return socket.error();
  return {std::make_unique<OverUdp<Transport>>(std::move(*socket))};
}

std::unique_ptr<ClientEndpoint> make_remote_endpoint(RemoteOptions options) {
  return std::make_unique<RemoteEndpoint>(std::move(options));
}

}  // namespace tickhall::detail
