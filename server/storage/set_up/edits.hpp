// Carries edits of a game's set-up into a match that an earlier set-up began. Three worlds meet: the earlier set-up's,
// today's, and the match. What differs between the first two is applied to the third, unless play has changed it.
#pragma once

#include "game/simulation.hpp"
#include "recording/save_file.hpp"

namespace tickhall::detail {

/// A larger set-up is not kept, since each save would hold it too.
inline constexpr std::size_t max_origin_entities = 100'000;

/// In entities.
struct SetUpEdits {
  int spawned = 0;
  int removed = 0;
  int changed = 0;  ///< The singletons count as one.
};

struct EditedMatch {
  LoadReport loaded;
  SetUpEdits edits;
  /// For the match's saves from now on. Null past the limit.
  std::shared_ptr<const MatchOrigin> origin;
};

/// For a simulation that has only been set up. Null past the limit.
std::shared_ptr<const MatchOrigin> origin_of(const Simulation& simulation);

/// As Simulation::load, on one that has only been set up. Without an `origin` nothing is edited.
Result<EditedMatch> load_with_edits(Simulation& simulation, ByteView checkpoint,
                                    const std::shared_ptr<const MatchOrigin>& origin);

}  // namespace tickhall::detail
