// A server's report as JSON.
#pragma once

#include <string>

namespace tickhall::detail {

struct ServerReport;

/// Only the admin sees players' addresses and why a room failed.
enum class StatusReader { anyone, admin };

/// For /status and /admin/rooms.
std::string status_json(const ServerReport& report, StatusReader reader);

/// For --report.
std::string report_json(const ServerReport& report);

}  // namespace tickhall::detail
