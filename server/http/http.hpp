// A small HTTP server and client over cpp-httplib, which no other file includes.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include <tickhall/error.hpp>

#include "base/address.hpp"
#include "base/clock.hpp"

namespace tickhall::detail {

struct HttpRequest {
  std::string method = "GET";
  std::string path;
  std::string body;   ///< JSON.
  std::string token;  ///< Travels as "Authorization: Bearer".
};

struct HttpResponse {
  int status = 200;
  std::string body;
  std::string content_type = "application/json";
  std::filesystem::path file;  ///< If set, it is streamed in place of the body.
};

/// Answers on threads of its own until it is destroyed.
class HttpServer {
 public:
  using Handler = std::function<HttpResponse(const HttpRequest&)>;

  static Result<std::unique_ptr<HttpServer>> start(const HostAndPort& address, Handler handler);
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
