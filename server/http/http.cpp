#include "http/http.hpp"

#include <array>
#include <atomic>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <thread>

#include <fmt/format.h>
#include <httplib.h>

#include "base/files.hpp"
#include "base/text.hpp"

namespace tickhall::detail {
namespace {

constexpr std::size_t http_threads = 8;
constexpr std::size_t max_request_body = 64 << 10;
constexpr std::string_view bearer = "Bearer ";

void stream_file(const std::filesystem::path& path, const std::string& type, httplib::Response& out) {
  std::error_code problem;
  const std::uintmax_t size = std::filesystem::file_size(path, problem);
  auto file = std::make_shared<std::ifstream>(path, std::ios::binary);
  if (problem || !*file) {
    out.status = 404;
    return;
  }
  if (size == 0) return;
  out.set_content_provider(size, type, [file](std::size_t, std::size_t wanted, httplib::DataSink& sink) {
    std::array<char, 64 << 10> block{};
    file->read(block.data(), static_cast<std::streamsize>(std::min(wanted, block.size())));
    return file->gcount() > 0 && sink.write(block.data(), static_cast<std::size_t>(file->gcount()));
  });
}

void answer(const HttpServer::Handler& handler, const httplib::Request& in, httplib::Response& out) {
  HttpRequest request{in.method == "HEAD" ? "GET" : in.method, in.path, in.body};
  const std::string authorization = in.get_header_value("Authorization");
  if (equal_ignoring_case(authorization.substr(0, bearer.size()), bearer)) {
    request.token = trim(std::string_view(authorization).substr(bearer.size()));
  }
  const HttpResponse response = handler(request);
  out.status = response.status;
  if (response.status == 401) out.set_header("WWW-Authenticate", "Bearer");
  if (response.file.empty()) {
    out.set_content(response.body, response.content_type);
  } else {
    stream_file(response.file, response.content_type, out);
  }
}

/// Runs before httplib 0.11 reads a body, to keep clear of what it does badly: it puts no limit on chunked or
/// compressed bodies, waits for a body that has no length, trusts ranges, and compresses at Brotli's slowest setting.
httplib::Server::HandlerResponse screen_request(const HttpServer::Handler& handler, const httplib::Request& in,
                                                httplib::Response& out) {
  auto& request = const_cast<httplib::Request&>(in);
  request.ranges.clear();
  request.headers.erase("Accept-Encoding");
  request.headers.erase("Content-Type");
  if (in.has_header("Transfer-Encoding") || in.has_header("Content-Encoding")) {
    out.status = 411;
  } else if ((in.method == "POST" || in.method == "PATCH") && in.has_header("Content-Length")) {
    return httplib::Server::HandlerResponse::Unhandled;
  } else {
    answer(handler, in, out);
  }
  return httplib::Server::HandlerResponse::Handled;
}

void configure(httplib::Server& server, const HttpServer::Handler& handler) {
  server.new_task_queue = [] { return new httplib::ThreadPool(http_threads); };
  // The default, SO_REUSEPORT, would let a second server share the port without a word.
  server.set_socket_options([](int socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  });
  // An idle connection holds a thread, and would delay shutting down.
  server.set_keep_alive_max_count(1).set_keep_alive_timeout(1).set_read_timeout(1).set_write_timeout(2);
  server.set_payload_max_length(max_request_body);
  server.set_default_headers({
      {"Cache-Control", "no-store"},
      {"X-Content-Type-Options", "nosniff"},
      {"Content-Security-Policy",
       "default-src 'none'; connect-src 'self'; img-src data:; script-src 'unsafe-inline'; style-src 'unsafe-inline'"},
  });
  server.set_pre_routing_handler([handler](const auto& in, auto& out) { return screen_request(handler, in, out); });
  const auto with_body = [handler](const httplib::Request& in, httplib::Response& out) { answer(handler, in, out); };
  server.Post(".{1,256}", with_body).Patch(".{1,256}", with_body);
}

std::string reachable_host(const std::string& host) {
  if (host == "0.0.0.0") return "127.0.0.1";
  return host == "::" ? "::1" : host;
}

/// Where a download goes until it is whole. A pipe, a device or a link is written directly.
std::filesystem::path unfinished_path(const std::filesystem::path& download) {
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::symlink_status(download, ignored);
  if (download.empty() || (exists(status) && !is_regular_file(status))) return download;
  return download.string() + ".part";
}

}  // namespace

struct HttpServer::State {
  httplib::Server server;
  int port = 0;
  std::atomic<bool> ended = false;
  std::thread listener;
};

HttpServer::HttpServer(std::unique_ptr<State> state) : state_(std::move(state)) {}

Result<std::unique_ptr<HttpServer>> HttpServer::start(const HostAndPort& address, Handler handler) {
  auto state = std::make_unique<State>();
  configure(state->server, std::move(handler));
  errno = 0;
  if (address.port == 0) {
    state->port = state->server.bind_to_any_port(address.host);
  } else {
    state->port = state->server.bind_to_port(address.host, address.port) ? address.port : -1;
  }
  if (state->port < 0) {
    const std::string cause = errno == 0 ? "unknown address" : std::generic_category().message(errno);
    return Error{fmt::format("cannot serve HTTP on {}: {}; choose another with --http", address.to_string(), cause)};
  }
  state->listener = std::thread([&running = *state] {
    running.server.listen_after_bind();
    running.ended = true;
  });
  // httplib ignores a stop() that comes before it runs.
  while (!state->server.is_running() && !state->ended) std::this_thread::yield();
  return std::unique_ptr<HttpServer>(new HttpServer(std::move(state)));
}

HttpServer::~HttpServer() {
  state_->server.stop();
  state_->listener.join();
}

int HttpServer::port() const { return state_->port; }

Result<HttpResponse> http_call(const HostAndPort& address, const HttpRequest& request, Duration timeout,
                               const std::filesystem::path& download) {
  const std::string host = reachable_host(address.host);
  httplib::Client client(host, address.port);
  client.set_connection_timeout(timeout);
  client.set_read_timeout(timeout);
  client.set_write_timeout(timeout);
  if (!request.token.empty()) client.set_bearer_token_auth(request.token);

  httplib::Request out;
  out.method = request.method;
  out.path = request.path;
  out.body = request.body;
  if (!request.body.empty()) out.set_header("Content-Type", "application/json");

  HttpResponse response;
  const std::filesystem::path unfinished = unfinished_path(download);
  std::ofstream file;
  out.response_handler = [&](const httplib::Response& head) {
    response.status = head.status;
    response.content_type = head.get_header_value("Content-Type");
    if (head.status == 200 && !download.empty()) file.open(unfinished, std::ios::binary);
    return file.good();
  };
  out.content_receiver = [&](const char* data, std::size_t size, std::uint64_t, std::uint64_t) {
    if (file.is_open()) return file.write(data, static_cast<std::streamsize>(size)).good();
    response.body.append(data, size);
    return true;
  };
  const bool answered = client.send(out);
  const bool is_staged = file.is_open() && unfinished != download;
  if (file.is_open()) file.close();
  std::error_code code;
  if (file && answered) {
    if (is_staged) std::filesystem::rename(unfinished, download, code);
    if (code) return file_error("write", download, code);
    return response;
  }
  Error error = file ? Error{fmt::format("no answer from http://{}", HostAndPort{host, address.port}.to_string())}
                     : file_error("write", download);
  if (is_staged) std::filesystem::remove(unfinished, code);
  return error;
}

}  // namespace tickhall::detail
