#include <array>
#include <fstream>

#include <boost/beast/http/buffer_body.hpp>
#include <fmt/format.h>

#include "base/files.hpp"
#include "http/beast.hpp"
#include "http/http.hpp"

namespace tickhall::detail {
namespace {

constexpr std::size_t max_answer_in_memory = std::size_t{256} << 20;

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

std::string request_text(const HostAndPort& server, const HttpRequest& request) {
  std::string target;
  for (const unsigned char byte : request.path) {
    const bool plain = byte > ' ' && byte < 0x7F && byte != '%' && byte != '?' && byte != '#';
    target += plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  http::request_header<> head;
  head.method_string(request.method);
  head.target(target);
  head.set(http::field::host, server.to_string());
  head.set(http::field::connection, "close");
  if (!request.token.empty()) head.set(http::field::authorization, "Bearer " + request.token);
  if (!request.body.empty()) head.set(http::field::content_type, "application/json");
  if (request.method != "GET") head.set(http::field::content_length, std::to_string(request.body.size()));
  return header_text(head) + request.body;
}

/// One request and its answer. Each step waits for at most the timeout.
class HttpExchange {
 public:
  /// Takes the next part of the answer's body, which may be empty, and says whether to go on.
  using Receiver = std::function<bool(std::string_view)>;

  explicit HttpExchange(Duration timeout) : timeout_(timeout) {
    parser_.body_limit(std::numeric_limits<std::uint64_t>::max());
  }

  bool connect(const HostAndPort& server) {
    const auto endpoints = tcp_endpoints(server);
    return endpoints && std::ranges::any_of(*endpoints, [&](const asio::ip::tcp::endpoint& endpoint) {
             socket_ = TcpSocket(context_);
             socket_.async_connect(endpoint, [this](const NetError& error) { error_ = error; });
             return wait();
           });
  }

  bool send(const std::string& text) {
    asio::async_write(socket_, asio::buffer(text), [this](const NetError& error, std::size_t) { error_ = error; });
    return wait();
  }

  bool receive(const Receiver& receiver) {
    std::vector<char> block(http_block_bytes);
    for (NetError error = http::error::need_more; !parser_.is_done();) {
      if ((error == http::error::need_more || input_.size() == 0) && !read_more()) {
        if (error_ != asio::error::eof || !parser_.is_header_done()) return false;
        parser_.put_eof(error);
        return !error;
      }
      parser_.get().body() = {block.data(), block.size()};
      input_.consume(parser_.put(input_.data(), error));
      if (error && error != http::error::need_more && error != http::error::need_buffer) return false;
      if (parser_.is_header_done() && !receiver({block.data(), block.size() - parser_.get().body().size})) return false;
    }
    return true;
  }

  const http::response_header<>& head() const { return parser_.get(); }

 private:
  bool read_more() {
    socket_.async_read_some(input_.prepare(http_block_bytes), [this](const NetError& error, std::size_t size) {
      error_ = error;
      input_.commit(size);
    });
    return input_.size() <= http_block_bytes && wait();
  }

  bool wait() {
    context_.restart();
    context_.run_for(timeout_);
    if (context_.stopped()) return !error_;
    socket_.close(error_);
    context_.run();
    return false;
  }

  Duration timeout_;
  boost::beast::flat_buffer input_;
  asio::io_context context_{1};
  TcpSocket socket_{context_};
  NetError error_;
  http::response_parser<http::buffer_body> parser_;
};

}  // namespace

Result<HttpResponse> http_call(const HostAndPort& address, const HttpRequest& request, Duration timeout,
                               const std::filesystem::path& download) {
  const HostAndPort server{reachable_host(address.host), address.port};
  HttpExchange exchange(timeout);
  HttpResponse response;
  const std::filesystem::path unfinished = unfinished_path(download);
  std::ofstream file;
  const auto receive = [&](std::string_view part) {
    response.status = static_cast<int>(exchange.head().result_int());
    response.content_type = std::string(exchange.head()[http::field::content_type]);
    if (response.status != 200 || download.empty()) return response.body.append(part).size() <= max_answer_in_memory;
    if (!file.is_open()) file.open(unfinished, std::ios::binary);
    return file.write(part.data(), std::ssize(part)).good();
  };
  const bool answered =
      exchange.connect(server) && exchange.send(request_text(server, request)) && exchange.receive(receive);

  const bool is_staged = file.is_open() && unfinished != download;
  if (file.is_open()) file.close();
  std::error_code code;
  if (file && answered) {
    if (is_staged) std::filesystem::rename(unfinished, download, code);
    if (code) return file_error("write", download, code);
    return response;
  }
  Error error = file ? Error{"no answer from http://" + server.to_string()} : file_error("write", download);
  if (is_staged) std::filesystem::remove(unfinished, code);
  return error;
}

}  // namespace tickhall::detail
