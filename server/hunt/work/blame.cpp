#include "hunt/work/blame.hpp"

#include <algorithm>

#include "base/catching.hpp"
#include "faults/growth.hpp"

namespace tickhall::detail {

void Blame::count_spawns(std::string_view system) {
  const Storage& storage = storage_of(match_.world());
  for (; growing_ == nullptr && tables_seen_ < storage.tables().size(); ++tables_seen_) {
    const Table& table = *storage.tables()[tables_seen_];
    if (describe_table(storage, table) == fault_.subject) growing_ = &table;
  }
  if (growing_ == nullptr || growing_->size() == size_) return;
  gains_[std::string(system)] += std::int64_t{growing_->size()} - std::exchange(size_, growing_->size());
  fault_.system = std::ranges::max_element(gains_, {}, [](const auto& gain) { return gain.second; })->first;
}

void Blame::compare_with_twin(Simulation& stepped, std::string_view system) {
  if (&stepped == &match_) {
    hashes_[std::string(system)] = stepped.hash();
  } else if (const auto own = hashes_.find(system);
             !fault_.system && own != hashes_.end() && own->second != stepped.hash()) {
    fault_.system = system;
  }
}

void Blame::look(Simulation& stepped, std::string_view system) {
  using enum Fault::Kind;
  if (fault_.kind == growth) return &stepped == &match_ ? count_spawns(system) : void();
  // The tick's number goes up only after its input.
  if (stepped.tick() + (system.empty() ? 1 : 0) != fault_.tick) return;
  if (fault_.kind == rerun || fault_.kind == resume) return compare_with_twin(stepped, system);
  if (&stepped != &match_) return;
  if (fault_.kind == nan) {
    if (const std::optional<Fault> first = fault_.system ? std::nullopt : checks_.find_nan())
      fault_ = {nan, first->subject, {}, fault_.tick, first->entity, std::string(system)};
    return;
  }
  // A rule is not written for a tick that is half done, so it may throw. The last system to break it is the one.
  const Result<bool> found = catching([&] { return Result(checks_.breaks(fault_.subject)); });
  if (found && !std::exchange(broken_, *found) && *found) fault_.system = system;
}

}  // namespace tickhall::detail
