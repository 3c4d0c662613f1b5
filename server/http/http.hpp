// A small HTTP server and client over Boost.Beast.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include <tickhall/error.hpp>

#include "base/address.hpp"
#include "base/clock.hpp"
#include "platform/platform.hpp"

namespace tickhall::detail {

struct HttpRequest {
  std::string method = "GET";
  std::string path;
  std::string body;   ///< JSON.
  std::string token;  ///< Travels as "Authorization: Bearer".

  // Only a server's requests have these.
  Address from;
  IpAddress to;
  /// By their names in lower case. The values of one that came several times are joined by commas.
  std::map<std::string, std::string, std::less<>> headers;

  /// Empty if there is none.
  std::string_view header(std::string_view name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? std::string_view() : found->second;
  }
};

struct HttpResponse {
  int status = 200;
  std::string body;
  std::string content_type = "application/json";
  std::filesystem::path file;  ///< If set, it is streamed in place of the body.
  /// If set, that file was made for this answer, and is removed when the last copy of this goes.
  std::shared_ptr<const std::filesystem::path> made;
  /// They replace the defaults, which forbid caching.
  std::map<std::string, std::string> headers;
  /// If set, nothing is sent, and it is given the socket.
  std::function<void(TcpHandle)> take_over;
};

inline HttpResponse plain_answer(int status, const std::string& line) {
  return {status, line + "\n", "text/plain; charset=utf-8"};
}

struct HttpLimits {
  std::size_t header_bytes = std::size_t{16} << 10;
  std::size_t body_bytes = std::size_t{64} << 10;
  /// For a whole request to arrive, and for each 64 KiB of an answer to be taken.
  Duration deadline = std::chrono::seconds(10);
  /// One more takes the place of the oldest idle or slow one of the address that has the most.
  std::size_t connections = 512;
};

/// Answers on threads of its own until it is destroyed. One waits for all sockets, so a slow client holds none; the
/// handler runs on the others.
class HttpServer {
 public:
  using Handler = std::function<HttpResponse(const HttpRequest&)>;

  static Result<std::unique_ptr<HttpServer>> start(const HostAndPort& address, Handler handler,
                                                   const HttpLimits& limits = {});
  ~HttpServer();

  /// The port that was taken, where 0 was asked for.
  int port() const;

 private:
  struct State;
  explicit HttpServer(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

/// A wildcard address means this machine. With `download`, the body of a successful answer goes to that file,
/// which is left as it was if the answer breaks off.
Result<HttpResponse> http_call(const HostAndPort& address, const HttpRequest& request, Duration timeout,
                               const std::filesystem::path& download = {});

}  // namespace tickhall::detail
