#include <algorithm>

#include "schema/checkpoint.hpp"
#include "schema/descriptor_codec.hpp"
#include "schema/native.hpp"
#include "wire/checkpoint_generated.h"

namespace tickhall::detail {
namespace {

class CheckpointWriter {
 public:
  explicit CheckpointWriter(const World& world)
      : world_(world), storage_(storage_of(world)), systems_(schedule_of(world).ordered()), builder_(estimate_size()) {
    number_types();
    for (const System* system : systems_) {
      for (const std::unique_ptr<Watch>& watch : system->watches) {
        if (watch->watched.empty() || system->info.paused) continue;
        cursors_.push_back(*system->seen);
        for (const TypeId type : watch->watched) types_[type].watched = true;
      }
    }
    std::ranges::sort(cursors_);
  }

  Bytes write() {
    std::vector<std::uint32_t> generations;
    generations.reserve(storage_.slots().size());
    for (const Storage::Slot& slot : storage_.slots()) generations.push_back(slot.generation);
    const std::vector<std::uint32_t> free_slots(storage_.free_slots().begin(), storage_.free_slots().end());
    std::vector<flatbuffers::Offset<wire::SavedTable>> tables;
    for (const std::unique_ptr<Table>& table : storage_.tables()) tables.push_back(write_table(*table));
    std::vector<flatbuffers::Offset<wire::SavedSystem>> systems;
    for (const System* system : systems_) systems.push_back(write_system(*system));

    Columns singletons;
    Columns events;
    for (std::size_t id = 0; id < types_.size(); ++id) {
      const Storage::Type& type = storage_.types()[id];
      if (type.singleton && type.info->kind == Kind::singleton)
        singletons.push_back(write_column(id, type.singleton->at(0), 1));
      if (const std::uint32_t unread = types_[id].most_unread; unread != 0) {
        events.push_back(write_column(id, type.events->peek(type.events->end() - unread).data, unread));
      }
    }
    const Bytes descriptors = encode_descriptors(descriptors_);
    wire::FinishSavedWorldBuffer(
        builder_, wire::CreateSavedWorldDirect(builder_, checkpoint_version, &descriptors, &state_types_,
                                               world_.tick().value, world_.singleton<Random>().state, &generations,
                                               &free_slots, &tables, &singletons, &events, &systems));
    return {builder_.GetBufferPointer(), builder_.GetBufferPointer() + builder_.GetSize()};
  }

 private:
  using Columns = std::vector<flatbuffers::Offset<wire::SavedColumn>>;

  struct SavedType {
    const Descriptor* descriptor = nullptr;
    int number = -1;
    bool watched = false;
    std::uint32_t most_unread = 0;
  };

  std::size_t estimate_size() const {
    std::size_t bytes = 32 * 1024 + storage_.slots().size() * (sizeof(Entity) + sizeof(std::uint32_t));
    for (const std::unique_ptr<Table>& table : storage_.tables()) {
      for (const Column& column : table->columns) bytes += std::size_t{table->size()} * column.values.type().size;
    }
    if (bytes > FLATBUFFERS_MAX_BUFFER_SIZE / 2) throw UsageError("a world of more than 1 GiB cannot be saved");
    return bytes;
  }

  /// Types that the world has only been asked about stay out, so that asking does not alter a checkpoint.
  void number_types() {
    const std::span<const Storage::Type> types = storage_.types();
    types_.resize(types.size());
    std::vector<std::size_t> stored;
    for (std::size_t id = 0; id < types.size(); ++id) {
      const auto holds_it = [&](const std::unique_ptr<Table>& table) { return table->has(static_cast<TypeId>(id)); };
      if (types[id].declared || types[id].singleton || std::ranges::any_of(storage_.tables(), holds_it))
        stored.push_back(id);
    }
    for (const std::size_t id : stored) {
      types_[id].descriptor = descriptor_of(*types[id].info);
      if (types_[id].descriptor == nullptr) continue;
      types_[id].number = static_cast<int>(descriptors_.size());
      descriptors_.push_back(types_[id].descriptor);
    }
    for (const std::size_t id : stored) {
      if (types[id].info->kind != Kind::state) continue;
      types_[id].number = static_cast<int>(descriptors_.size() + state_types_.size());
      state_types_.push_back(builder_.CreateString(types[id].info->name));
    }
  }

  std::uint16_t rank(Stamp stamp) const {
    return static_cast<std::uint16_t>(std::ranges::lower_bound(cursors_, stamp) - cursors_.begin());
  }

  flatbuffers::Offset<flatbuffers::Vector<std::uint64_t>> write_entities(std::span<const Entity> entities) {
    return builder_.CreateVector(reinterpret_cast<const std::uint64_t*>(entities.data()), entities.size());
  }

  flatbuffers::Offset<wire::SavedColumn> write_column(std::size_t id, const std::byte* values, std::size_t count,
                                                      const Column* column = nullptr) {
    const SavedType& type = types_[id];
    if (type.number < 0) {
      throw UsageError(std::string(storage_.types()[id].info->name) +
                       " is a plain C++ type, so it cannot be saved: declare it in a schema");
    }
    flatbuffers::Offset<flatbuffers::Vector<std::uint8_t>> bytes;
    if (type.descriptor != nullptr && count * type.descriptor->size != 0) {
      std::uint8_t* to = nullptr;
      bytes = builder_.CreateUninitializedVector(count * type.descriptor->size, &to);
      copy_without_padding(*type.descriptor, values, count, reinterpret_cast<std::byte*>(to));
    }
    flatbuffers::Offset<flatbuffers::Vector<std::uint16_t>> ranks;
    if (column != nullptr && type.watched) {
      std::uint16_t* to = nullptr;
      ranks = builder_.CreateUninitializedVector(count, &to);
      for (std::uint32_t row = 0; row < count; ++row) to[row] = rank(column->stamps.of(row, storage_.moment()));
    }
    return wire::CreateSavedColumn(builder_, static_cast<std::uint16_t>(type.number), bytes, ranks);
  }

  flatbuffers::Offset<wire::SavedTable> write_table(const Table& table) {
    Columns columns;
    for (const TypeId type : table.types) {
      const Column* column = table.column(type);
      columns.push_back(write_column(type, column != nullptr ? column->values.at(0) : nullptr, table.size(), column));
    }
    const auto entities = write_entities(table.entities);
    return wire::CreateSavedTable(builder_, table.dead, entities, builder_.CreateVector(columns));
  }

  flatbuffers::Offset<wire::SavedWatch> write_watch(const Watch& watch) {
    Columns values;
    for (const Watch::Kept& kept : watch.kept)
      values.push_back(write_column(kept.id, kept.values.at(0), kept.values.size()));
    std::vector<Entity> still_added = watch.added;
    std::erase(still_added, Entity{});
    const auto added = write_entities(still_added);
    const auto removed = write_entities(watch.removed);
    return wire::CreateSavedWatch(builder_, added, removed, builder_.CreateVector(values));
  }

  flatbuffers::Offset<wire::SavedSystem> write_system(const System& system) {
    std::vector<flatbuffers::Offset<wire::SavedWatch>> watches;
    watches.reserve(system.watches.size());
    for (const std::unique_ptr<Watch>& watch : system.watches) watches.push_back(write_watch(*watch));
    std::vector<std::uint32_t> unread;
    for (const System::Reader& reader : system.readers) {
      unread.push_back(reader.cursor ? reader.queue->peek(*reader.cursor).count : 0);
      std::uint32_t& most = types_[storage_.id(reader.queue->type())].most_unread;
      most = std::max(most, unread.back());
    }
    return wire::CreateSavedSystemDirect(builder_, system.info.name.c_str(),
                                         describe_listening(storage_, system).c_str(), system.info.paused,
                                         system.run.afresh, system.seen ? rank(*system.seen) : 0, &watches, &unread);
  }

  const World& world_;
  Storage& storage_;
  std::span<System* const> systems_;
  flatbuffers::FlatBufferBuilder builder_;
  std::vector<SavedType> types_;  ///< By TypeId.
  std::vector<const Descriptor*> descriptors_;
  std::vector<flatbuffers::Offset<flatbuffers::String>> state_types_;
  std::vector<Stamp> cursors_;  ///< Of the systems that watch for changes, sorted.
};

}  // namespace

std::string describe_listening(const Storage& storage, const System& system) {
  std::string text;
  const auto append = [&](char mark, TypeId type) { (text += mark) += storage.types()[type].info->name; };
  for (const std::unique_ptr<Watch>& watch : system.watches) {
    constexpr const char* verbs[] = {"added", "changed", "removed"};
    text += verbs[static_cast<int>(watch->reports)];
    for (const TypeId type : watch->match->required) append('+', type);
    for (const TypeId type : watch->match->excluded) append('-', type);
    for (const TypeId type : watch->watched) append('=', type);
    for (const Watch::Kept& kept : watch->kept) append('=', kept.id);
    text += ';';
  }
  for (const System::Reader& reader : system.readers) text.append("events+").append(reader.queue->type().name) += ';';
  return text;
}

Bytes save_checkpoint(const World& world) { return CheckpointWriter(world).write(); }

}  // namespace tickhall::detail
