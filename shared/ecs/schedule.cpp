#include <algorithm>

#include <tickhall/detail/schedule.hpp>
#include <tickhall/error.hpp>

#include "base/text.hpp"

namespace tickhall::detail {
namespace {

template <class Range, class Item>
bool lists(const Range& range, const Item& item) {
  return std::find(range.begin(), range.end(), item) != range.end();
}

thread_local std::string_view running_name;

/// A system may step a world of its own.
struct RunningSystem {
  explicit RunningSystem(std::string_view name) : outer(std::exchange(running_name, name)) {}
  ~RunningSystem() { running_name = outer; }
  RunningSystem(const RunningSystem&) = delete;
  RunningSystem& operator=(const RunningSystem&) = delete;

  std::string_view outer;
};

}  // namespace

std::string_view running_system() { return running_name; }

System::~System() = default;

void System::declare(Storage& storage, const TypeInfo& type, bool writes) {
  storage.declare(type);
  const auto known = std::ranges::find(info.access, type.name, &SystemAccess::type);
  if (known == info.access.end()) {
    info.access.push_back({std::string(type.name), writes});
  } else {
    known->writes |= writes;
  }
}

std::unique_ptr<System> Schedule::make(Phase phase, std::string_view name, SystemOptions options) const {
  if (name.empty() || !is_printable(name)) throw UsageError("a system needs a printable name, not " + quote(name));
  if (options.every == 0) throw UsageError("system " + quote(name) + " has every = 0: use 1 or more");
  if (std::ranges::any_of(systems_, [&](const auto& system) { return system->info.name == name; })) {
    throw UsageError("there is already a system named " + quote(name));
  }
  auto system = std::make_unique<System>();
  system->info.name = name;
  system->info.phase = phase;
  system->options = std::move(options);
  return system;
}

void Schedule::add(std::unique_ptr<System> system) {
  start(*systems_.emplace_back(std::move(system)));
  order_.clear();
}

System& Schedule::named(std::string_view name) const {
  std::vector<std::string> names;
  for (const std::unique_ptr<System>& system : systems_) {
    if (system->info.name == name) return *system;
    names.push_back(system->info.name);
  }
  throw UsageError("there is no system named " + quote(name) + suggest(name, names));
}

void Schedule::remove(std::string_view name) {
  System& removed = named(name);
  stop(removed);
  for (const std::unique_ptr<System>& system : systems_) {
    std::erase(system->options.after, name);
    std::erase(system->options.before, name);
  }
  std::erase_if(systems_, [&](const std::unique_ptr<System>& system) { return system.get() == &removed; });
  order_.clear();
}

void Schedule::set_paused(std::string_view name, bool paused) {
  System& system = named(name);
  if (std::exchange(system.info.paused, paused) == paused) return;
  paused ? stop(system) : start(system);
}

void Schedule::start(System& system) {
  system.run.afresh = true;
  const auto wants_changes = [](const std::unique_ptr<Watch>& watch) { return !watch->watched.empty(); };
  if (std::ranges::any_of(system.watches, wants_changes)) system.seen = storage_.make_cursor();
  for (const std::unique_ptr<Watch>& watch : system.watches) storage_.start_watch(*watch);
  for (System::Reader& reader : system.readers) reader.cursor = reader.queue->subscribe();
}

void Schedule::stop(System& system) {
  system.seen = nullptr;
  for (const std::unique_ptr<Watch>& watch : system.watches) storage_.stop_watch(*watch);
  for (System::Reader& reader : system.readers) reader.cursor = nullptr;
}

void Schedule::restart(System& system) {
  stop(system);
  if (!system.info.paused) start(system);
}

void Schedule::request_rebuild() {
  for (const std::unique_ptr<System>& system : systems_) system->run.rebuild = true;
}

void Schedule::order_after_its_predecessors(System& system, std::vector<System*>& path) {
  if (lists(order_, &system)) return;
  if (lists(path, &system)) {
    std::string cycle = "systems wait for each other in a cycle: ";
    for (auto step = std::ranges::find(path, &system); step != path.end(); ++step) {
      cycle += quote((*step)->info.name) + " runs after ";
    }
    throw UsageError(cycle + quote(system.info.name));
  }
  path.push_back(&system);
  for (const std::unique_ptr<System>& other : systems_) {
    if (!lists(system.options.after, other->info.name) && !lists(other->options.before, system.info.name)) continue;
    if (other->info.phase > system.info.phase) {
      throw UsageError("system " + quote(system.info.name) + " cannot run after " + quote(other->info.name) +
                       ", which is in a later phase");
    }
    order_after_its_predecessors(*other, path);
  }
  path.pop_back();
  order_.push_back(&system);
}

std::span<System* const> Schedule::ordered() {
  if (order_.size() == systems_.size()) return order_;
  std::ranges::stable_sort(systems_, {}, [](const std::unique_ptr<System>& system) { return system->info.phase; });
  for (const std::unique_ptr<System>& system : systems_) {
    for (const std::string& name : system->options.after) named(name);
    for (const std::string& name : system->options.before) named(name);
  }
  order_.clear();
  std::vector<System*> path;
  for (const std::unique_ptr<System>& system : systems_) order_after_its_predecessors(*system, path);
  return order_;
}

void Schedule::run(System& system) {
  const RunningSystem running(system.info.name);
  for (const std::unique_ptr<Watch>& watch : system.watches) watch->collect(system.seen ? *system.seen : 0);
  const auto forget = [&] {
    for (const std::unique_ptr<Watch>& watch : system.watches) watch->clear();
  };
  try {
    system.body->run();
    forget();
    commands_.apply();
  } catch (...) {
    forget();
    commands_.discard();
    thrower_ = system.info.name;
    throw;
  }
  if (system.seen) storage_.advance(*system.seen);
  system.run = {};
}

void Schedule::step(Tick tick) {
  // The clock only feeds SystemInfo: nothing that a system can read depends on it.
  using Stopwatch = std::chrono::steady_clock;
  thrower_.clear();
  const std::span<System* const> systems = ordered();
  Stopwatch::time_point started = Stopwatch::now();
  for (System* system : systems) {
    if (system->info.paused || tick.value % system->options.every != 0) continue;
    if (observer_ != nullptr) observer_->system_starts(system->info);
    run(*system);
    const Stopwatch::time_point ended = Stopwatch::now();
    system->info.last_time = ended - std::exchange(started, ended);
    system->info.total_time += system->info.last_time;
    ++system->info.runs;
    if (observer_ != nullptr) observer_->system_ran(system->info);
  }
}

}  // namespace tickhall::detail
