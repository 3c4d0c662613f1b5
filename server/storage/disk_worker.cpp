#include "storage/disk_worker.hpp"

namespace tickhall::detail {

DiskWorker::DiskWorker(Log log) : log_(std::move(log)), thread_([this] { work(); }) {}

DiskWorker::~DiskWorker() {
  post([this] { stopping_ = true; });
  thread_.join();
}

void DiskWorker::post(std::function<void()> job) {
  const std::scoped_lock lock(mutex_);
  jobs_.push_back(std::move(job));
  ++posted_;
  changed_.notify_all();
}

void DiskWorker::drain() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this, wanted = posted_] { return done_ >= wanted; });
}

void DiskWorker::work() {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    changed_.wait(lock, [this] { return !jobs_.empty(); });
    std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    try {
      job();
    } catch (const std::exception& failure) {
      log_(Severity::problem, std::string("work on the disk failed: ") + failure.what());
    }
    job = nullptr;
    lock.lock();
    ++done_;
    changed_.notify_all();
  }
}

}  // namespace tickhall::detail
