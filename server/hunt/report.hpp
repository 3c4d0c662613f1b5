// What `hunt` prints. Each text ends with a line break.
#pragma once

#include "hunt/search.hpp"

namespace tickhall::detail {

/// A few words joined by dashes, safe in a file's name.
std::string short_name(const Fault& fault);

std::string progress_text(const HuntPlan& plan, const HuntTally& tally, const Shrinker* shrinker);
/// `game` is how a test names the game in C++.
std::string finding_text(const HuntPlan& plan, const Finding& finding, std::size_t number, std::string_view game);
std::string summary_text(const HuntPlan& plan, const HuntTally& tally);
std::string hunt_json(const HuntPlan& plan, const HuntTally& tally, std::string_view game);

}  // namespace tickhall::detail
