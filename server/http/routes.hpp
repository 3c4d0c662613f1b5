// What the HTTP port answers.
#pragma once

#include "http/http.hpp"

namespace tickhall::detail {

class AdminApi;
class ServerControl;

HttpResponse route_request(const ServerControl& control, AdminApi& admin, const HttpRequest& request);

/// The page at /, which is status_page.html.
extern const std::string_view status_page;

}  // namespace tickhall::detail
