#include "hunt/search.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "hunt/report.hpp"
#include "storage/match_files.hpp"

namespace tickhall::detail {
namespace {

constexpr std::size_t most_places = 1024;
constexpr std::size_t most_place_bytes = std::size_t{256} << 20;
/// Finding the way back to a deeper place would take a shrinker too long.
constexpr int deepest_place_seconds = 10 * 60;
/// So many more matches may meet a fault sooner, which spares more shrinking than they cost.
constexpr int matches_before_shrinking = 24;

/// The moves that led to a foothold from the one before it.
struct Trail {
  std::shared_ptr<const Trail> earlier;
  std::vector<Move> moves;
};

/// Where a match can begin.
struct Place {
  std::uint64_t seed = 0;
  std::shared_ptr<const Foothold> foothold = std::make_shared<Foothold>();
  std::shared_ptr<const Trail> trail;
  int visits = 0;
};

struct Planned {
  Place place;
  bool twinned = false;
};

struct Suspect {
  Lead lead;
  std::shared_ptr<const Trail> trail;
  int match = 0;
};

Script from_the_start(const Script& script, const Trail* trail) {
  Script whole = script;
  whole.start = std::make_shared<Foothold>();
  for (; trail != nullptr; trail = trail->earlier.get())
    whole.moves.insert(whole.moves.begin(), trail->moves.begin(), trail->moves.end());
  return whole;
}

class Search {
 public:
  Search(const HuntPlan& plan, const HuntListener& listener) : plan_(plan), listener_(listener), random_{plan.seed} {}

  Result<HuntTally> run() {
    const std::function<bool()> gives_up = [this] {
      tally_.searched = Clock::now() - began_;
      listener_.progress(tally_, nullptr);
      return listener_.stops() || (plan_.duration && tally_.searched >= *plan_.duration);
    };
    while (tally_.matches != plan_.matches && std::ssize(tally_.findings) < plan_.most_findings) {
      // A match knows only of those that are this far before it, however many cores there are.
      while (std::ssize(planned_) < std::min(12 + tally_.matches / 16, 64)) plan_match();
      std::optional<Result<Outcome>> outcome = workshop_.next(gives_up);
      if (!outcome) break;
      if (!*outcome) return outcome->error();
      take_in(**std::move(outcome));
      if (const Status settled = settle_suspects(tally_.matches - matches_before_shrinking); !settled)
        return settled.error();
    }
    if (const Status settled = settle_suspects(tally_.matches); !settled) return settled.error();
    return std::move(tally_);
  }

 private:
  std::int64_t ticks_in(float seconds) const {
    return static_cast<std::int64_t>(seconds * static_cast<float>(plan_.quarry.settings.tick_rate));
  }

  /// The best of a few: little visited, and early in its match.
  Place choose_place() {
    if (places_.empty() || random_.chance(0.25F)) return {.seed = random_.next()};
    const auto burden = [&](const Place* place) {
      return (place->visits + 1) * (place->foothold->tick.value + ticks_in(120));
    };
    std::array<Place*, 3> few{};
    for (Place*& place : few) place = &places_[random_.below(static_cast<std::uint32_t>(places_.size()))];
    Place& chosen = *std::ranges::min(few, {}, burden);
    ++chosen.visits;
    return chosen;
  }

  void plan_match() {
    const Place place = choose_place();
    const bool twinned = random_.chance(0.12F);
    const float seconds = random_.chance(0.06F) ? 150 : random_.chance(0.5F) ? 12 : 35;
    workshop_.add({.task = HuntJob::Task::explore,
                   .quarry = plan_.quarry,
                   .script = {place.seed, place.foothold, place.foothold->tick + ticks_in(seconds), twinned},
                   .temperament = random_.next(),
                   .seen = seen_.bits});
    planned_.push_back({place, twinned});
  }

  void keep_place(Place place) {
    place_bytes_ += places_.emplace_back(std::move(place)).foothold->checkpoint.size();
    while (places_.size() > most_places || (place_bytes_ > most_place_bytes && places_.size() > 1)) {
      const auto worn = std::ranges::max_element(places_, {}, &Place::visits);
      place_bytes_ -= worn->foothold->checkpoint.size();
      places_.erase(worn);
    }
  }

  void take_in(Outcome outcome) {
    const auto [place, twinned] = std::move(planned_.front());
    planned_.pop_front();
    ++tally_.matches;
    tally_.ticks += outcome.last - place.foothold->tick;
    for (Discovery& discovery : outcome.discoveries) {
      const auto news = std::ranges::count_if(discovery.features, [&](Feature feature) { return seen_.add(feature); });
      tally_.features += news;
      const Tick tick = discovery.foothold.tick;
      if (news == 0 || tick.value > ticks_in(deepest_place_seconds)) continue;
      Trail trail{place.trail, {outcome.moves.begin(), std::ranges::upper_bound(outcome.moves, tick, {}, &Move::tick)}};
      trail.moves.push_back({.tick = tick + 1, .kind = Move::Kind::mark});
      keep_place({place.seed, std::make_shared<Foothold>(std::move(discovery.foothold)),
                  std::make_shared<Trail>(std::move(trail))});
    }
    if (!outcome.fault) return;
    suspect({{{place.seed, place.foothold, outcome.fault->tick, twinned, std::move(outcome.moves)}, *outcome.fault},
             place.trail,
             tally_.matches});
  }

  void suspect(Suspect met) {
    const std::string signature = met.lead.fault.signature();
    const auto known =
        std::ranges::find(suspects_, signature, [](const Suspect& one) { return one.lead.fault.signature(); });
    if (known != suspects_.end() && met.lead.script.last < known->lead.script.last) {
      *known = {std::move(met.lead), std::move(met.trail), known->match};
    } else if (std::ssize(suspects_) + std::ssize(tally_.findings) < plan_.most_findings &&
               met_.insert(signature).second) {
      listener_.met(met.lead.fault);
      suspects_.push_back(std::move(met));
    }
  }

  /// Those first met up to that match.
  Status settle_suspects(int match) {
    const Instant paused = Clock::now();
    Status status;
    for (; status && !suspects_.empty() && suspects_.front().match <= match; suspects_.pop_front())
      status = settle(suspects_.front());
    began_ += Clock::now() - paused;
    return status;
  }

  Status settle(const Suspect& suspect) {
    const Shrinker* at_work = nullptr;
    const std::function<bool()> gives_up = [&] {
      listener_.progress(tally_, at_work);
      return listener_.stops();
    };
    Shrinker shrinker(plan_.quarry, plan_.workshop, gives_up, suspect.lead);
    at_work = &shrinker;
    // From the start it shrinks furthest. That fails if the game keeps what a checkpoint does not hold.
    std::vector<Script> scripts{from_the_start(suspect.lead.script, suspect.trail.get()), suspect.lead.script};
    if (suspect.lead.fault.kind == Fault::Kind::resume) scripts.front().twinned = true;
    const bool repeats = shrinker.adopt_first(scripts);
    if (repeats) shrinker.shrink();
    const Lead& lead = shrinker.best();
    if (lead.fault.signature() != suspect.lead.fault.signature() && !met_.insert(lead.fault.signature()).second)
      return {};

    Finding finding{.fault = lead.fault,
                    .recording = free_file_name(lead.fault),
                    .repeats = repeats || listener_.stops(),
                    .match = suspect.match,
                    .ticks_at_first = suspect.lead.script.last.value,
                    .ticks = lead.script.length()};
    if (Status recorded = record(lead, finding); !recorded) return recorded;
    tally_.findings.push_back(std::move(finding));
    listener_.found(tally_, tally_.findings.back());
    return {};
  }

  std::filesystem::path free_file_name(const Fault& fault) const {
    for (int copy = 1;; ++copy) {
      std::filesystem::path file = plan_.out / fmt::format("{}-{}{}.tickhall", short_name(fault), plan_.seed,
                                                           copy > 1 ? fmt::format("-{}", copy) : "");
      // An earlier hunt's may be a test's by now.
      if (std::error_code ignored; !std::filesystem::exists(file, ignored)) return file;
    }
  }

  Status record(const Lead& lead, Finding& finding) const {
    if (Status prepared = prepare_folder(plan_.out); !prepared) return prepared;
    const std::function<bool()> never = [] { return false; };
    Workshop workshop(plan_.workshop);
    HuntJob job{.task = HuntJob::Task::record,
                .quarry = plan_.quarry,
                .script = lead.script,
                .fault = lead.fault,
                .recording = finding.recording.string()};
    workshop.add(job);
    job.task = HuntJob::Task::blame;
    if (!lead.fault.fatal()) workshop.add(job);
    const Result<Outcome> recorded = *workshop.next(never);
    if (!recorded) return recorded.error();
    finding.story = recorded->story;
    if (lead.fault.fatal()) return {};
    const Result<Outcome> blamed = *workshop.next(never);
    if (blamed && blamed->fault && blamed->fault->kind == lead.fault.kind && blamed->fault->tick == lead.fault.tick)
      finding.fault = *blamed->fault;
    return {};
  }

  const HuntPlan& plan_;
  const HuntListener& listener_;
  Rng random_;
  Instant began_ = Clock::now();
  Workshop workshop_{plan_.workshop};
  std::deque<Planned> planned_;  ///< Beside the workshop's jobs.
  SeenFeatures seen_;
  std::vector<Place> places_;
  std::size_t place_bytes_ = 0;
  std::deque<Suspect> suspects_;
  std::set<std::string> met_;
  HuntTally tally_;
};

}  // namespace

Result<HuntTally> hunt(const HuntPlan& plan, const HuntListener& listener) { return Search(plan, listener).run(); }

}  // namespace tickhall::detail
