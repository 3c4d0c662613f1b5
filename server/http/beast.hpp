// What the HTTP server and client share of Boost.Beast.
#pragma once

#include <sstream>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/write.hpp>

#include "base/address.hpp"
#include "platform/platform.hpp"
#include "transport/asio.hpp"

namespace tickhall::detail {

namespace http = boost::beast::http;
using TcpSocket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;
using NetError = boost::system::error_code;

inline constexpr std::size_t http_block_bytes = std::size_t{64} << 10;

template <bool is_request>
std::string header_text(const http::header<is_request>& header) {
  std::ostringstream text;
  text << header;
  return text.str();
}

inline Result<std::vector<asio::ip::tcp::endpoint>> tcp_endpoints(const HostAndPort& address) {
  const Result<std::vector<IpAddress>> found = look_up_host(address.host);
  if (!found) return found.error();
  std::vector<asio::ip::tcp::endpoint> endpoints;
  for (const IpAddress& ip : *found) endpoints.emplace_back(asio::ip::make_address(ip.to_string()), address.port);
  return endpoints;
}

}  // namespace tickhall::detail
