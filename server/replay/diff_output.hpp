// What `replay diff` prints of one match.
#pragma once

#include "replay/diff.hpp"

namespace tickhall::detail {

/// Whole lines.
std::string diff_text(const std::string& file, const MatchDiff& diff);
/// An object.
std::string diff_json(const std::string& file, const MatchDiff& diff);

}  // namespace tickhall::detail
