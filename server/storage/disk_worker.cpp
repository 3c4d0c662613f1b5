#include "storage/disk_worker.hpp"

#include "base/catching.hpp"
#include "platform/platform.hpp"

namespace tickhall::detail {

DiskWorker::~DiskWorker() {
  std::unique_lock lock(mutex_);
  stopping_ = true;
  offered_.notify_all();
  lock.unlock();
  for (std::thread& thread : threads_) thread.join();
}

void DiskWorker::post(const std::string& lane, std::function<void()> job, Urgency urgency) {
  const std::scoped_lock lock(mutex_);
  if (stopping_) return;
  Lane& joined = lanes_[lane];
  joined.jobs.push_back(std::move(job));
  const bool hastened = urgency > joined.urgency;
  if (hastened) joined.urgency = urgency;
  if (hastened || joined.jobs.size() == 1) offer(lane, joined);
  if (threads_.size() < std::min(lanes_.size(), most_threads_)) threads_.emplace_back([this] { work(); });
}

void DiskWorker::hasten(const std::string& lane) {
  const std::scoped_lock lock(mutex_);
  const auto found = lanes_.find(lane);
  if (found != lanes_.end() && std::exchange(found->second.urgency, Urgency::urgent) != Urgency::urgent) {
    offer(lane, found->second);
  }
}

void DiskWorker::offer(const std::string& name, const Lane& lane) {
  if (lane.running) return;
  (lane.urgency == Urgency::urgent ? urgent_ : routine_).push_back(name);
  offered_.notify_one();
}

void DiskWorker::drain(const std::string& lane) {
  hasten(lane);
  std::unique_lock lock(mutex_);
  emptied_.wait(lock, [&] { return !lanes_.contains(lane); });
}

bool DiskWorker::drain(Instant deadline) {
  std::unique_lock lock(mutex_);
  return emptied_.wait_until(lock, deadline, [&] { return lanes_.empty(); });
}

void DiskWorker::work() {
  name_this_thread("disk");
  std::unique_lock lock(mutex_);
  while (true) {
    offered_.wait(lock, [this] { return stopping_ || !urgent_.empty() || !routine_.empty(); });
    if (stopping_) return;
    std::deque<std::string>& queue = urgent_.empty() ? routine_ : urgent_;
    const auto found = lanes_.find(queue.front());
    queue.pop_front();
    if (found == lanes_.end() || std::exchange(found->second.running, true)) continue;

    Lane& lane = found->second;
    std::function<void()> job = std::move(lane.jobs.front());
    lane.jobs.pop_front();
    lock.unlock();
    const Status done = catching([&] {
      job();
      return Status();
    });
    if (!done) log_.error("work on the disk failed", {{"cause", done.error().message}});
    job = nullptr;
    lock.lock();

    lane.running = false;
    if (lane.jobs.empty()) {
      lanes_.erase(found);
      emptied_.notify_all();
    } else {
      offer(found->first, lane);
    }
  }
}

}  // namespace tickhall::detail
