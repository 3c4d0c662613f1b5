#include "players/profile_store.hpp"

#include <utility>

namespace tickhall::detail {

template <class Work>
auto ProfileStore::with_database(Work work) -> decltype(work(std::declval<ProfileDatabase&>())) {
  const std::scoped_lock lock(database_mutex_);
  if (!database_) {
    Result<ProfileDatabase> opened = ProfileDatabase::open(file_);
    if (!opened) return opened.error();
    database_ = *std::move(opened);
  }
  return work(*database_);
}

std::shared_ptr<ProfileLease> ProfileStore::new_lease(const std::string& game, const std::string& id) {
  const std::scoped_lock lock(mutex_);
  std::weak_ptr<ProfileLease>& known = leases_[{id, game}];
  if (const std::shared_ptr<ProfileLease> other = known.lock()) {
    other->wanted = true;
    return nullptr;
  }
  std::shared_ptr<ProfileLease> made(new ProfileLease{game, id});
  known = made;
  return made;
}

std::shared_ptr<ProfileLease> ProfileStore::lease(const std::string& game, const std::string& id) {
  std::shared_ptr<ProfileLease> made = new_lease(game, id);
  if (!made) return nullptr;
  post_([this, made] {
    using enum ProfileLease::State;
    Result<Profile> read =
        with_database([&](ProfileDatabase& database) { return database.read(made->game, made->id); });
    if (!read) log_.error("a profile cannot be read", {{"cause", read.error().message}});
    const ProfileLease::State outcome = read ? ready : unreadable;
    if (read) made->loaded = *std::move(read);
    made->stored_revision = made->loaded.revision;
    ProfileLease::State expected = loading;
    made->state.compare_exchange_strong(expected, outcome);
  });
  return made;
}

void ProfileStore::commit(std::span<const HeldProfile> profiles) {
  std::unique_lock lock(mutex_);
  for (const HeldProfile& held : profiles) {
    if (held.profile.revision <= held.lease->stored_revision) continue;
    HeldProfile& waiting = waiting_[{held.lease->id, held.lease->game}];
    if (held.profile.revision > waiting.profile.revision) waiting = held;
  }
  if (waiting_.empty() || std::exchange(write_posted_, true)) return;
  lock.unlock();
  post_([this] { write_waiting(); });
}

void ProfileStore::write_waiting() {
  std::vector<GameProfile> batch;
  std::unique_lock lock(mutex_);
  write_posted_ = false;
  batch.reserve(waiting_.size());
  for (const auto& [key, held] : waiting_) batch.push_back({held.lease->game, held.profile});
  lock.unlock();
  if (batch.empty()) return;
  const Status written = with_database([&](ProfileDatabase& database) { return database.write(batch); });
  lock.lock();
  note_trouble(written);
  if (!written) return;
  ++changes_;
  for (const auto& [game, profile] : batch) {
    const auto held = waiting_.find({profile.player_id, game});
    held->second.lease->stored_revision = profile.revision;
    if (held->second.profile.revision == profile.revision) waiting_.erase(held);
  }
}

/// One line when storing starts to fail, and one when it works again.
void ProfileStore::note_trouble(const Status& status) {
  if (std::exchange(trouble_, status.error().message).empty() == static_cast<bool>(status)) return;
  if (status) {
    log_.info("profiles are stored again");
  } else {
    log_.warning("profiles wait to be stored", {{"cause", trouble_}});
  }
}

std::shared_ptr<const std::string> ProfileStore::best(const RankingQuery& query) {
  std::unique_lock lock(mutex_);
  Ranked& ranked = rankings_[query];
  std::shared_ptr<const std::string> places = ranked.places;
  if (std::exchange(ranked.as_of, changes_) == changes_) return places;
  lock.unlock();
  post_([this, query, &ranked] {
    Result<std::string> found = with_database([&](ProfileDatabase& database) { return database.best(query); });
    if (!found) return log_.warning("a ranking is out of date", {{"cause", found.error().message}});
    const std::scoped_lock again(mutex_);
    if (!ranked.places || *ranked.places != *found)
      ranked.places = std::make_shared<const std::string>(*std::move(found));
  });
  return places;
}

void ProfileStore::tidy() {
  commit({});
  const std::scoped_lock lock(mutex_);
  std::erase_if(leases_, [](const auto& entry) { return entry.second.expired(); });
}

std::size_t ProfileStore::unwritten() const {
  const std::scoped_lock lock(mutex_);
  return trouble_.empty() ? 0 : waiting_.size();
}

Status ProfileStore::check_stored() const {
  const std::scoped_lock lock(mutex_);
  if (waiting_.empty()) return {};
  return Error{"some profiles were not stored: " + (trouble_.empty() ? "the disk is too slow" : trouble_)};
}

Result<std::vector<HeldProfile>> ProfileStore::restore(const std::string& game, std::span<const Profile> saved) {
  return with_database([&](ProfileDatabase& database) -> Result<std::vector<HeldProfile>> {
    std::vector<GameProfile> batch;
    for (const Profile& profile : saved) {
      if (profile.revision > 0) batch.push_back({game, profile});
    }
    if (const Status written = batch.empty() ? Status() : database.write(batch); !written) return written.error();
    std::vector<HeldProfile> held;
    for (const Profile& profile : saved) {
      if (profile.seat == SeatId::none) continue;
      const Result<Profile> stored = database.read(game, profile.player_id);
      if (!stored) return stored.error();
      std::unique_lock lock(mutex_);
      ++changes_;
      const bool free = leases_[{profile.player_id, game}].expired();
      lock.unlock();
      const bool current = stored->revision == profile.revision && stored->stamp == profile.stamp;
      held.push_back({free && current ? new_lease(game, profile.player_id) : nullptr, profile});
      if (!held.back().lease) continue;
      held.back().lease->loaded = *stored;
      held.back().lease->stored_revision = stored->revision;
      held.back().lease->state = ProfileLease::State::ready;
    }
    return held;
  });
}

Result<std::string> ProfileStore::export_json(const std::string& id) {
  return with_database([&](ProfileDatabase& database) { return database.export_json(id); });
}

Result<int> ProfileStore::erase(const std::string& id) {
  return with_database([&](ProfileDatabase& database) {
    std::vector<std::shared_ptr<ProfileLease>> held;
    std::vector<std::string> games;
    std::unique_lock lock(mutex_);
    for (auto entry = leases_.lower_bound({id, ""}); entry != leases_.end() && entry->first.first == id; ++entry) {
      if (std::shared_ptr<ProfileLease> one = entry->second.lock())
        games.push_back(held.emplace_back(std::move(one))->game);
    }
    lock.unlock();
    Result<int> erased = database.erase(id, games);
    if (!erased) return erased;
    for (const std::shared_ptr<ProfileLease>& one : held) one->state = ProfileLease::State::erased;
    lock.lock();
    ++changes_;
    return Result<int>(std::max(*erased, static_cast<int>(held.size())));
  });
}

}  // namespace tickhall::detail
