// Where a world keeps its replicated components, and which of them have moved or been written since the last frame.
#pragma once

#include <vector>

#include <tickhall/detail/storage.hpp>

#include "frame/block.hpp"

namespace tickhall::detail::codec {

struct TableWatch {
  struct Written {
    TypeIndex type;
    const Column* column;
  };

  const Table* table = nullptr;
  std::vector<TypeIndex> types;  ///< Empty if its entities are not replicated.
  std::vector<Written> columns;  ///< Those of `types` that are not tags.
  std::vector<Written> written;  ///< The columns with writes since the last capture.
  std::vector<Entity> entities;  ///< As at the last capture.
  std::uint64_t version = 0;
};

/// Neighbouring slots that are neighbouring rows of one table.
struct Run {
  std::uint32_t table = 0;
  std::uint32_t table_row = 0;
  std::uint16_t first = 0;
  std::uint16_t count = 0;
};

struct BlockLayout {
  std::vector<Run> runs;
  bool stale = true;
  Mask veiled;
};

struct WorldLayout {
  explicit WorldLayout(Storage& world);

  /// Notes what has happened since `seen`, and returns how many entities are in tables that were written.
  std::size_t refresh(Stamp seen);

  /// These, and no others, are attached to something hidden.
  void set_veiled(std::span<const Entity> entities);

  Storage& storage;
  SharedSchema schema;
  std::vector<TypeId> ids;  ///< By TypeIndex.
  std::vector<TypeIndex> singletons;
  std::vector<TableWatch> watches;  ///< By table index.
  std::vector<BlockLayout> blocks{1};

 private:
  std::vector<std::uint32_t> veiled_blocks_;

  void watch_new_tables();
  void note_moved_rows(TableWatch& watch);
  void mark_stale(Entity entity);
};

}  // namespace tickhall::detail::codec
