#include "replay/writers.hpp"

#include <algorithm>
#include <map>

#include "base/catching.hpp"
#include "schema/json.hpp"

namespace tickhall::detail {
namespace {

class FieldProbe {
 public:
  FieldProbe(Storage& storage, const WatchedField& watched) : storage_(storage), entity_(watched.entity) {
    const std::vector<NativeType> types = native_types(storage);
    if (const NativeType* type = find_by_name(types, watched.component)) type_ = *type;
    if (type_.descriptor != nullptr) {
      for (const Leaf& leaf : type_.descriptor->leaves) field_ = leaf.path == watched.field ? &leaf.field : field_;
      for (const Field& field : type_.descriptor->fields) field_ = field.name == watched.field ? &field : field_;
      if (type_.descriptor->role == Role::event) cursor_ = storage.events(type_.id).subscribe();
    }
    seen_ = read();
  }

  /// Since the last call.
  std::vector<std::pair<Entity, std::string>> changes() {
    std::vector<std::pair<Entity, std::string>> changed;
    if (cursor_) {
      const EventQueue::Unread events = storage_.events(type_.id).take(*cursor_);
      for (std::size_t index = 0; index < events.count; ++index)
        changed.emplace_back(Entity{}, json(events.data + index * type_.descriptor->size));
      return changed;
    }
    const std::map<Entity, std::string> before = std::exchange(seen_, read());
    std::ranges::set_difference(seen_, before, std::back_inserter(changed));
    for (const auto& [entity, value] : before) {
      if (!seen_.contains(entity)) changed.emplace_back(entity, "absent");
    }
    return changed;
  }

 private:
  std::string json(const std::byte* component) const {
    std::string text = field_ != nullptr ? "" : "present";
    if (field_ != nullptr) append_json(text, *field_, component + field_->offset);
    return text;
  }

  std::map<Entity, std::string> read() const {
    std::map<Entity, std::string> values;
    if (type_.descriptor == nullptr) {
      if (storage_.alive(entity_)) values[entity_] = "present";
    } else if (type_.descriptor->role == Role::singleton) {
      values[{}] = json(storage_.singleton(type_.id));
    }
    for (const std::unique_ptr<Table>& table : storage_.tables()) {
      if (type_.descriptor == nullptr || !table->has(type_.id)) continue;
      for (const Entity entity : table->entities) {
        if (!entity_ || entity == entity_) values[entity] = json(storage_.get(entity, type_.id));
      }
    }
    return values;
  }

  Storage& storage_;
  Entity entity_;
  NativeType type_;
  const Field* field_ = nullptr;
  EventCursor cursor_;
  std::map<Entity, std::string> seen_;
};

struct ProbeKeeper final : SystemObserver {
  void system_ran(const SystemInfo& system) override { look(system.name); }

  void look(const std::string& system) {
    for (std::size_t index = 0; index < probes.size(); ++index) {
      if (auto values = probes[index].changes(); !values.empty())
        writes[index].push_back({system, order, std::move(values)});
    }
    ++order;
  }

  std::vector<FieldProbe> probes;
  std::vector<std::vector<FieldWrite>> writes;
  std::size_t order = 0;
};

}  // namespace

std::vector<std::vector<FieldWrite>> watch_writes(Rerun& rerun, Tick tick, std::span<const WatchedField> fields) {
  Simulation& simulation = rerun.simulation();
  ProbeKeeper keeper;
  keeper.writes.resize(fields.size());
  static_cast<void>(catching([&] {
    while (rerun.tick() + 1 < tick) simulation.step(rerun.next()->input);
    for (const WatchedField& field : fields) keeper.probes.emplace_back(storage_of(simulation.world()), field);
    schedule_of(simulation.world()).observe(&keeper);
    simulation.apply(rerun.next()->input);
    keeper.look("");
    simulation.world().step();
    return Status();
  }));
  schedule_of(simulation.world()).observe(nullptr);
  return std::move(keeper.writes);
}

}  // namespace tickhall::detail
