// The profiles' SQLite file. docs/file-formats.md gives its tables. Every call may wait for the disk.
#pragma once

#include <compare>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <tickhall/bytes.hpp>
#include <tickhall/error.hpp>

#include "recording/profile.hpp"

struct sqlite3;

namespace tickhall::detail {

inline constexpr std::string_view profiles_file = "profiles.db";

struct GameProfile {
  std::string game;
  Profile profile;
};

struct RankingQuery {
  std::string game;
  /// Both are as a descriptor spells them, and so safe inside SQL.
  std::string component;
  std::string field;
  int count = 0;
  bool lowest_first = false;

  friend auto operator<=>(const RankingQuery&, const RankingQuery&) = default;
};

class ProfileDatabase {
 public:
  /// Makes the file if need be. With an empty path it is kept in memory.
  static Result<ProfileDatabase> open(const std::filesystem::path& file);

  /// A player who has none gets an empty one.
  Result<Profile> read(const std::string& game, const std::string& id);

  /// All or none. One whose revision is not newer than the stored one is passed over.
  Status write(std::span<const GameProfile> profiles);

  /// As the JSON of a Ranking's places.
  Result<std::string> best(const RankingQuery& query);

  /// A JSON object with a member for each game that has a profile of that id.
  Result<std::string> export_json(const std::string& id);

  /// Leaves a row whose revision no save can have reached, in each of `games` and each that had a profile. Returns the
  /// number of those.
  Result<int> erase(const std::string& id, std::span<const std::string> games);

  /// The file's bytes. No other connection can commit from before they are read until `meanwhile` has returned.
  Result<Bytes> copy(const std::function<Status()>& meanwhile);

 private:
  struct Close {
    void operator()(sqlite3* connection) const;
  };

  ProfileDatabase() = default;
  /// Runs `work` in one transaction, and turns what it throws into an error.
  Status transaction(const char* begin, const std::function<void()>& work);
  Status put_back_if_vanished();

  std::filesystem::path file_;
  std::unique_ptr<sqlite3, Close> connection_;
};

}  // namespace tickhall::detail
