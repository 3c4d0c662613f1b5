#include "faults/examiner.hpp"

#include "base/catching.hpp"
#include "faults/world_difference.hpp"

namespace tickhall::detail {

Examiner::Examiner(Simulation& simulation, std::optional<std::vector<Trend>> trends)
    : simulation_(simulation), checks_(simulation), trends_(std::move(trends)) {}

Examiner::~Examiner() { schedule_of(simulation_.world()).observe(nullptr); }

void Examiner::add_twin(Fault::Kind kind) {
  std::erase_if(twins_, [&](const Twin& twin) { return twin.kind == kind; });
  twins_.push_back({kind, simulation_.tick()});
}

std::string_view Examiner::running_now() const {
  const SystemInfo* system = running_;
  return system != nullptr ? std::string_view(system->name) : std::string_view();
}

void Examiner::system_ran(const SystemInfo& system) {
  running_ = nullptr;
  if (onlooker_) onlooker_(*stepping_, system.name);
}

void Examiner::step_one(Simulation& simulation, const TickInput& input) {
  stepping_ = &simulation;
  schedule_of(simulation.world()).observe(this);
  simulation.apply(input);
  if (onlooker_) onlooker_(simulation, {});
  simulation.world().step();
}

std::optional<Fault> Examiner::examine(const TickInput& input) {
  const std::int64_t longest = std::int64_t{resumed_twin_seconds} * simulation_.settings().tick_rate;
  std::erase_if(twins_, [&](const Twin& twin) {
    return twin.kind == Fault::Kind::resume && simulation_.tick() - twin.since > longest;
  });
  for (Twin& twin : twins_) {
    if (twin.simulation) continue;
    twin.simulation = *Simulation::create(simulation_.definition(), simulation_.settings());
    storage_of(twin.simulation->world()).on_warning([](const std::string&) {});
    static_cast<void>(*twin.simulation->load(simulation_.save()));
  }

  step_one(simulation_, input);
  for (const Twin& twin : twins_) {
    step_one(*twin.simulation, input);
    if (twin.simulation->hash() != simulation_.hash())
      return name_difference(simulation_.world(), twin.simulation->world(),
                             {.kind = twin.kind, .tick = simulation_.tick()});
  }
  if (std::optional<Fault> fault = checks_.first_fault()) return fault;
  return trends_ ? follow_growth(simulation_.world(), *trends_) : std::nullopt;
}

std::optional<Fault> Examiner::step(const TickInput& input) {
  const Tick tick = simulation_.tick() + 1;
  Result<std::optional<Fault>> found = catching([&] { return Result(examine(input)); });
  if (found) return *std::move(found);
  Fault thrown{.kind = Fault::Kind::thrown, .subject = found.error().message, .tick = tick};
  if (!running_now().empty()) thrown.system = running_now();
  return thrown;
}

}  // namespace tickhall::detail
