// A server's report as JSON.
#pragma once

#include <string>
#include <string_view>

namespace tickhall::detail {

struct ServerReport;

/// Only the admin sees players' addresses and why a room failed.
enum class StatusReader { anyone, admin };

/// For /status and /admin/rooms.
std::string status_json(const ServerReport& report, StatusReader reader);

/// For --report.
std::string report_json(const ServerReport& report);

/// `text` as a JSON string, with U+FFFD for bytes that are not UTF-8.
std::string json_string(std::string_view text);

}  // namespace tickhall::detail
