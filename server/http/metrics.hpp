// A server's report in Prometheus's text format.
#pragma once

#include <string>

#include "hall/report.hpp"

namespace tickhall::detail {

std::string metrics_text(const ServerReport& report);

}  // namespace tickhall::detail
