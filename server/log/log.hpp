// The server's log: events with named fields, written as lines of text or JSON.
#pragma once

#include <concepts>
#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

namespace tickhall::detail {

enum class LogLevel { debug, info, warning, error };
enum class LogFormat { text, json };

struct LogField {
  LogField(std::string_view field_name, std::string_view text) : name(field_name), value(text) {}
  LogField(std::string_view field_name, std::integral auto number)
      : name(field_name), value(std::to_string(number)), is_number(true) {}

  std::string_view name;
  std::string value;
  bool is_number = false;
};

/// What users typed belongs in a field, where it is escaped.
struct LogEntry {
  LogLevel level;
  std::string_view message;
  std::span<const LogField> fields;
};

/// Any thread may write to it. Copies share one sink.
class Log {
 public:
  using Sink = std::function<void(const LogEntry&)>;
  using Fields = std::initializer_list<LogField>;

  explicit Log(Sink sink) : sink_(std::move(sink)) {}

  void debug(std::string_view message, Fields fields = {}) const { sink_({LogLevel::debug, message, fields}); }
  void info(std::string_view message, Fields fields = {}) const { sink_({LogLevel::info, message, fields}); }
  void warning(std::string_view message, Fields fields = {}) const { sink_({LogLevel::warning, message, fields}); }
  void error(std::string_view message, Fields fields = {}) const { sink_({LogLevel::error, message, fields}); }

 private:
  Sink sink_;
};

/// One line, without its end. `time` is as RFC 3339.
std::string format_log_line(LogFormat format, std::string_view time, const LogEntry& entry);

/// Writes to stderr from a thread of its own, so a blocked pipe costs the oldest lines and never a tick. What is queued
/// is written when the last copy goes.
Log open_stderr_log(LogFormat format, LogLevel lowest);

}  // namespace tickhall::detail
