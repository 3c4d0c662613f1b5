// What the public web port serves: the page, the list of rooms, and the two ways into a match. Nothing else.
#pragma once

#include <atomic>
#include <mutex>

#include "config/settings.hpp"
#include "http/http.hpp"
#include "transport/event_loop.hpp"
#include "transport/listening_transport.hpp"

namespace tickhall::detail {

class ServerControl;
class Signalling;
class WebSocketListener;

class WebSite {
 public:
  /// `folder` holds the page.
  WebSite(const Settings& settings, std::filesystem::path folder, EventLoop& loop, Log log);

  /// Gives the server's transport the browsers' two. What it returns must outlast the serving.
  Result<std::unique_ptr<ListeningTransport>> extend(std::unique_ptr<ListeningTransport> udp);
  /// Answers requests until the result is destroyed.
  Result<std::unique_ptr<HttpServer>> serve(const ServerControl& control);

  /// The page's address, as players on this network or at the public address would type it.
  std::string link() const;
  /// What the orchestrator says. Any thread may call it, and --public-address beats it.
  void suggest_public_address(const HostAndPort& address);

 private:
  HttpResponse answer(const ServerControl& control, const HttpRequest& request);
  HttpResponse lobby(const ServerControl& control, const HttpRequest& request, const IpAddress& visitor);
  HttpResponse answer_offer(const HttpRequest& request, const IpAddress& visitor);
  HttpResponse open_socket(const HttpRequest& request, const IpAddress& visitor);
  std::vector<HostAndPort> candidates(const HttpRequest& request, const IpAddress& visitor);
  std::vector<IpAddress> addresses_of(const std::string& host);

  const Settings& settings_;
  std::filesystem::path folder_;
  EventLoop& loop_;
  Log log_;
  /// Only a page of this site can read it, so another site cannot lead its visitors into a private server.
  std::string socket_path_;
  std::shared_ptr<const Signalling> signalling_;
  WebSocketListener* sockets_ = nullptr;
  std::uint16_t udp_port_ = 0;
  std::atomic<int> web_port_ = 0;
  std::once_flag warned_of_proxy_;

  std::mutex address_mutex_;
  std::optional<HostAndPort> suggested_;
  std::vector<IpAddress> looked_up_;
  std::optional<Instant> looked_up_at_;

  std::mutex rooms_mutex_;
  std::string rooms_json_;
  std::optional<Instant> rooms_listed_at_;
};

}  // namespace tickhall::detail
