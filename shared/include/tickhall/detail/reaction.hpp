// The range behind Added, Changed and Removed.
#pragma once

#include <array>
#include <tuple>

#include <tickhall/detail/fetch.hpp>
#include <tickhall/detail/watch.hpp>

namespace tickhall::detail {

template <Watch::Reports Reported, class FetchedList>
class Reaction;

template <Watch::Reports Reported, class... Terms>
class Reaction<Reported, List<Terms...>> {
  static_assert(((Terms::need == Need::required) && ...), "Added, Changed and Removed take no Optional terms");
  static_assert(Reported != Watch::Reports::changed || sizeof...(Terms) > 0, "Changed needs a component with data");

 public:
  using Item = std::tuple<Entity, const typename Terms::Type&...>;

  struct Iterator {
    const Reaction* range;
    std::size_t index;

    Item operator*() const { return range->item(index, std::index_sequence_for<Terms...>{}); }
    Iterator& operator++() {
      ++index;
      return *this;
    }
    bool operator==(const Iterator&) const = default;
  };

  [[gnu::cold]] Reaction(Storage& storage, Watch& watch)
      : storage_(&storage), watch_(&watch), ids_{storage.id<typename Terms::Type>()...} {
    watch.reports = Reported;
    if constexpr (Reported == Watch::Reports::changed) watch.watch_changes(ids_);
    if constexpr (Reported == Watch::Reports::removed) (keep<typename Terms::Type>(watch), ...);
  }

  std::size_t size() const {
    if constexpr (Reported == Watch::Reports::changed) return watch_->changed.size();
    return (Reported == Watch::Reports::added ? watch_->added : watch_->removed).size();
  }
  bool empty() const { return size() == 0; }
  Iterator begin() const { return {this, 0}; }
  Iterator end() const { return {this, size()}; }

 private:
  template <class T>
  void keep(Watch& watch) {
    static_assert(std::is_copy_constructible_v<T>,
                  "Removed<T> keeps a copy of T: for a handle, use Query<Handle, Not<ItsOwner>> or Removed<With<T>>");
    watch.keep(storage_->id<T>(), type_info<T>(),
               [](std::byte* to, std::byte* from) { new (to) T(*value_at<const T>(from)); });
  }

  template <std::size_t... Index>
  Item item(std::size_t at, std::index_sequence<Index...> /*terms*/) const {
    if constexpr (Reported == Watch::Reports::removed) {
      return Item(watch_->removed[at], *value_at<typename Terms::Type>(watch_->kept[Index].values.at(at))...);
    } else if constexpr (Reported == Watch::Reports::changed) {
      const auto [table, row] = watch_->changed[at];
      return Item(table->entities[row],
                  *value_at<typename Terms::Type>(table->columns_by_type[ids_[Index]]->values.at(row))...);
    } else {
      const Entity entity = watch_->added[at];
      return Item(entity, *value_at<typename Terms::Type>(storage_->get(entity, ids_[Index]))...);
    }
  }

  Storage* storage_;
  const Watch* watch_;
  std::array<TypeId, sizeof...(Terms)> ids_;
};

}  // namespace tickhall::detail
