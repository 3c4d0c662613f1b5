// Brings a match back from its saves, or sets them aside. Both wait for the disk.
#pragma once

#include <memory>
#include <vector>

#include "log/log.hpp"
#include "recording/save_file.hpp"
#include "room/settings.hpp"
#include "storage/disk.hpp"
#include "storage/save_place.hpp"

namespace tickhall::detail {

struct ResumedMatch {
  std::unique_ptr<Simulation> simulation;
  std::vector<SeatClaim> claims;  ///< For Room::create.
  /// The age of the save that it came from, if it did.
  std::optional<std::chrono::seconds> save_age;
  /// That save is the room's newest, so it need not be written again until the match moves on.
  bool up_to_date = false;
  std::vector<Profile> profiles;              ///< For ProfileStore::restore.
  std::shared_ptr<const MatchOrigin> origin;  ///< For its saves. May be null.
};

/// What becomes of a saved match when the level is no longer the one that it began with.
enum class OtherLevel : std::uint8_t { starts_anew, is_an_edit };

/// Use in place of Simulation::create. It loads the room's newest intact save, if there is one, with any
/// edits of the set-up. A damaged save is renamed and kept, and so is one of another game, level or options; the log
/// says so. Fails if a save cannot be opened or is of a later format.
Result<ResumedMatch> resume_match(const GameDefinition& game, const MatchSettings& match, const SavePlace& place,
                                  Disk& disk, const Log& log, OtherLevel other_level = OtherLevel::starts_anew);

/// Renames a file to NAME.WHY-TIME, where no start looks, and returns that path.
Result<std::filesystem::path> set_aside(Disk& disk, const std::filesystem::path& file, std::string_view why);

}  // namespace tickhall::detail
