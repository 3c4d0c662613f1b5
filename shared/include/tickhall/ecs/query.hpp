// Access to the entities that have some components and lack others.
#pragma once

#include <cstddef>

#include <tickhall/detail/lost_writes.hpp>
#include <tickhall/detail/parts.hpp>

namespace tickhall {

/// A system parameter, such as `Query<Velocity, const Weight, Optional<const Wind>, Not<Grounded>>`.
template <class... Terms>
class Query {
 public:
  explicit Query(detail::Storage& storage)
      : storage_(&storage), match_(&detail::match_uses(storage, {detail::use_of<Terms>()...})) {}

  /// Calls `callback([entity,] terms...)` for each entity. What the callback leaves different counts as changed,
  /// even if it throws. A write through a reference that is kept for later does not: use `edit` then.
  template <class Callback>
  void each(Callback callback) const {
    detail::each_row(detail::Fetched<Terms...>{}, *storage_, *match_, callback);
  }
  template <detail::LosesWrites<Terms...> Callback>
  TICKHALL_LOSES_WRITES void each(Callback callback) const {
    detail::each_row(detail::Fetched<Terms...>{}, *storage_, *match_, callback);
  }

  /// Calls `callback([entities,] columns...)` with spans of equal length, for vectorised loops. Everything in a
  /// writable span counts as changed.
  template <class Callback>
  void each_span(Callback callback) const {
    detail::each_table(detail::Fetched<Terms...>{}, *storage_, *match_, callback);
  }

  /// As `each`, on several cores, with the same result on any number of them. The callback may read the world, but
  /// write only what it is given, and all of that counts as changed. A core takes `part_rows` entities at a time,
  /// which should be worth 0.1 ms or more.
  template <class Callback>
  void each_parallel(const Callback& callback, std::uint32_t part_rows = 1024) const {
    static_assert(!detail::LosesWrites<Callback, Terms...>, "take a writable component by reference, or make it const");
    detail::each_part(
        detail::Fetched<Terms...>{}, *storage_, *match_, part_rows,
        [&](const detail::Table& table, std::uint32_t first, std::uint32_t count, const auto&... fetches) {
          detail::visit_block(callback, table.entities.data(), first, first + count, fetches...);
        });
  }

  /// The same for `each_span`. The spans are cut in the same places on any number of cores.
  template <class Callback>
  void each_span_parallel(const Callback& callback, std::uint32_t part_rows = 131'072) const {
    detail::each_part(detail::Fetched<Terms...>{}, *storage_, *match_, part_rows,
                      [&](const detail::Table& table, std::uint32_t first, std::uint32_t count,
                          const auto&... fetches) { detail::visit_span(callback, table, first, count, fetches...); });
  }

  /// As `each`, for those of `entities` that match, in that order. In a large world it is several times as fast as
  /// calling `edit` for each. As with `edit`, every writable term visited counts as changed.
  template <class Callback>
  void each_of(std::span<const Entity> entities, Callback callback) const {
    detail::each_listed(detail::Fetched<Terms...>{}, *storage_, *match_, entities, callback);
  }
  template <detail::LosesWrites<Terms...> Callback>
  TICKHALL_LOSES_WRITES void each_of(std::span<const Entity> entities, Callback callback) const {
    detail::each_listed(detail::Fetched<Terms...>{}, *storage_, *match_, entities, callback);
  }

  /// The first entity for which `predicate([entity,] terms...)` is true, or no entity. Here every term is const.
  template <class Predicate>
  Entity find(Predicate predicate) const {
    return detail::find_row(detail::Fetched<Terms...>{}, *storage_, *match_, predicate);
  }

  bool contains(Entity entity) const {
    const detail::Storage::Slot* slot = storage_->find(entity);
    return slot != nullptr && match_->has(*slot->table);
  }

  /// Null unless the entity matches the query and has a T.
  template <class T>
  const T* get(Entity entity) const {
    static_assert(((std::is_same_v<T, typename detail::Term<Terms>::Type> && detail::Term<Terms>::fetched) || ...),
                  "undeclared access: add `const T` to this Query's terms (for a tag, use contains)");
    return contains(entity) ? detail::value_at<T>(storage_->get(entity, storage_->id<T>())) : nullptr;
  }

  /// The same for writing. It counts as a change.
  template <class T>
  T* edit(Entity entity) const {
    static_assert(((std::is_same_v<T, typename detail::Term<Terms>::Type> && detail::Term<Terms>::writes) || ...),
                  "undeclared write: add T, without const, to this Query's terms");
    const detail::TypeId type = storage_->id<T>();
    const detail::Storage::Slot* slot = storage_->find(entity);
    return slot != nullptr && match_->has(*slot->table) ? detail::value_at<T>(storage_->edit(*slot, type)) : nullptr;
  }

  std::size_t count() const {
    std::size_t total = 0;
    for (const detail::Table* table : match_->tables) total += table->size();
    return total;
  }

  bool empty() const { return !first(); }

  /// The entity that `each` would visit first, or no entity.
  Entity first() const {
    for (const detail::Table* table : match_->tables) {
      if (table->size() != 0) return table->entities.front();
    }
    return {};
  }

 private:
  detail::Storage* storage_;
  const detail::Match* match_;
};

}  // namespace tickhall
