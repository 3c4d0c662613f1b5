#include "http/http_text.hpp"

#include <charconv>

#include "base/text.hpp"

namespace tickhall::detail {
namespace {

constexpr std::string_view bearer = "Bearer ";

/// The path of a request's target, without its query and with %XX decoded.
std::string decoded_path(std::string_view target) {
  target = target.substr(0, target.find_first_of("?#"));
  // A proxy may send the whole URL.
  if (const std::size_t scheme = target.find("://"); !target.starts_with('/') && scheme != std::string_view::npos)
    target.remove_prefix(std::min(target.find('/', scheme + 3), target.size()));
  std::string path;
  while (!target.empty()) {
    std::uint8_t byte = 0;
    const bool escaped = target.size() >= 3 && target[0] == '%' &&
                         std::from_chars(&target[1], target.data() + 3, byte, 16).ptr == target.data() + 3;
    path += escaped ? static_cast<char>(byte) : target[0];
    target.remove_prefix(escaped ? 3 : 1);
  }
  return path;
}

}  // namespace

HttpRequest request_of(http::request<http::string_body> in) {
  HttpRequest request{in.method() == http::verb::head ? "GET" : std::string(in.method_string()),
                      decoded_path(std::string(in.target())), std::move(in.body())};
  const std::string authorization(in[http::field::authorization]);
  if (equal_ignoring_case(authorization.substr(0, bearer.size()), bearer)) {
    request.token = trim(std::string_view(authorization).substr(bearer.size()));
  }
  for (const auto& field : in) {
    std::string& value = request.headers[to_lower(std::string(field.name_string()))];
    value += (value.empty() ? "" : ", ") + std::string(field.value());
  }
  return request;
}

std::string head_of(const HttpResponse& response, std::uint64_t length, bool keep_alive) {
  http::response_header<> head;
  head.result(static_cast<unsigned>(response.status));
  head.set(http::field::content_type, response.content_type);
  head.set(http::field::content_length, std::to_string(length));
  head.set(http::field::connection, keep_alive ? "keep-alive" : "close");
  head.set(http::field::cache_control, "no-store");
  head.set("X-Content-Type-Options", "nosniff");
  head.set(
      "Content-Security-Policy",
      "default-src 'none'; connect-src 'self'; img-src data:; script-src 'unsafe-inline'; style-src 'unsafe-inline'");
  if (response.status == 401) head.set(http::field::www_authenticate, "Bearer");
  for (const auto& [name, value] : response.headers) head.set(name, value);
  return header_text(head);
}

}  // namespace tickhall::detail
