#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "schema/checkpoint.hpp"
#include "schema/convert.hpp"
#include "schema/descriptor_codec.hpp"
#include "schema/native.hpp"
#include "wire/checkpoint_generated.h"

namespace tickhall::detail {
namespace {

constexpr std::size_t max_saved_tables = 16'384;

/// Unwinds the reader; load_checkpoint turns it into an Error.
struct DamagedCheckpoint {
  const char* what;
};

void expect_saved(bool holds, const char* otherwise) {
  if (!holds) throw DamagedCheckpoint{otherwise};
}

template <class T>
const T& present(const T* part) {
  expect_saved(part != nullptr, "a part is missing");
  return *part;
}

/// The verifier checks only the alignment of a vector's length, so 64-bit items are copied out.
std::vector<Entity> saved_entities(const flatbuffers::Vector<std::uint64_t>* ids) {
  std::vector<Entity> entities(present(ids).size());
  std::copy_n(ids->Data(), entities.size() * sizeof(Entity), reinterpret_cast<std::uint8_t*>(entities.data()));
  return entities;
}

class CheckpointReader {
 public:
  CheckpointReader(World& world, const wire::SavedWorld& saved, std::vector<Descriptor> descriptors)
      : world_(world), storage_(storage_of(world)), saved_(saved), descriptors_(std::move(descriptors)) {}

  LoadReport read() {
    for (const Descriptor& descriptor : descriptors_) match_type(descriptor.name, &descriptor);
    expect_saved(present(saved_.state_types()).size() <= max_descriptors, "it has too many types");
    for (const flatbuffers::String* name : *saved_.state_types()) match_type(name->string_view(), nullptr);

    read_slots();
    // Stamps above the base are left free for the saved ranks.
    base_ = storage_.moment().now;
    storage_.skip_stamps(1U << 16);
    expect_saved(present(saved_.tables()).size() <= max_saved_tables, "it has too many tables");
    for (const wire::SavedTable* table : *saved_.tables()) read_table(*table);
    for (const std::uint32_t slot : storage_.free_slots())
      expect_saved(storage_.slots()[slot].table == nullptr, "a free slot is in use");

    for (const wire::SavedColumn* column : present(saved_.singletons())) {
      if (const SavedType* type = known_type(*column, Kind::singleton))
        read_values(*type, *column, 1, [&](std::size_t) { return storage_.singleton(type->id); });
    }
    read_systems();
    world_.singleton<Time>().tick = {saved_.tick()};
    world_.singleton<Random>().state = saved_.random();
    schedule_of(world_).request_rebuild();
    return std::move(report_);
  }

 private:
  struct SavedType {
    const Descriptor* stored = nullptr;  ///< Null for a state component.
    const TypeInfo* info = nullptr;      ///< Null if this build does not have it.
    TypeId id = 0;
    std::optional<Converter> converter;
    bool reported = false;
  };

  void match_type(std::string_view name, const Descriptor* stored) {
    SavedType& type = types_.emplace_back();
    type.stored = stored;
    for (const Storage::Type& own : storage_.types()) {
      if (!own.declared || own.info->name != name) continue;
      const Descriptor* descriptor = descriptor_of(*own.info);
      if (stored != nullptr ? descriptor == nullptr || descriptor->role != stored->role : own.info->kind != Kind::state)
        continue;
      type.info = own.info;
      type.id = storage_.id(*own.info);
      if (stored != nullptr) type.converter.emplace(*stored, *descriptor);
    }
  }

  /// Null if this build has dropped the type. A loss is reported only for a type that the checkpoint uses.
  const SavedType* known_type(const wire::SavedColumn& column, Kind kind) {
    expect_saved(column.type() < types_.size(), "a column has an unknown type");
    SavedType& type = types_[column.type()];
    if (!std::exchange(type.reported, true) && type.stored != nullptr) {
      const std::vector<std::string> lost = type.converter ? type.converter->dropped() : std::vector{type.stored->name};
      report_.dropped.insert(report_.dropped.end(), lost.begin(), lost.end());
    }
    if (type.info == nullptr) return nullptr;
    expect_saved((type.info->kind == Kind::state ? Kind::component : type.info->kind) == kind,
                 "a type is in the wrong place");
    return &type;
  }

  /// `place(row)` gives a constructed value to fill in.
  template <class Place>
  void read_values(const SavedType& type, const wire::SavedColumn& column, std::size_t count, Place place) {
    const std::size_t size = type.stored != nullptr ? type.stored->size : 0;
    expect_saved(flatbuffers::VectorLength(column.values()) == count * size, "a column has the wrong length");
    for (std::size_t row = 0; row < count; ++row) {
      std::byte* value = place(row);
      if (size != 0)
        type.converter->convert(reinterpret_cast<const std::byte*>(column.values()->Data()) + row * size, value);
    }
  }

  void read_slots() {
    const std::vector<std::uint32_t> generations(present(saved_.generations()).begin(), saved_.generations()->end());
    const std::vector<std::uint32_t> free_slots(present(saved_.free_slots()).begin(), saved_.free_slots()->end());
    expect_saved(!generations.empty() && generations.size() <= Entity::max_index + 1, "it has too many slots, or none");
    expect_saved(std::ranges::max(generations) <= Entity::max_generation, "a generation is out of range");
    std::vector<bool> listed(generations.size());
    for (const std::uint32_t slot : free_slots) {
      expect_saved(slot != 0 && slot < listed.size() && !listed[slot], "a free slot is unknown or repeated");
      listed[slot] = true;
    }
    storage_.reset(generations, free_slots);
  }

  void read_table(const wire::SavedTable& saved) {
    std::vector<TypeId> ids;
    for (const wire::SavedColumn* column : present(saved.columns())) {
      const SavedType* type = known_type(*column, Kind::component);
      if (type == nullptr) continue;
      expect_saved(std::ranges::count(ids, type->id) == 0, "a table repeats a component");
      expect_saved(!saved.dead() || type->info->kind == Kind::state, "a destroyed entity has a live component");
      ids.push_back(type->id);
    }
    Table& table = storage_.table(ids, saved.dead());
    const std::uint32_t first = table.size();
    const std::vector<Entity> entities = saved_entities(saved.entities());
    for (const Entity entity : entities) {
      const std::span<const Storage::Slot> slots = storage_.slots();
      expect_saved(entity.index() != 0 && entity.index() < slots.size() && slots[entity.index()].table == nullptr &&
                       entity == Entity::from(entity.index(), slots[entity.index()].generation),
                   "an entity is unknown or repeated");
      const std::uint32_t row = storage_.place(entity, table);
      for (const Column& column : table.columns) column.values.type().construct(column.values.at(row));
    }
    for (const wire::SavedColumn* saved_column : *saved.columns()) {
      const SavedType* type = known_type(*saved_column, Kind::component);
      Column* column = type != nullptr ? table.column(type->id) : nullptr;
      if (column == nullptr) continue;
      read_values(*type, *saved_column, entities.size(),
                  [&](std::size_t row) { return column->values.at(first + row); });
      if (saved_column->ranks() == nullptr) continue;
      expect_saved(saved_column->ranks()->size() == entities.size(), "a column has the wrong number of ranks");
      for (std::uint32_t row = 0; row < entities.size(); ++row)
        column->stamps.set(first + row, base_ + saved_column->ranks()->Get(row), storage_.moment());
    }
  }

  void read_watch(const wire::SavedWatch& saved, Watch& watch) {
    watch.clear();
    for (const Entity entity : saved_entities(saved.added())) {
      const Storage::Slot* slot = storage_.find(entity);
      expect_saved(slot != nullptr && watch.match->has(*slot->table) && !watch.is_added(entity),
                   "an added entity does not match");
      watch.enter(entity);
    }
    watch.removed = saved_entities(saved.removed());
    expect_saved(present(saved.removed_values()).size() == watch.kept.size(), "removed values are missing");
    for (std::uint32_t index = 0; index < watch.kept.size(); ++index) {
      Values& values = watch.kept[index].values;
      const wire::SavedColumn& column = *saved.removed_values()->Get(index);
      const SavedType* type = known_type(column, Kind::component);
      expect_saved(type != nullptr && type->id == watch.kept[index].id, "removed values have the wrong type");
      read_values(*type, column, watch.removed.size(), [&](std::size_t row) {
        values.type().construct(values.append());
        return values.at(row);
      });
    }
  }

  void read_events(const wire::SavedColumn& column) {
    const SavedType* type = known_type(column, Kind::event);
    if (type == nullptr || type->stored->size == 0) return;
    const std::size_t count = flatbuffers::VectorLength(column.values()) / type->stored->size;
    Values events(*type->info);
    read_values(*type, column, count, [&](std::size_t row) {
      type->info->construct(events.append());
      return events.at(row);
    });
    for (std::size_t row = 0; row < count; ++row) storage_.events(type->id).push(events.at(row));
  }

  void read_system(const wire::SavedSystem& saved, System& system) {
    expect_saved(present(saved.watches()).size() == system.watches.size() &&
                     present(saved.unread()).size() == system.readers.size(),
                 "a system has the wrong parameters");
    system.run.afresh = saved.afresh();
    if (system.seen) *system.seen = base_ + saved.rank();
    for (std::uint32_t index = 0; index < system.watches.size(); ++index)
      read_watch(*saved.watches()->Get(index), *system.watches[index]);
    for (std::uint32_t index = 0; index < system.readers.size(); ++index) {
      const System::Reader& reader = system.readers[index];
      const std::uint32_t unread = saved.unread()->Get(index);
      expect_saved(unread <= reader.queue->peek(*reader.cursor).count, "unread events are missing");
      *reader.cursor = reader.queue->end() - unread;
    }
  }

  void read_systems() {
    Schedule& schedule = schedule_of(world_);
    const auto saved_for = [&](const System& system) -> const wire::SavedSystem* {
      for (const wire::SavedSystem* saved : present(saved_.systems())) {
        if (present(saved->name()).string_view() == system.info.name) return saved;
      }
      return nullptr;
    };
    for (System* system : schedule.ordered()) {
      if (const wire::SavedSystem* saved = saved_for(*system)) schedule.set_paused(system->info.name, saved->paused());
      schedule.restart(*system);
    }
    expect_saved(present(saved_.events()).size() <= types_.size(), "it has too many kinds of event");
    for (const wire::SavedColumn* column : *saved_.events()) read_events(*column);
    for (System* system : schedule.ordered()) {
      const wire::SavedSystem* saved = saved_for(*system);
      if (saved != nullptr && !saved->paused() &&
          present(saved->listens_to()).string_view() == describe_listening(storage_, *system)) {
        read_system(*saved, *system);
      } else {
        schedule.restart(*system);
      }
    }
    // Cursors have moved back, so the storage must work out again what every listener has seen.
    Stamp unused = 0;
    storage_.advance(unused);
  }

  World& world_;
  Storage& storage_;
  const wire::SavedWorld& saved_;
  const std::vector<Descriptor> descriptors_;
  std::vector<SavedType> types_;
  Stamp base_ = 0;
  LoadReport report_;
};

}  // namespace

Result<LoadReport> load_checkpoint(World& world, ByteView checkpoint) {
  if (checkpoint.size() >= FLATBUFFERS_MAX_BUFFER_SIZE) return Error{"the checkpoint is larger than 2 GiB"};
  Bytes aligned;
  if (reinterpret_cast<std::uintptr_t>(checkpoint.data()) % alignof(std::uint64_t) != 0) {
    aligned.assign(checkpoint.begin(), checkpoint.end());
    checkpoint = aligned;
  }
  try {
    flatbuffers::Verifier verifier(checkpoint.data(), checkpoint.size());
    expect_saved(wire::VerifySavedWorldBuffer(verifier), "its structure is broken");
    const wire::SavedWorld& saved = *wire::GetSavedWorld(checkpoint.data());
    if (saved.version() != checkpoint_version) {
      return Error{fmt::format("the checkpoint has format version {}, and this build reads {}: upgrade Tickhall",
                               saved.version(), checkpoint_version)};
    }
    Result<std::vector<Descriptor>> descriptors =
        decode_descriptors({present(saved.descriptors()).Data(), flatbuffers::VectorLength(saved.descriptors())});
    if (!descriptors) return descriptors.error();
    return CheckpointReader(world, saved, *std::move(descriptors)).read();
  } catch (const DamagedCheckpoint& damage) {
    return Error{std::string("the checkpoint is damaged: ") + damage.what};
  }
}

}  // namespace tickhall::detail
