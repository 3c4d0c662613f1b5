#include <deque>
#include <fstream>
#include <list>
#include <map>
#include <thread>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <fmt/format.h>

#include "base/catching.hpp"
#include "http/beast.hpp"
#include "http/http.hpp"
#include "http/http_text.hpp"

namespace tickhall::detail {
namespace {

constexpr std::size_t handler_threads = 16;
/// Further requests of an address wait for these, so that others find a thread.
constexpr int handlers_per_address = 8;
constexpr std::size_t read_bytes = 4096;
constexpr std::chrono::milliseconds accept_pause{100};
constexpr std::chrono::milliseconds last_answer_time{200};

using Timer = asio::basic_waitable_timer<Clock, asio::wait_traits<Clock>, asio::io_context::executor_type>;

IpAddress ip_of(const asio::ip::address& address) {
  return {
      (address.is_v4() ? asio::ip::make_address_v6(asio::ip::v4_mapped, address.to_v4()) : address.to_v6()).to_bytes()};
}

class HttpConnection;

/// What the connections share. It belongs to the sockets' thread.
struct HttpSite {
  struct Visitor {
    std::list<HttpConnection*> connections;  ///< The longest to have been waited for first.
    std::deque<std::shared_ptr<HttpConnection>> queued;
    int handlers = 0;
  };

  HttpServer::Handler handler;
  HttpLimits limits;
  std::map<IpAddress, Visitor> visitors;
  std::size_t connections = 0;
  bool stopping = false;
  asio::io_context context{1};
  asio::thread_pool pool{handler_threads};
};

/// It lives for as long as something is under way on it. Only handle() and read_block() run on the pool.
class HttpConnection : public std::enable_shared_from_this<HttpConnection> {
 public:
  HttpConnection(HttpSite& site, TcpSocket socket, const Address& from, const IpAddress& to)
      : site_(site),
        socket_(std::move(socket)),
        timer_(site.context),
        from_(from),
        to_(to),
        visitor_(site.visitors[from.ip.subscriber()]) {
    place_ = visitor_.connections.insert(visitor_.connections.end(), this);
    ++site_.connections;
  }

  void read_request() {
    parser_.emplace();
    parser_->header_limit(static_cast<std::uint32_t>(site_.limits.header_bytes));
    parser_->body_limit(site_.limits.body_bytes);
    parsed_bytes_ = 0;
    continued_ = false;
    head_only_ = false;
    stage_ = Stage::reading;
    visitor_.connections.splice(visitor_.connections.end(), visitor_.connections, place_);
    allow(site_.limits.deadline);
    parse();
  }

  bool waits_for_client() const { return stage_ != Stage::handling; }

  /// Lets an answer that is under way get out.
  void wind_up() {
    if (stage_ == Stage::reading) close();
    if (stage_ == Stage::writing) allow(last_answer_time);
  }

  void close() {
    if (std::exchange(stage_, Stage::closed) == Stage::closed) return;
    NetError ignored;
    socket_.close(ignored);
    timer_.cancel();
    --site_.connections;
    visitor_.connections.erase(place_);
    if (visitor_.connections.empty()) site_.visitors.erase(from_.ip.subscriber());
  }

 private:
  enum class Stage : std::uint8_t { reading, handling, writing, closed };
  using Step = void (HttpConnection::*)();

  void allow(Duration time) {
    timer_.expires_after(site_.stopping ? Duration(last_answer_time) : time);
    timer_.async_wait([self = shared_from_this()](const NetError&) {
      if (self->waits_for_client() && self->timer_.expiry() <= Clock::now()) self->close();
    });
  }

  void read_more(Step next) {
    socket_.async_read_some(input_.prepare(read_bytes),
                            [self = shared_from_this(), next](const NetError& error, std::size_t size) {
                              if (error || self->stage_ == Stage::closed) return self->close();
                              self->input_.commit(size);
                              (*self.*next)();
                            });
  }

  void write(Step next) {
    const ByteView block = bytes_of(output_).subspan(sent_, std::min(output_.size() - sent_, http_block_bytes));
    if (stage_ == Stage::writing) allow(site_.limits.deadline);
    asio::async_write(socket_, asio::buffer(block.data(), block.size()),
                      [self = shared_from_this(), next](const NetError& error, std::size_t size) {
                        if (error || self->stage_ == Stage::closed) return self->close();
                        self->sent_ += size;
                        if (self->sent_ < self->output_.size()) return self->write(next);
                        self->sent_ = 0;
                        self->output_ = std::string();
                        (*self.*next)();
                      });
  }

  /// Bytes are counted here as well, because Beast's limits leave out fields that trickle in, and a body's framing.
  void parse() {
    NetError error;
    while (input_.size() > 0 && !parser_->is_done() && !error) {
      const std::size_t used = parser_->put(input_.data(), error);
      input_.consume(used);
      parsed_bytes_ += used;
    }
    const HttpLimits& limits = site_.limits;
    const std::size_t seen = parsed_bytes_ + (parser_->is_done() ? 0 : input_.size());
    if (error == http::error::body_limit || seen > limits.header_bytes + 2 * limits.body_bytes)
      return refuse(413, fmt::format("a body has at most {} bytes", limits.body_bytes));
    if (error == http::error::header_limit || (!parser_->is_header_done() && seen > limits.header_bytes))
      return refuse(431, fmt::format("a header has at most {} bytes", limits.header_bytes));
    if (error && error != http::error::need_more) return refuse(400, "that is not HTTP: " + error.message());
    if (parser_->is_done()) return enqueue();

    if (parser_->is_header_done() && !std::exchange(continued_, true) &&
        boost::beast::iequals(parser_->get()[http::field::expect], "100-continue")) {
      output_ = "HTTP/1.1 100 Continue\r\n\r\n";
      return write(&HttpConnection::parse);
    }
    read_more(&HttpConnection::parse);
  }

  void refuse(int status, const std::string& cause) {
    keep_alive_ = false;
    prepare(plain_answer(status, cause));
    send();
  }

  void enqueue() {
    stage_ = Stage::handling;
    visitor_.queued.push_back(shared_from_this());
    start_handlers();
  }

  void start_handlers() {
    for (; visitor_.handlers < handlers_per_address && !visitor_.queued.empty(); visitor_.queued.pop_front()) {
      ++visitor_.handlers;
      visitor_.queued.front()->on_pool(&HttpConnection::handle, &HttpConnection::handled);
    }
  }

  void on_pool(Step work, Step next) {
    stage_ = Stage::handling;
    asio::post(site_.pool,
               [self = shared_from_this(), busy = asio::make_work_guard(site_.context), work, next]() mutable {
                 (*self.*work)();
                 asio::post(busy.get_executor(), [self = std::move(self), next] { (*self.*next)(); });
               });
  }

  void handle() {
    keep_alive_ = parser_->keep_alive();
    head_only_ = parser_->get().method() == http::verb::head;
    const Result<HttpResponse> response = catching([&] {
      HttpRequest request = request_of(parser_->release());
      request.from = from_;
      request.to = to_;
      return Result(site_.handler(request));
    });
    if (response) take_over_ = response->take_over;
    prepare(response ? *response : plain_answer(500, response.error().message));
  }

  void handled() {
    --visitor_.handlers;
    start_handlers();
    take_over_ ? hand_over() : send();
  }

  void hand_over() {
    NetError error;
    const bool v4 = socket_.local_endpoint(error).address().is_v4();
    const auto handle = static_cast<SystemHandle>(+socket_.release(error));
    if (!error) take_over_({handle, v4});
    close();
  }

  void prepare(const HttpResponse& response) {
    file_left_ = 0;
    made_ = response.made;
    if (response.file.empty()) {
      output_ = head_of(response, response.body.size(), keep_alive_);
      if (!head_only_) output_ += response.body;
      return;
    }
    std::error_code code;
    const std::uint64_t size = std::filesystem::file_size(response.file, code);
    file_ = std::ifstream(response.file, std::ios::binary);
    if (code || !file_) return prepare(plain_answer(404, "the file has gone"));
    output_ = head_of(response, size, keep_alive_);
    file_left_ = head_only_ ? 0 : size;
  }

  void read_block() {
    output_.resize(std::min<std::uint64_t>(file_left_, http_block_bytes));
    file_left_ -= output_.size();
    if (!file_.read(output_.data(), std::ssize(output_))) output_.clear();
  }

  void send() {
    stage_ = Stage::writing;
    output_.empty() ? close() : write(&HttpConnection::sent);
  }

  void sent() {
    if (file_left_ > 0) return on_pool(&HttpConnection::read_block, &HttpConnection::send);
    file_.close();
    made_.reset();
    if (site_.stopping) return close();
    if (keep_alive_) return read_request();
    // To close with bytes unread would reset the connection, and the client could lose the answer.
    NetError ignored;
    socket_.shutdown(TcpSocket::shutdown_send, ignored);
    discard_input();
  }

  void discard_input() {
    input_.clear();
    read_more(&HttpConnection::discard_input);
  }

  HttpSite& site_;
  TcpSocket socket_;
  Timer timer_;
  Address from_;
  IpAddress to_;
  HttpSite::Visitor& visitor_;  ///< Gone once the connection is closed.
  std::list<HttpConnection*>::iterator place_;
  Stage stage_ = Stage::reading;

  boost::beast::flat_buffer input_;
  std::optional<http::request_parser<http::string_body>> parser_;
  std::size_t parsed_bytes_ = 0;
  bool continued_ = false;

  bool keep_alive_ = false;
  bool head_only_ = false;
  std::string output_;
  std::size_t sent_ = 0;
  std::shared_ptr<const std::filesystem::path> made_;
  std::ifstream file_;
  std::uint64_t file_left_ = 0;
  std::function<void(TcpHandle)> take_over_;
};

/// False if every connection is being answered.
bool evict_one(HttpSite& site) {
  HttpConnection* victim = nullptr;
  std::size_t most = 0;
  for (const auto& [address, visitor] : site.visitors) {
    const auto oldest = std::ranges::find_if(visitor.connections, &HttpConnection::waits_for_client);
    if (oldest == visitor.connections.end() || visitor.connections.size() <= most) continue;
    most = visitor.connections.size();
    victim = *oldest;
  }
  if (victim != nullptr) victim->close();
  return victim != nullptr;
}

}  // namespace

struct HttpServer::State {
  NetError listen(const asio::ip::tcp::endpoint& endpoint) {
    NetError error;
    NetError ignored;
    acceptor.close(ignored);
    acceptor.open(endpoint.protocol(), error);
    if (error) return error;
    allow_quick_relisten({static_cast<SystemHandle>(acceptor.native_handle())});
    if (endpoint.address().is_v6()) acceptor.set_option(asio::ip::v6_only(false), ignored);
    acceptor.bind(endpoint, error);
    if (!error) acceptor.listen(asio::socket_base::max_listen_connections, error);
    if (!error) port = acceptor.local_endpoint(error).port();
    return error;
  }

  void accept() {
    acceptor.async_accept(peer, [this](const NetError& error, TcpSocket socket) {
      if (site.stopping) return;
      if (!error) {
        welcome(std::move(socket));
        return accept();
      }
      // Most likely the process is out of descriptors.
      pause.expires_after(accept_pause);
      pause.async_wait([this](const NetError&) { accept(); });
    });
  }

  void welcome(TcpSocket socket) {
    if (site.connections >= site.limits.connections && !evict_one(site)) return;
    NetError ignored;
    socket.set_option(asio::ip::tcp::no_delay(true), ignored);
    const IpAddress to = ip_of(socket.local_endpoint(ignored).address());
    std::make_shared<HttpConnection>(site, std::move(socket), Address{ip_of(peer.address()), peer.port()}, to)
        ->read_request();
  }

  void wind_up() {
    site.stopping = true;
    NetError ignored;
    acceptor.close(ignored);
    std::vector<HttpConnection*> all;
    for (const auto& [address, visitor] : site.visitors)
      all.insert(all.end(), visitor.connections.begin(), visitor.connections.end());
    for (HttpConnection* connection : all) connection->wind_up();
  }

  HttpSite site;
  asio::basic_socket_acceptor<asio::ip::tcp, asio::io_context::executor_type> acceptor{site.context};
  asio::ip::tcp::endpoint peer;
  Timer pause{site.context};
  int port = 0;
  std::thread thread;
};

HttpServer::HttpServer(std::unique_ptr<State> state) : state_(std::move(state)) {}

Result<std::unique_ptr<HttpServer>> HttpServer::start(const HostAndPort& address, Handler handler,
                                                      const HttpLimits& limits) {
  auto state = std::make_unique<State>();
  state->site.handler = std::move(handler);
  state->site.limits = limits;
  const auto endpoints = tcp_endpoints(address);
  const NetError error = endpoints ? state->listen(endpoints->front()) : NetError();
  if (!endpoints || error) {
    const std::string cause = !endpoints                             ? "unknown address"
                              : error == asio::error::address_in_use ? "the address is in use"
                                                                     : error.message();
    return Error{fmt::format("cannot serve HTTP on {}: {}", address.to_string(), cause)};
  }
  state->accept();
  state->thread = std::thread([&context = state->site.context] {
    name_this_thread("http");
    context.run();
  });
  return std::unique_ptr<HttpServer>(new HttpServer(std::move(state)));
}

HttpServer::~HttpServer() {
  asio::post(state_->site.context, [&state = *state_] { state.wind_up(); });
  state_->thread.join();
  state_->site.pool.join();
}

int HttpServer::port() const { return state_->port; }

}  // namespace tickhall::detail
