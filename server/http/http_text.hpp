// Between HTTP's text and the server's requests and responses.
#pragma once

#include <boost/beast/http/string_body.hpp>

#include "http/beast.hpp"
#include "http/http.hpp"

namespace tickhall::detail {

/// HEAD becomes GET.
HttpRequest request_of(http::request<http::string_body> in);

/// All that comes before a body of `length` bytes.
std::string head_of(const HttpResponse& response, std::uint64_t length, bool keep_alive);

}  // namespace tickhall::detail
