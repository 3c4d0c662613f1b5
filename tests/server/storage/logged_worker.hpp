// A DiskWorker whose problems a test can read.
#pragma once

#include <memory>
#include <string>

#include "storage/disk_worker.hpp"

namespace tickhall::test {

struct LoggedWorker {
  const std::shared_ptr<std::string> lines = std::make_shared<std::string>();
  const detail::DiskWorker::Log log = [text = lines](auto severity, const std::string& line) {
    if (severity == detail::DiskWorker::Severity::problem) *text += line + "\n";
  };
  const std::shared_ptr<detail::DiskWorker> worker = std::make_shared<detail::DiskWorker>(log);

  std::string problems() const {
    worker->drain();
    return *lines;
  }
};

}  // namespace tickhall::test
