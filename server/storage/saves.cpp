#include "storage/saves.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/catching.hpp"

namespace tickhall::detail {
namespace {

/// A save mostly waits for the disk, which can do several at once.
constexpr std::size_t saving_threads = 8;
constexpr std::chrono::seconds between_tries{1};
constexpr std::chrono::seconds longest_last_sync{2};
constexpr const char* vanished = "its save has vanished from the disk";

std::string lane_of(const SavePlace& place) { return place.newest().string(); }

}  // namespace

struct Saves::Slot {
  struct Waiting {
    SaveFile save;
    Instant taken;
    News news;
    Sequel sequel;
  };

  bool owes_play() const { return std::max(waiting ? waiting->news : News::none, news_under_way) == News::play; }

  const SavePlace place;
  const std::string lane = lane_of(place);
  SaveStatus status;
  bool on_disk = false;
  bool lost = false;  ///< The file has vanished, and has not been written again.

  std::optional<Waiting> waiting;
  News news_under_way = News::none;
  std::vector<Done> listeners;
  bool queued = false;
  bool writing = false;
  bool auditing = false;
  Instant since;  ///< When it was queued, or its last try failed.
  std::string trouble;
};

Saves::Saves(Disk& disk, Duration patience, const Log& log)
    : disk_(disk), patience_(patience), log_(log), worker_(saving_threads, log) {}

std::shared_ptr<Saves::Slot> Saves::open(SavePlace place, Duration age, bool on_disk) {
  return std::make_shared<Slot>(
      Slot{.place = std::move(place), .status = {.last_good = Clock::now() - age}, .on_disk = on_disk});
}

Status Saves::settle(const SavePlace& place) {
  const std::string lane = lane_of(place);
  std::unique_lock lock(mutex_);
  if (const auto owing = owing_.find(lane); owing != owing_.end()) queue(owing->second);
  lock.unlock();
  worker_.drain(lane);
  lock.lock();
  const auto owing = owing_.find(lane);
  if (owing == owing_.end()) return {};
  return Error{"its last save has not been written yet: " + owing->second->trouble};
}

void Saves::give_up(const SavePlace& place) {
  if (settle(place)) return;
  std::unique_lock lock(mutex_);
  owing_.erase(lane_of(place));
  lock.unlock();
  worker_.drain(lane_of(place));
}

void Saves::submit(const std::shared_ptr<Slot>& slot, SaveFile save, News news, Done done, Sequel sequel) {
  const std::scoped_lock lock(mutex_);
  if (slot->waiting) news = std::max(news, slot->waiting->news);
  slot->waiting = {std::move(save), Clock::now(), news, std::move(sequel)};
  if (done) slot->listeners.push_back(std::move(done));
  owing_[slot->lane] = slot;
  queue(slot);
  if ((hurried_ && slot->owes_play()) || !slot->listeners.empty()) worker_.hasten(slot->lane);
}

void Saves::queue(const std::shared_ptr<Slot>& slot) {
  if (!slot->waiting || std::exchange(slot->queued, true)) return;
  if (!slot->writing) slot->since = Clock::now();
  worker_.post(slot->lane, [this, slot] { write_waiting(slot); });
}

void Saves::write_waiting(const std::shared_ptr<Slot>& slot) {
  const auto is_owed = [&] {
    const auto owing = owing_.find(slot->lane);
    return owing != owing_.end() && owing->second == slot;
  };
  std::unique_lock lock(mutex_);
  slot->queued = false;
  Slot::Waiting taken = *std::exchange(slot->waiting, std::nullopt);
  const std::vector<Done> listeners = std::exchange(slot->listeners, {});
  const bool wanted = is_owed();
  const bool has_news = taken.news != News::none || slot->lost;
  slot->news_under_way = taken.news;
  slot->writing = true;
  lock.unlock();

  const Result<bool> written = catching([&]() -> Result<bool> {
    if (!wanted) return Error{"the room is closed"};
    const Result<bool> intact = has_news ? Result(false) : disk_.exists(slot->place.newest());
    if (intact && *intact) return false;
    const Status status = write(slot, taken.save);
    return status ? Result(true) : status.error();
  });
  if (written && taken.sequel) taken.sequel();

  lock.lock();
  slot->writing = false;
  slot->news_under_way = News::none;
  slot->since = Clock::now();
  if (written) {
    slot->status.saves += *written ? 1 : 0;
    if (*written) slot->status.last_good = taken.taken;
    slot->on_disk = true;
    slot->lost = false;
    set_trouble(*slot, "");
    if (!slot->waiting && is_owed()) owing_.erase(slot->lane);
  } else if (is_owed()) {
    ++slot->status.failures;
    set_trouble(*slot, written.error().message);
    if (slot->waiting) {
      slot->waiting->news = std::max(slot->waiting->news, taken.news);
    } else {
      slot->waiting = std::move(taken);
    }
  }
  lock.unlock();
  for (const Done& done : listeners) done(written ? Status() : written.error());
}

/// At every moment, the newest save or the previous one is whole.
Status Saves::write(const std::shared_ptr<Slot>& slot, SaveFile& save) {
  const SavePlace& place = slot->place;
  save.match.build = this_build();
  const Result<Bytes> bytes = encode_save(save);
  if (!bytes) return bytes.error();
  const std::filesystem::path partial = place.newest() += ".partial";
  Status status = disk_.write(partial, *bytes, Readers::owner_only);
  if (!status && disk_.make_folder(place.folder)) status = disk_.write(partial, *bytes, Readers::owner_only);

  std::unique_lock lock(mutex_);
  const bool synced = !hurried_;
  lock.unlock();
  if (status && synced) status = disk_.sync(partial);
  const Result<bool> had_newest = status ? disk_.rename(place.newest(), place.previous()) : status.error();
  if (!had_newest) {
    static_cast<void>(disk_.remove(partial));
    return had_newest.error();
  }

  lock.lock();
  if (std::exchange(slot->on_disk, false) && !*had_newest) {
    ++slot->status.failures;
    set_trouble(*slot, vanished);
  }
  slot->lost = true;
  if (!synced) unsynced_.insert(slot->owes_play() ? unsynced_.begin() : unsynced_.end(), place);
  lock.unlock();

  const Result<bool> placed = disk_.rename(partial, place.newest());
  if (!placed || !*placed) return placed ? Error{vanished} : placed.error();
  if (synced) disk_.sync_names(place.folder);
  return {};
}

/// One line when saving starts to fail, and one when it works again.
void Saves::set_trouble(Slot& slot, const std::string& cause) {
  slot.trouble = cause;
  if (std::exchange(slot.status.failing, !cause.empty()) == !cause.empty()) return;
  if (cause.empty()) {
    log_.info("saving works again", {{"room", slot.place.room}});
  } else {
    log_.warning("the world is not being saved", {{"room", slot.place.room}, {"cause", cause}});
  }
}

void Saves::audit(const std::shared_ptr<Slot>& slot) {
  const std::scoped_lock lock(mutex_);
  if (!slot->on_disk || slot->waiting || slot->writing || std::exchange(slot->auditing, true)) return;
  worker_.post(slot->lane, [this, slot] {
    const Result<bool> found = catching([&] { return disk_.exists(slot->place.newest()); });
    const std::scoped_lock again(mutex_);
    slot->auditing = false;
    if (!slot->on_disk || (found && *found)) return;
    slot->on_disk = false;
    slot->lost = true;
    ++slot->status.failures;
    set_trouble(*slot, found ? vanished : found.error().message);
  });
}

bool Saves::wants_save(const Slot& slot) const {
  const std::scoped_lock lock(mutex_);
  return slot.lost && !slot.waiting && !slot.writing;
}

bool Saves::is_busy(const Slot& slot) const {
  const std::scoped_lock lock(mutex_);
  return slot.queued || slot.writing;
}

SaveStatus Saves::status(const Slot& slot) const {
  const std::scoped_lock lock(mutex_);
  return slot.status;
}

void Saves::discard(const SavePlace& place) {
  const std::scoped_lock lock(mutex_);
  const auto owing = owing_.extract(lane_of(place));
  const Sequel sequel = owing && owing.mapped()->waiting ? owing.mapped()->waiting->sequel : Sequel();
  worker_.post(lane_of(place), [this, place, sequel] {
    for (const std::filesystem::path& file : {place.previous(), place.newest(), place.newest() += ".partial"}) {
      const Status removed = disk_.remove(file);
      if (!removed) log_.warning("a closed room's save stays", {{"cause", removed.error().message}});
    }
    if (sequel) sequel();
  });
}

void Saves::tidy(Instant now) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [lane, slot] : owing_) {
    if (!slot->queued && !slot->writing) {
      if (now - slot->since >= between_tries) queue(slot);
    } else if (now - slot->since > patience_ && !slot->status.failing) {
      set_trouble(*slot,
                  fmt::format("the disk has not taken it in {} s", (now - slot->since) / std::chrono::seconds(1)));
    }
  }
}

std::size_t Saves::unwritten() const {
  const std::scoped_lock lock(mutex_);
  return static_cast<std::size_t>(
      std::ranges::count_if(owing_, [](const auto& owing) { return owing.second->status.failing; }));
}

void Saves::hurry() {
  const std::scoped_lock lock(mutex_);
  hurried_ = true;
  for (const auto& [lane, slot] : owing_) {
    queue(slot);
    if (slot->owes_play()) worker_.hasten(lane);
  }
}

Status Saves::finish(Instant deadline) {
  worker_.drain(deadline);
  // What has failed gets one more try.
  hurry();
  worker_.drain(deadline);

  std::unique_lock lock(mutex_);
  std::set<std::filesystem::path> folders;
  for (const SavePlace& place : std::exchange(unsynced_, {})) {
    folders.insert(place.folder);
    worker_.post(lane_of(place), [this, place] {
      const Status synced = disk_.sync(place.newest());
      if (!synced) log_.warning("a last save may not outlast a power cut", {{"cause", synced.error().message}});
    });
  }
  for (const auto& folder : folders) worker_.post(folder.string(), [this, folder] { disk_.sync_names(folder); });
  lock.unlock();
  // The system writes the rest by itself.
  worker_.drain(std::min(deadline, Clock::now() + longest_last_sync));

  lock.lock();
  std::vector<const Slot*> lost;
  for (const auto& [lane, slot] : owing_) {
    if (!slot->owes_play() && !slot->status.failing) continue;
    log_.error("a room's last save was not written", {{"room", slot->place.room}, {"cause", slot->trouble}});
    lost.push_back(slot.get());
  }
  if (lost.empty()) return {};
  return Error{fmt::format("the last save of room {}{} was not written: {}", lost.front()->place.room,
                           lost.size() > 1 ? fmt::format(" and of {} more", lost.size() - 1) : "",
                           lost.front()->trouble.empty() ? "the disk is too slow" : lost.front()->trouble)};
}

}  // namespace tickhall::detail
