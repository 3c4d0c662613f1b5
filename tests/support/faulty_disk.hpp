// A real disk that a test can make hang, fill up, fail or throw, and whose calls it can count.
#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <stdexcept>
#include <thread>

#include <tickhall/random.hpp>

#include "storage/disk.hpp"

namespace tickhall::test {

struct DiskFaults {
  /// Calls about a path that holds this text wait until the faults change. The empty text is in every path.
  std::optional<std::string> hangs_on;
  std::chrono::milliseconds sync_time{0};
  bool full = false;  ///< A write leaves half of its bytes.
  float failures = 0;
  float throws = 0;
};

class FaultyDisk final : public detail::Disk {
 public:
  explicit FaultyDisk(std::uint64_t seed = 1) : random_{seed} {}

  void set(const DiskFaults& faults) {
    const std::scoped_lock lock(mutex_);
    faults_ = faults;
    changed_.notify_all();
  }

  /// By the name of the call, such as "write".
  int calls(const std::string& name) {
    const std::scoped_lock lock(mutex_);
    return calls_[name];
  }

  int hanging() {
    const std::scoped_lock lock(mutex_);
    return hanging_;
  }

  Status make_folder(const Path& folder) override {
    return unless_faulty("make", folder, [&] { return Disk::make_folder(folder); });
  }
  Status write(const Path& file, ByteView bytes, detail::Readers readers) override {
    return filling("write", file, bytes, [&](ByteView part) { return Disk::write(file, part, readers); });
  }
  Status append(const Path& file, std::uint64_t size, ByteView bytes) override {
    return filling("append", file, bytes, [&](ByteView part) { return Disk::append(file, size, part); });
  }
  // Nothing here outlasts the test, so the real disk is spared the waiting.
  Status sync(const Path& file) override {
    std::this_thread::sleep_for(faults().sync_time);
    return unless_faulty("sync", file, [] { return Status(); });
  }
  void sync_names(const Path& /*folder*/) override { std::this_thread::sleep_for(faults().sync_time); }
  Result<bool> rename(const Path& from, const Path& to) override {
    return unless_faulty("rename", from, [&] { return Disk::rename(from, to); });
  }
  Status remove(const Path& file) override {
    return unless_faulty("remove", file, [&] { return Disk::remove(file); });
  }
  Result<bool> exists(const Path& path) override {
    return unless_faulty("exists", path, [&] { return Disk::exists(path); });
  }
  Result<Bytes> read(const Path& file, std::size_t max_bytes) override {
    return unless_faulty("read", file, [&] { return Disk::read(file, max_bytes); });
  }
  Result<detail::ChunkFile> open(const Path& file) override {
    return unless_faulty("open", file, [&] { return Disk::open(file); });
  }
  Status list(const Path& folder, std::string_view extension, const Visitor& visit) override {
    return unless_faulty("list", folder, [&] { return Disk::list(folder, extension, visit); });
  }

 private:
  DiskFaults faults() {
    const std::scoped_lock lock(mutex_);
    return faults_;
  }

  template <class Call>
  std::invoke_result_t<Call> unless_faulty(const std::string& name, const Path& path, Call call) {
    std::unique_lock lock(mutex_);
    ++calls_[name];
    ++hanging_;
    changed_.wait(lock,
                  [&] { return !faults_.hangs_on || path.string().find(*faults_.hangs_on) == std::string::npos; });
    --hanging_;
    if (random_.chance(faults_.throws)) throw std::runtime_error("the disk threw");
    if (random_.chance(faults_.failures)) return detail::file_error(name, path, make_error_code(std::errc::io_error));
    lock.unlock();
    return call();
  }

  template <class Write>
  Status filling(const std::string& name, const Path& file, ByteView bytes, Write write_part) {
    return unless_faulty(name, file, [&]() -> Status {
      if (!faults().full) return write_part(bytes);
      static_cast<void>(write_part(bytes.first(bytes.size() / 2)));
      return detail::file_error("write", file, make_error_code(std::errc::no_space_on_device));
    });
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  DiskFaults faults_;
  Rng random_;
  std::map<std::string, int> calls_;
  int hanging_ = 0;
};

}  // namespace tickhall::test
