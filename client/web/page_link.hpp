// A client's endpoint on the page's link to its server (page/link.ts).
#pragma once

#include <emscripten/val.h>

#include "net/endpoint.hpp"

namespace tickhall::detail {

std::unique_ptr<ClientEndpoint> make_page_endpoint(const emscripten::val& link);

}  // namespace tickhall::detail
