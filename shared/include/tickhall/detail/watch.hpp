// What one reactive query has gathered since its system last ran.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <tickhall/detail/table.hpp>

namespace tickhall::detail {

struct Watch {
  enum class Reports : std::uint8_t { added, changed, removed };

  /// The values of one component that removed entities had.
  struct Kept {
    TypeId id;
    Values values;
    void (*copy)(std::byte* to, std::byte* from);
  };

  struct Place {
    const Table* table;
    std::uint32_t row;
  };

  Reports reports = Reports::added;
  const Match* match = nullptr;
  std::vector<TypeId> watched;  ///< The types whose writes count as changes.

  std::vector<Entity> added;  ///< One that left again is replaced by no entity, until `collect`.
  std::vector<Entity> removed;
  std::vector<Kept> kept;    ///< In step with `removed`.
  std::span<Place> changed;  ///< Filled by `collect`, and valid until the next structural change.

  void watch_changes(std::span<const TypeId> types);
  void keep(TypeId id, const TypeInfo& type, decltype(Kept::copy) copy);

  void enter(Entity entity);
  void leave(const Table& table, std::uint32_t row);

  /// Readies the lists for the system, which has seen everything up to `since`. Only `clear` may follow.
  void collect(Stamp since);
  void clear();

  bool is_added(Entity entity) const { return entity.index() < positions_.size() && positions_[entity.index()] != 0; }

 private:
  void collect_changed(const Table& table, Stamp since);

  std::vector<const Stamps*> written_;
  std::vector<Place> places_;             ///< Room for `changed`.
  std::vector<std::uint32_t> positions_;  ///< By slot: 1 + the position in `added`, or 0.
};

}  // namespace tickhall::detail
