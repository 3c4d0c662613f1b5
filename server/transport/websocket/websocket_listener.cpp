#include "transport/websocket/websocket_listener.hpp"

#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "transport/browser_links.hpp"

namespace tickhall::detail {
namespace {

namespace beast = boost::beast;
using LoopExecutor = asio::io_context::executor_type;
using WebSocketStream = beast::websocket::stream<asio::basic_stream_socket<asio::ip::tcp, LoopExecutor>, false>;

constexpr std::chrono::seconds sweep_period{1};
/// What the system has taken can no longer be dropped.
constexpr int max_unsent_bytes = 4 << 10;
/// Bounds on datagrams that wait: to go to one browser, and to be received from all.
constexpr std::size_t max_outgoing = 512;
constexpr std::size_t max_incoming = 4096;

/// Handlers keep it alive, and touch nothing else once it is closed.
struct WebSocketLink {
  struct Outgoing {
    Instant queued;
    Bytes bytes;
  };

  WebSocketLink(asio::io_context& loop, const Address& from) : address(from), stream(loop.get_executor()) {}

  void close() {
    closed = true;
    beast::error_code ignored;
    stream.next_layer().close(ignored);
  }

  Address address;
  WebSocketStream stream;
  Probation probation{Clock::now()};
  ByteArray<max_datagram + 1> input{};
  std::size_t input_size = 0;
  std::deque<Outgoing> outgoing;
  Bytes being_written;
  bool writing = true;  ///< At first, the answer to its request.
  bool closed = false;
};

class BeastListener final : public WebSocketListener {
 public:
  BeastListener(asio::io_context& loop, std::unique_ptr<ListeningTransport> inner)
      : loop_(loop), inner_(std::move(inner)), timer_(loop) {}
  ~BeastListener() override {
    for (const auto& [address, link] : links_) link->close();
  }
  BeastListener(const BeastListener&) = delete;
  BeastListener& operator=(const BeastListener&) = delete;

  void admit(const WebSocketRequest& request) override {
    while (const std::optional<Address> crowded = crowded_out(links_, Clock::now())) drop(*links_.at(*crowded));
    // Two players behind two proxies can have the same address and port.
    Address address{request.from.ip, request.from.port, Carrier::websocket};
    while (links_.contains(address)) ++address.port;
    const auto link = std::make_shared<WebSocketLink>(loop_, address);
    links_.emplace(address, link);
    keep_sweeping();

    auto& socket = link->stream.next_layer();
    beast::error_code error;
    socket.assign(request.socket.v4 ? asio::ip::tcp::v4() : asio::ip::tcp::v6(),
                  static_cast<asio::ip::tcp::socket::native_handle_type>(request.socket.handle), error);
    if (error) return drop(*link);
    limit_unsent_bytes(request.socket, max_unsent_bytes);
    link->stream.binary(true);
    link->stream.auto_fragment(false);
    link->stream.async_accept(upgrade_of(request), [this, link](const beast::error_code& failed) {
      if (link->closed || !goes_on(*link, failed)) return;
      link->writing = false;
      read(link);
    });
  }

  Received receive() override {
    const Received batch = inner_->receive();
    if (arriving_.datagrams().empty()) return batch;
    std::swap(arriving_, handed_on_);
    arriving_.clear();
    for (const ReceivedDatagram& datagram : batch.datagrams) handed_on_.borrow(datagram);
    return {handed_on_.datagrams(), batch.more};
  }

  void send(const Route& route, ByteView datagram) override {
    if (route.remote.carrier != Carrier::websocket) return inner_->send(route, datagram);
    const auto found = links_.find(route.remote);
    if (found == links_.end()) return;
    WebSocketLink& link = *found->second;
    const Instant now = Clock::now();
    link.probation.note(datagram, now);
    link.outgoing.push_back({now, Bytes(datagram.begin(), datagram.end())});
    write(found->second);
  }

  void flush() override { inner_->flush(); }

  void await(std::function<void()> ready) override {
    ready_ = std::move(ready);
    if (!arriving_.datagrams().empty()) wake_soon();
    if (std::exchange(inner_awaited_, true)) return;
    inner_->await([this] {
      inner_awaited_ = false;
      wake();
    });
  }

  void stop_awaiting() override {
    ready_ = nullptr;
    inner_awaited_ = false;
    inner_->stop_awaiting();
  }

  Address local_address() const override { return inner_->local_address(); }
  std::uint64_t unsent() const override { return inner_->unsent() + dropped_; }
  std::size_t links() const override { return links_.size(); }

 private:
  using Link = std::shared_ptr<WebSocketLink>;

  static beast::websocket::request_type upgrade_of(const WebSocketRequest& request) {
    using beast::http::field;
    beast::websocket::request_type upgrade(beast::http::verb::get, "/", 11);
    upgrade.set(field::host, "tickhall");
    upgrade.set(field::connection, "upgrade");
    upgrade.set(field::upgrade, "websocket");
    upgrade.set(field::sec_websocket_key, request.key);
    upgrade.set(field::sec_websocket_version, request.version);
    return upgrade;
  }

  void drop(WebSocketLink& link) {
    link.close();
    links_.erase(Address(link.address));
  }

  bool goes_on(WebSocketLink& link, const beast::error_code& error) {
    if (error && !link.closed) drop(link);
    return !link.closed;
  }

  void read(const Link& link) {
    const auto space = asio::buffer(link->input) + link->input_size;
    link->stream.async_read_some(space, [this, link](const beast::error_code& error, std::size_t size) {
      if (link->closed || !goes_on(*link, error)) return;
      link->input_size += size;
      if (link->input_size > max_datagram || link->stream.got_text()) return drop(*link);
      if (link->stream.is_message_done()) {
        const ByteView datagram = ByteView(link->input).first(std::exchange(link->input_size, 0));
        if (arriving_.datagrams().size() < max_incoming) arriving_.copy({link->address}, datagram);
        wake_soon();
      }
      read(link);
    });
  }

  void write(const Link& link) {
    std::deque<WebSocketLink::Outgoing>& queue = link->outgoing;
    const Instant stale = Clock::now() - stale_after;
    for (; !queue.empty() && (queue.front().queued < stale || queue.size() > max_outgoing); ++dropped_)
      queue.pop_front();
    if (queue.empty() || std::exchange(link->writing, true)) return;
    link->being_written = std::move(queue.front().bytes);
    queue.pop_front();
    link->stream.async_write(asio::buffer(link->being_written),
                             [this, link](const beast::error_code& error, std::size_t) {
                               if (link->closed || !goes_on(*link, error)) return;
                               link->writing = false;
                               write(link);
                             });
  }

  void wake() {
    if (ready_) std::exchange(ready_, nullptr)();
  }

  void wake_soon() {
    if (!ready_ || std::exchange(waking_, true)) return;
    asio::post(loop_, [this, alive = std::weak_ptr(alive_)] {
      if (alive.expired()) return;
      waking_ = false;
      wake();
    });
  }

  void keep_sweeping() {
    if (links_.empty() || std::exchange(timer_set_, true)) return;
    timer_.expires_after(sweep_period);
    timer_.async_wait([this, alive = std::weak_ptr(alive_)](const beast::error_code&) {
      if (alive.expired()) return;
      timer_set_ = false;
      for (const auto& [address, link] : links_) {
        if (link->probation.expired(Clock::now())) link->close();
      }
      std::erase_if(links_, [](const auto& entry) { return entry.second->closed; });
      keep_sweeping();
    });
  }

  asio::io_context& loop_;
  std::unique_ptr<ListeningTransport> inner_;
  std::map<Address, Link> links_;
  DatagramPile arriving_;
  DatagramPile handed_on_;
  std::uint64_t dropped_ = 0;

  std::function<void()> ready_;
  bool inner_awaited_ = false;
  bool waking_ = false;
  asio::basic_waitable_timer<Clock, asio::wait_traits<Clock>, LoopExecutor> timer_;
  bool timer_set_ = false;
  std::shared_ptr<bool> alive_ = std::make_shared<bool>(true);
};

}  // namespace

std::unique_ptr<WebSocketListener> WebSocketListener::wrap(asio::io_context& loop,
                                                           std::unique_ptr<ListeningTransport> inner) {
  return std::make_unique<BeastListener>(loop, std::move(inner));
}

}  // namespace tickhall::detail
