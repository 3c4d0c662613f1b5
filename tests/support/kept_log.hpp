// A log that a test can read. Each line is a message followed by the values of its fields.
#pragma once

#include <mutex>
#include <string>

#include "log/log.hpp"

namespace tickhall::test {

class KeptLog {
 public:
  std::string text() {
    const std::scoped_lock lock(mutex_);
    return text_;
  }

  /// Only the warnings and errors.
  std::string problems() {
    const std::scoped_lock lock(mutex_);
    return problems_;
  }

  const detail::Log log{[this](const detail::LogEntry& entry) {
    std::string line(entry.message);
    for (const detail::LogField& field : entry.fields) line += " " + field.value;
    const std::scoped_lock lock(mutex_);
    text_ += line + '\n';
    if (entry.level >= detail::LogLevel::warning) problems_ += line + '\n';
  }};

 private:
  std::mutex mutex_;
  std::string text_;
  std::string problems_;
};

}  // namespace tickhall::test
