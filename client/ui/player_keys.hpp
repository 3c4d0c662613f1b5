// The secrets by which this user's clients are known. Each client that runs has one to itself, so two on one computer
// are two players, and one that is started again finds the one that it had.
//
//   players/N/secret   "tickhall-player-1 SECRET"
//   players/N/name     the name under which it last played
//   players/N/playing  there from the start of a run until its orderly end
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include <tickhall/error.hpp>

#include "platform/platform.hpp"

namespace tickhall::detail {

class PlayerKey {
 public:
  static constexpr int most_at_once = 256;

  /// Of those that no client has now, one that last had this name. A new name is the same player renamed, unless the
  /// folder has several names: then it is another person's.
  static Result<std::unique_ptr<PlayerKey>> take(const std::filesystem::path& players, const std::string& name);

  ~PlayerKey();
  PlayerKey(const PlayerKey&) = delete;
  PlayerKey& operator=(const PlayerKey&) = delete;

  const std::string& secret() const { return secret_; }
  void rename(const std::string& name) const;

 private:
  PlayerKey() = default;
  Status read_or_make_secret(const std::filesystem::path& folder);

  FolderLock lock_;
  std::filesystem::path folder_;  ///< Empty until it is ours.
  std::string secret_;
};

}  // namespace tickhall::detail
