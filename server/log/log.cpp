#include "log/log.hpp"

#include <array>
#include <chrono>

#include <fmt/format.h>
#include <spdlog/async_logger.h>
#include <spdlog/details/thread_pool.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "base/calendar.hpp"
#include "base/text.hpp"

namespace tickhall::detail {
namespace {

constexpr std::size_t queued_log_lines = 4096;

std::string_view level_name(LogLevel level) {
  constexpr std::array<std::string_view, 4> names{"debug", "info", "warning", "error"};
  return names.at(static_cast<std::size_t>(level));
}

std::string utc_now() {
  const auto now = std::chrono::system_clock::now();
  const CalendarTime time = calendar_time(std::chrono::floor<std::chrono::seconds>(now));
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z", time.year, time.month, time.day, time.hour,
                     time.minute, time.second, now.time_since_epoch() / std::chrono::milliseconds(1) % 1000);
}

/// Unlike quote(), this keeps the whole of a long cause.
std::string text_field(std::string_view value) {
  if (!is_printable(value)) return quote(value);
  if (!value.empty() && value.find_first_of(" \"\\=") == std::string_view::npos) return std::string(value);
  return json_string(value);
}

}  // namespace

std::string format_log_line(LogFormat format, std::string_view time, const LogEntry& entry) {
  if (format == LogFormat::text) {
    std::string line = fmt::format("{} {:<7} {}", time, level_name(entry.level), entry.message);
    for (const LogField& field : entry.fields) line += fmt::format(" {}={}", field.name, text_field(field.value));
    return line;
  }
  std::string line = fmt::format(R"({{"time":"{}","level":"{}","message":{})", time, level_name(entry.level),
                                 json_string(entry.message));
  for (const LogField& field : entry.fields) {
    line += fmt::format(R"(,"{}":{})", field.name, field.is_number ? field.value : json_string(field.value));
  }
  return line + "}";
}

Log open_stderr_log(LogFormat format, LogLevel lowest) {
  auto writer = std::make_shared<spdlog::details::thread_pool>(queued_log_lines, 1);
  auto logger = std::make_shared<spdlog::async_logger>("", std::make_shared<spdlog::sinks::stderr_sink_mt>(), writer,
                                                       spdlog::async_overflow_policy::overrun_oldest);
  logger->set_pattern("%v");
  return Log([format, lowest, writer = std::move(writer), logger = std::move(logger)](const LogEntry& entry) {
    if (entry.level < lowest) return;
    const std::string line = format_log_line(format, utc_now(), entry);
    logger->log(spdlog::level::info, spdlog::string_view_t(line));
  });
}

}  // namespace tickhall::detail
