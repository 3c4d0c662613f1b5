// The profiles of all of a server's rooms.
//
// One room at a time holds a profile, by a lease. It puts what it holds into each of its saves, and the store is given
// those values only once that save is on the disk. So the database is never ahead of a save, and where it is behind,
// the save has the rest. A lease ends only when the database has caught up, so the next room starts from there.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "log/log.hpp"
#include "players/database.hpp"

namespace tickhall::detail {

/// It ends with its last owner.
struct ProfileLease {
  enum class State : std::uint8_t { loading, ready, unreadable, erased };

  const std::string game;
  const std::string id;
  Profile loaded;  ///< Once it is no longer loading.
  std::atomic<State> state = State::loading;
  /// Another room is waiting for it.
  std::atomic<bool> wanted = false;
  std::atomic<std::int64_t> stored_revision = 0;
};

struct HeldProfile {
  std::shared_ptr<ProfileLease> lease;
  Profile profile;
};

/// Any thread may call it. Only what says so waits for the disk.
class ProfileStore {
 public:
  /// Runs jobs in order, one at a time, and none once the store is gone.
  using Post = std::function<void(std::function<void()>)>;

  /// The file is made when it is first needed. With an empty path, profiles last as long as the store.
  ProfileStore(std::filesystem::path file, Post post, Log log)
      : file_(std::move(file)), post_(std::move(post)), log_(std::move(log)) {}

  /// Starts to load it. Null while there is another lease, which is then marked as wanted.
  std::shared_ptr<ProfileLease> lease(const std::string& game, const std::string& id);

  /// Stores those that have changed, and tries again until that has worked.
  void commit(std::span<const HeldProfile> profiles);

  /// The last answer, which is null at first. A new one is fetched if profiles have changed since.
  std::shared_ptr<const std::string> best(const RankingQuery& query);

  /// Call it a few times a second.
  void tidy();
  /// How many have changes that the database is refusing.
  std::size_t unwritten() const;
  /// Why changes are still waiting, if they are.
  Status check_stored() const;

  // These wait for the disk.

  /// Stores what a save holds, and leases the profiles of its seats. One that has since changed elsewhere, or that
  /// another room has, comes back without a lease.
  Result<std::vector<HeldProfile>> restore(const std::string& game, std::span<const Profile> saved);
  Result<std::string> export_json(const std::string& id);
  /// Returns the number of games in which there was a profile.
  Result<int> erase(const std::string& id);

 private:
  using Key = std::pair<std::string, std::string>;  ///< Id and game.
  struct Ranked {
    std::shared_ptr<const std::string> places;
    std::uint64_t as_of = 0;  ///< The value of `changes_` when it was asked for.
  };

  template <class Work>
  auto with_database(Work work) -> decltype(work(std::declval<ProfileDatabase&>()));
  std::shared_ptr<ProfileLease> new_lease(const std::string& game, const std::string& id);
  void write_waiting();
  void note_trouble(const Status& status);

  const std::filesystem::path file_;
  const Post post_;
  Log log_;
  std::mutex database_mutex_;
  std::optional<ProfileDatabase> database_;

  mutable std::mutex mutex_;
  std::map<Key, std::weak_ptr<ProfileLease>> leases_;
  std::map<Key, HeldProfile> waiting_;
  bool write_posted_ = false;
  std::string trouble_;
  std::map<RankingQuery, Ranked> rankings_;
  std::uint64_t changes_ = 1;
};

}  // namespace tickhall::detail
