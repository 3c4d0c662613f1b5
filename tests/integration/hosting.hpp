// A real server process on free loopback ports, and the ways in which a host and players reach it.
#pragma once

#include <functional>
#include <list>

#include <nlohmann/json.hpp>

#include <tickhall/client.hpp>

#include "http/http.hpp"
#include "support/process.hpp"

namespace tickhall::test {

inline const std::string admin_token = "0123456789abcdef";

inline Arguments on_loopback(const Arguments& more) {
  Arguments all{"--bind", "127.0.0.1", "--port", "0"};
  all.insert(all.end(), more.begin(), more.end());
  return all;
}

class Hosted {
 public:
  explicit Hosted(const Arguments& arguments, const Arguments& environment = {"TICKHALL_ADMIN_TOKEN=" + admin_token},
                  const std::filesystem::path& program = "tickhall-server")
      : process(program, on_loopback(arguments), with_defaults(environment, program)),
        address(process.wait_for_address()) {
    const std::string line = process.wait_for_line("status page at").value();
    http = {"127.0.0.1", static_cast<std::uint16_t>(std::stoi(line.substr(line.rfind(':') + 1)))};
  }

  detail::HttpResponse call(const detail::HttpRequest& request) const {
    return *detail::http_call(http, request, patience);
  }
  detail::HttpResponse get(const std::string& path) const { return call({.path = path}); }
  nlohmann::json status() const { return nlohmann::json::parse(get("/status").body); }

  Finished command(const Arguments& arguments) const {
    return run("tickhall-server", arguments,
               {"TICKHALL_HTTP=" + http.to_string(), "TICKHALL_ADMIN_TOKEN=" + admin_token});
  }

  Finished admin(Arguments arguments) const {
    arguments.insert(arguments.begin(), "admin");
    return command(arguments);
  }

  /// Returns once the client has a seat, or has been refused.
  Client& join(const std::string& name, const std::string& room = "main") {
    return join_with({.room = room, .name = name});
  }

  Client& join_with(ClientOptions options) {
    options.server = address;
    options.predict = false;
    options.known_servers = "";
    Client& client = clients.emplace_back(*Client::connect(options));
    client.take_seat();
    until([&] {
      return client.state() == ClientState::ended || (client.joins() > 0 && client.seats()[0].id != SeatId::none);
    });
    return client;
  }

  EndReason end_of(const Client& client) {
    until([&] { return client.state() == ClientState::ended; });
    return client.ending().reason;
  }

  /// Keeps the clients going meanwhile.
  bool until(const std::function<bool()>& condition) {
    return eventually([&] {
      for (Client& client : clients) client.update();
      return condition();
    });
  }

  Process process;
  std::string address;
  detail::HostAndPort http;
  std::list<Client> clients;

 private:
  static Arguments with_defaults(Arguments environment, const std::filesystem::path& program) {
    environment.emplace_back("TICKHALL_HTTP=127.0.0.1:0");
    if (program == "tickhall-server") environment.emplace_back("TICKHALL_GAME=balls");
    return environment;
  }
};

}  // namespace tickhall::test
