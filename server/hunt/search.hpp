// The hunt itself: it plays matches, goes on from those that reached something new, and shrinks what goes wrong.
#pragma once

#include "hunt/shrink.hpp"

namespace tickhall::detail {

struct HuntPlan {
  Quarry quarry;
  WorkshopSettings workshop;
  std::uint64_t seed = 0;
  /// Shrinking comes on top.
  std::optional<Seconds> duration;
  std::optional<int> matches;
  int most_findings = 10;
  std::filesystem::path out;
};

struct Finding {
  Fault fault;
  std::filesystem::path recording;
  std::vector<std::string> story;
  /// False if the same moves did not bring it back.
  bool repeats = true;
  /// The match that first met it, from 1.
  int match = 0;
  std::int64_t ticks_at_first = 0;
  std::int64_t ticks = 0;
};

struct HuntTally {
  Seconds searched{};
  int matches = 0;
  std::int64_t ticks = 0;
  std::int64_t features = 0;
  std::vector<Finding> findings;
};

struct HuntListener {
  /// Asked all along. Once it says so, what has been found is kept as it stands.
  std::function<bool()> stops;
  /// Also called all along, with the shrinker if one is at work.
  std::function<void(const HuntTally&, const Shrinker*)> progress;
  std::function<void(const Fault&)> met;
  std::function<void(const HuntTally&, const Finding&)> found;
};

Result<HuntTally> hunt(const HuntPlan& plan, const HuntListener& listener);

}  // namespace tickhall::detail
