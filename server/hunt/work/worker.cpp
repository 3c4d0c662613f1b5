#include "hunt/work/worker.hpp"

#include <algorithm>

#include "base/catching.hpp"
#include "capture/capture.hpp"
#include "hunt/play/inventor.hpp"
#include "hunt/work/blame.hpp"
#include "hunt/work/vigil.hpp"
#include "platform/platform.hpp"
#include "storage/tape.hpp"

namespace tickhall::detail {
namespace {

constexpr int ticks_between_samples = 5;
constexpr int ticks_between_footholds = 20;
constexpr std::size_t most_footholds = 6;

class Trial {
 public:
  Trial(const HuntJob& job, const JobFiles& files, Simulation& simulation, Seconds longest_tick)
      : job_(job),
        script_(job.script),
        files_(files),
        simulation_(simulation),
        log_(std::fopen(files.log().string().c_str(), "wb")),
        hunters_(simulation, script_.start->hunters, job.task == HuntJob::Task::record ? &outcome_.story : nullptr),
        examiner_(simulation, job.quarry.allows_growth ? std::nullopt : std::optional(script_.start->trends)),
        vigil_(examiner_, files.last_words(), longest_tick),
        unplayed_(script_.moves) {
    if (script_.twinned) examiner_.add_twin(Fault::Kind::rerun);
  }

  Result<Outcome> run() {
    if (!log_) return file_error("write", files_.log());
    if (job_.task == HuntJob::Task::explore) explore();
    if (job_.task == HuntJob::Task::replay) replay();
    if (job_.task == HuntJob::Task::blame) blame();
    if (const Status recorded = job_.task == HuntJob::Task::record ? record() : Status(); !recorded)
      return recorded.error();
    return std::move(outcome_);
  }

 private:
  bool goes_on() const { return !outcome_.fault && simulation_.tick() < script_.last; }

  std::span<const Move> scripted() {
    const auto later =
        std::ranges::find_if(unplayed_, [&](const Move& move) { return move.tick > simulation_.tick() + 1; });
    const std::span<const Move> due(unplayed_.begin(), later);
    unplayed_ = {later, unplayed_.end()};
    return due;
  }

  const TickInput& begin_tick(std::span<const Move> moves) {
    vigil_.beat();
    const Move pulse{.tick = simulation_.tick() + 1};
    if (!moves.empty()) std::fwrite(moves.data(), sizeof(Move), moves.size(), log_.get());
    std::fwrite(&pulse, sizeof pulse, 1, log_.get());
    std::fflush(log_.get());
    if (std::ranges::count(moves, Move::Kind::restart, &Move::kind) > 0) examiner_.add_twin(Fault::Kind::resume);
    return hunters_.play(moves, simulation_.tick() == script_.start->tick);
  }

  void replay() {
    while (goes_on()) outcome_.fault = examiner_.step(begin_tick(scripted()));
  }

  void explore() {
    Inventor inventor(simulation_, hunters_, job_.temperament, job_.quarry.most_players, script_.moves);
    Novelty novelty(simulation_.world(), job_.seen.empty() ? SeenFeatures() : SeenFeatures{job_.seen});
    for (Tick kept; goes_on();) {
      outcome_.fault = examiner_.step(begin_tick(inventor.invent()));
      if (outcome_.fault || job_.seen.empty() || simulation_.tick().value % ticks_between_samples != 0) continue;
      novelty.sample();
      if (!novelty.has_news() || (simulation_.tick() - kept < ticks_between_footholds && goes_on())) continue;
      kept = simulation_.tick();
      keep_foothold(novelty.take());
    }
  }

  /// When there are too many, the one with the fewest features leaves them to the next, which it led to.
  void keep_foothold(std::vector<Feature> features) {
    std::vector<Discovery>& found = outcome_.discoveries;
    found.push_back(
        {{simulation_.tick(), simulation_.save(), hunters_.states(), examiner_.trends().value_or(std::vector<Trend>())},
         std::move(features)});
    if (found.size() <= most_footholds) return;
    const auto least = std::ranges::min_element(found.begin(), found.end() - 1, {},
                                                [](const Discovery& one) { return one.features.size(); });
    std::ranges::copy(least->features, std::back_inserter(std::next(least)->features));
    found.erase(least);
  }

  void blame() {
    Blame blame(simulation_, job_.fault);
    examiner_.set_onlooker([&](Simulation& stepped, std::string_view system) {
      vigil_.beat();
      blame.look(stepped, system);
    });
    replay();
    if (outcome_.fault && outcome_.fault->signature() == job_.fault.signature()) outcome_.fault = blame.verdict();
  }

  Status record() {
    FrameCapture capture(simulation_.world());
    Tape tape(job_.recording, simulation_, "hunt", capture.capture(simulation_.tick()));
    while (goes_on()) {
      const TickInput& input = begin_tick(scripted());
      if (job_.fault.fatal() && simulation_.tick() + 1 == job_.fault.tick)
        return tape.close(job_.fault.headline(), input);
      outcome_.fault = examiner_.step(input);
      if (outcome_.fault && outcome_.fault->fatal()) return tape.close(outcome_.fault->headline(), input);
      tape.add(input, capture.capture(simulation_.tick()));
    }
    return tape.close();
  }

  const HuntJob& job_;
  const Script& script_;
  const JobFiles& files_;
  Simulation& simulation_;
  OpenFile log_;
  Outcome outcome_;
  Hunters hunters_;
  Examiner examiner_;
  Vigil vigil_;
  std::span<const Move> unplayed_;
};

Result<Outcome> try_job(const JobFiles& files, std::span<const GameDefinition> games) {
  const Result<HuntJob> job = read_job(files);
  if (!job) return job.error();
  const Duration before = process_cpu_time();
  const auto simulation =
      Simulation::create(*std::ranges::find(games, job->quarry.game, &GameDefinition::name), job->quarry.settings);
  if (!simulation) return simulation.error();
  if (const Bytes& checkpoint = job->script.start->checkpoint; !checkpoint.empty()) {
    if (const Result<LoadReport> loaded = (*simulation)->load(checkpoint); !loaded) return loaded.error();
  }
  // A tick may have to set up two twins.
  const Seconds longest_tick = Seconds(job->quarry.longest_tick_seconds) + 4 * (process_cpu_time() - before);
  return Trial(*job, files, **simulation, longest_tick).run();
}

}  // namespace

Status do_job(const JobFiles& files, std::span<const GameDefinition> games) {
  const Result<Outcome> outcome = catching([&] { return try_job(files, games); });
  return write_outcome(files, outcome ? *outcome : Outcome{.error = outcome.error().message});
}

}  // namespace tickhall::detail
