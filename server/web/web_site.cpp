#include "web/web_site.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "hall/control.hpp"
#include "protocol/secrets.hpp"
#include "transport/webrtc/signalling.hpp"
#include "transport/webrtc/webrtc_listener.hpp"
#include "transport/websocket/websocket_listener.hpp"
#include "web/forwarding.hpp"
#include "web/page_files.hpp"

namespace tickhall::detail {
namespace {

/// However many ask, the rooms are asked no more often.
constexpr std::chrono::milliseconds rooms_life{500};
constexpr std::chrono::milliseconds rooms_patience{250};
/// A name from a dynamic DNS service can move.
constexpr std::chrono::seconds lookup_life{60};
constexpr std::size_t max_offer_bytes = std::size_t{16} << 10;
constexpr std::size_t max_candidates = 4;

/// The address by which the rest of the network knows this machine. Choosing a route sends nothing.
IpAddress address_on_the_network() {
  const Result<UdpSocket> socket = UdpSocket::connect({IpAddress::v4(192, 0, 2, 1), default_port});
  return socket ? socket->local_address().ip : IpAddress::v4(127, 0, 0, 1);
}

Result<std::string> list_rooms(const ServerControl& control) {
  Result<Hall::Rooms> rooms = control.on_loop([](Hall& hall, Gateway&) { return Result(hall.rooms()); });
  if (!rooms) return rooms.error();
  std::erase_if(*rooms, [](const auto& room) { return !room->settings().is_listed() || room->pulse().ended(); });
  std::vector<std::future<Status>> answers;
  for (const auto& room : *rooms) answers.push_back(room->refresh());
  const Instant deadline = Clock::now() + rooms_patience;
  for (const std::future<Status>& answer : answers) answer.wait_until(deadline);

  std::vector<std::string> entries;
  for (const auto& room : *rooms) {
    const RoomReport report = room->report();
    const auto present = [](const PlayerStatus& player) { return player.connection != ConnectionId::none; };
    entries.push_back(fmt::format(R"({{"name": {}, "game": {}, "players": {}, "password": {}}})",
                                  json_string(report.name), json_string(report.game),
                                  std::ranges::count_if(report.details.players, present), report.has_password));
  }
  return fmt::format("[{}]", fmt::join(entries, ", "));
}

}  // namespace

WebSite::WebSite(const Settings& settings, std::filesystem::path folder, EventLoop& loop, Log log)
    : settings_(settings),
      folder_(std::move(folder)),
      loop_(loop),
      log_(std::move(log)),
      socket_path_(fmt::format("socket/{:016x}", random_number())) {}

Result<std::unique_ptr<ListeningTransport>> WebSite::extend(std::unique_ptr<ListeningTransport> udp) {
  Result<DtlsIdentity> identity = DtlsIdentity::create();
  if (!identity) return identity.error();
  signalling_ = std::make_shared<const Signalling>(*std::move(identity), Clock::now());
  udp_port_ = udp->local_address().port;
  std::unique_ptr<WebSocketListener> all =
      WebSocketListener::wrap(loop_.context(), add_webrtc(loop_.context(), std::move(udp), signalling_));
  sockets_ = all.get();
  return {std::move(all)};
}

Result<std::unique_ptr<HttpServer>> WebSite::serve(const ServerControl& control) {
  raise_socket_limit();
  Result<std::unique_ptr<HttpServer>> server = HttpServer::start(
      *settings_.web, [this, &control](const HttpRequest& request) { return answer(control, request); },
      {.body_bytes = max_offer_bytes});
  if (server) web_port_ = (*server)->port();
  return server;
}

std::string WebSite::link() const {
  HostAndPort address{settings_.web->host, static_cast<std::uint16_t>(web_port_)};
  if (const Result<IpAddress> ip = IpAddress::parse(address.host); ip && ip->is_wildcard())
    address.host = settings_.public_address ? settings_.public_address->host : address_on_the_network().to_string();
  return fmt::format("http://{}/", address.to_string());
}

void WebSite::suggest_public_address(const HostAndPort& address) {
  const std::scoped_lock lock(address_mutex_);
  suggested_ = address;
}

HttpResponse WebSite::answer(const ServerControl& control, const HttpRequest& request) {
  const std::string_view forwarded = request.header("x-forwarded-for");
  const IpAddress visitor = visitor_behind(request.from.ip, forwarded, settings_.trusted_proxies);
  if (!forwarded.empty() && settings_.trusted_proxies.empty()) {
    std::call_once(warned_of_proxy_, [&] {
      log_.warning("a request seems to have come through a proxy; if it is yours, name it with --trusted-proxy",
                   {{"address", request.from.ip.to_string()}});
    });
  }
  if (request.path == "/webrtc" && request.method == "POST") return answer_offer(request, visitor);
  if (request.method != "GET") return plain_answer(405, "only GET is allowed here");
  if (request.path == "/lobby") return lobby(control, request, visitor);
  if (request.path == "/" + socket_path_) return open_socket(request, visitor);
  return serve_page_file(folder_, request);
}

HttpResponse WebSite::lobby(const ServerControl& control, const HttpRequest& request, const IpAddress& visitor) {
  const std::scoped_lock lock(rooms_mutex_);
  if (!rooms_listed_at_ || Clock::now() - *rooms_listed_at_ > rooms_life) {
    Result<std::string> rooms = list_rooms(control);
    if (!rooms) return plain_answer(503, rooms.error().message);
    rooms_json_ = *std::move(rooms);
    rooms_listed_at_ = Clock::now();
  }
  // The host's own page may be at "localhost", which is no link to send.
  const bool has_link =
      settings_.public_address || (visitor.is_loopback() && request.header("x-forwarded-for").empty());
  return {200, fmt::format(R"({{"name": {}, "on_demand": {}, "rooms": {}, "socket": {}, "link": {}}})",
                           json_string(settings_.name), settings_.on_demand, rooms_json_, json_string(socket_path_),
                           has_link ? json_string(link()) : "null")};
}

HttpResponse WebSite::answer_offer(const HttpRequest& request, const IpAddress& visitor) {
  Result<std::string> sdp = signalling_->answer(request.body, visitor, candidates(request, visitor), Clock::now());
  return sdp ? HttpResponse{200, *std::move(sdp), "application/sdp"} : plain_answer(400, sdp.error().message);
}

HttpResponse WebSite::open_socket(const HttpRequest& request, const IpAddress& visitor) {
  if (!equal_ignoring_case(request.header("upgrade"), "websocket"))
    return plain_answer(426, "this is a WebSocket; a proxy must pass on the Upgrade and Connection headers");
  const WebSocketRequest asked{.from = {visitor, request.from.port},
                               .key = std::string(request.header("sec-websocket-key")),
                               .version = std::string(request.header("sec-websocket-version"))};
  return {.take_over = [this, asked](TcpHandle socket) {
    loop_.post([sockets = sockets_, taken = WebSocketRequest{socket, asked.from, asked.key, asked.version}] {
      sockets->admit(taken);
    });
  }};
}

std::vector<HostAndPort> WebSite::candidates(const HttpRequest& request, const IpAddress& visitor) {
  std::unique_lock lock(address_mutex_);
  const std::optional<HostAndPort> known = settings_.public_address ? settings_.public_address : suggested_;
  lock.unlock();

  // A proxy may have changed the Host header, so the page says where it is.
  const Result<HostAndPort> page = HostAndPort::parse(request.header("x-page-host"));
  const Result<IpAddress> page_address = page ? IpAddress::parse(page->host) : page.error();
  std::vector<HostAndPort> all;
  if (known) {
    for (const IpAddress& ip : addresses_of(known->host))
      all.push_back({ip.to_string(), known->port != 0 ? known->port : udp_port_});
    // Many routers do not forward from inside.
    if (page_address && page_address->is_private() && !page_address->is_loopback())
      all.push_back({page->host, udp_port_});
    return all;
  }
  // We look up no name that a visitor gives. Chromium does that itself, and Firefox needs the address beside it.
  if (!page_address && (visitor.is_private() || !request.to.is_private()))
    all.push_back({request.to.to_string(), udp_port_});
  if (page) all.push_back({page->host, udp_port_});
  return all;
}

std::vector<IpAddress> WebSite::addresses_of(const std::string& host) {
  if (const Result<IpAddress> ip = IpAddress::parse(host)) return {*ip};
  std::unique_lock lock(address_mutex_);
  if (looked_up_at_ && Clock::now() - *looked_up_at_ < lookup_life) return looked_up_;
  looked_up_at_ = Clock::now();
  lock.unlock();

  Result<std::vector<IpAddress>> found = look_up_host(host);
  if (!found) log_.warning("cannot look up the public address", {{"host", host}, {"cause", found.error().message}});
  lock.lock();
  if (found) looked_up_.assign(found->begin(), found->begin() + std::min(found->size(), max_candidates));
  return looked_up_;
}

}  // namespace tickhall::detail
