// Carries the rooms' output to the network thread.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "net/batch.hpp"
#include "room/room.hpp"

namespace tickhall::detail {

struct Mail {
  struct Notice {
    std::string room;
    RoomNotice notice;
  };

  Outbox messages;
  std::vector<Notice> notices;
  /// When the oldest of it came into the mailbox. None if nothing did.
  std::optional<Instant> posted;
};

class Mailbox {
 public:
  /// `wake` is called on a room's thread when there is something to collect, and not again until it was collected.
  explicit Mailbox(std::function<void()> wake) : wake_(std::move(wake)) {}

  /// Empties `mail`. Empty mail wakes the network thread too.
  void post(Mail& mail) {
    std::unique_lock lock(mutex_);
    mail.messages.move_into(waiting_.messages);
    for (Mail::Notice& notice : mail.notices) waiting_.notices.push_back(std::move(notice));
    mail.notices.clear();
    const bool already_woken = std::exchange(woken_, true);
    if (!already_woken) waiting_.posted = Clock::now();
    lock.unlock();
    if (!already_woken) wake_();
  }

  /// Trades `emptied` for what is waiting, so both sides keep their storage.
  void collect(Mail& emptied) {
    const std::scoped_lock lock(mutex_);
    std::swap(emptied, waiting_);
    waiting_.posted.reset();
    woken_ = false;
  }

  /// Whether the network thread is so far behind that rooms should stop producing.
  bool backed_up() {
    const std::scoped_lock lock(mutex_);
    return waiting_.messages.size_bytes() > max_waiting_bytes;
  }

  /// What the network thread has to tell the rooms.
  struct alignas(2) Load {
    bool crowded = false;
    bool behind = false;
  };
  void set_load(Load load) { load_ = load; }
  Load load() const { return load_; }

 private:
  static constexpr std::size_t max_waiting_bytes = std::size_t{64} << 20;

  std::function<void()> wake_;
  std::mutex mutex_;
  Mail waiting_;
  bool woken_ = false;
  std::atomic<Load> load_{Load{false, false}};
};

}  // namespace tickhall::detail
