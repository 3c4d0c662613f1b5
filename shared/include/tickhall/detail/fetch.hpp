// Turns a query's terms into a Match, and walks tables by them.
#pragma once

#include <array>
#include <cstring>
#include <span>
#include <type_traits>

#include <tickhall/detail/storage.hpp>
#include <tickhall/ecs/terms.hpp>

namespace tickhall::detail {

enum class Need { required, optional, excluded };

template <class T, Need Needed, bool Fetched>
struct TermBase {
  using Value = T;
  using Type = std::remove_const_t<T>;
  static constexpr Need need = Needed;
  static constexpr bool fetched = Fetched;
  static constexpr bool writes = Fetched && !std::is_const_v<T> && !std::is_empty_v<T>;
  static_assert(is_component<Type>,
                "a query's terms are components: take a singleton by reference, events as Events<T>");
};

template <class T>
struct Term : TermBase<T, Need::required, !std::is_empty_v<T>> {};
template <class T>
struct Term<With<T>> : TermBase<T, Need::required, false> {};
template <class T>
struct Term<Not<T>> : TermBase<T, Need::excluded, false> {};
template <class T>
struct Term<Optional<T>> : TermBase<T, Need::optional, true> {};

template <class... Types>
struct List {};

template <class Done, class... Rest>
struct FetchedTerms {
  using Type = Done;
};
template <class... Done, class Next, class... Rest>
struct FetchedTerms<List<Done...>, Next, Rest...>
    : FetchedTerms<std::conditional_t<Term<Next>::fetched, List<Done..., Term<Next>>, List<Done...>>, Rest...> {};

/// A List of the Term of each term that reaches the callback.
template <class... Terms>
using Fetched = typename FetchedTerms<List<>, Terms...>::Type;

template <class... Terms>
const Match& match_terms(Storage& storage) {
  std::array<TypeId, sizeof...(Terms) + 1> required{};
  std::array<TypeId, sizeof...(Terms) + 1> excluded{};
  std::size_t required_count = 0;
  std::size_t excluded_count = 0;
  [[maybe_unused]] const auto file = [&](Need need, TypeId id) {
    if (need == Need::required) required[required_count++] = id;
    if (need == Need::excluded) excluded[excluded_count++] = id;
  };
  (file(Term<Terms>::need, storage.id<typename Term<Terms>::Type>()), ...);
  return storage.match({required.data(), required_count}, {excluded.data(), excluded_count});
}

/// What a pointer to a present tag points at.
template <class T>
inline T tag_instance{};

/// How many rows of a term are walked between copying them and comparing them with that copy, which is how writes are
/// noticed. It keeps the callback's loop free of bookkeeping, and the copy within the first-level cache.
template <class TermType>
inline constexpr std::uint32_t rows_per_block = !TermType::writes || sizeof(typename TermType::Value) <= 32 ? 128
                                                : sizeof(typename TermType::Value) <= 512                   ? chunk_rows
                                                                                                            : 1;

/// One term's view of one table.
template <class TermType>
class Fetch {
 public:
  using Value = typename TermType::Value;
  static constexpr bool optional = TermType::need == Need::optional;
  static constexpr bool compares = TermType::writes && std::is_trivially_copyable_v<Value>;
  using Argument = std::conditional_t<optional, Value*, Value&>;

  /// Room for a block's values as they were.
  struct Before {
    Before() {}  // Not defaulted, which would clear the bytes for each walk.
    alignas(32) std::byte bytes[compares ? rows_per_block<TermType> * sizeof(Value) : 1];
  };

  Fetch(const Table& table, TypeId id, Before* before = nullptr) : before_(before) {
    if constexpr (std::is_empty_v<Value>) {
      if (table.has(id)) data_ = &tag_instance<typename TermType::Type>;
    } else {
      column_ = table.column(id);
      if (column_ != nullptr) data_ = value_at<Value>(column_->values.at(0));
    }
  }

  Argument at(std::uint32_t row) const {
    if constexpr (optional) {
      return data_ == nullptr || std::is_empty_v<Value> ? data_ : data_ + row;
    } else {
      return data_[row];
    }
  }

  void prefetch(std::uint32_t row) const {
    if (column_ == nullptr) return;
    __builtin_prefetch(data_ + row);
    if constexpr (TermType::writes) __builtin_prefetch(&column_->rows[row]);
  }

  void open([[maybe_unused]] std::uint32_t first, [[maybe_unused]] std::uint32_t count) const {
    if constexpr (compares) {
      if (data_ != nullptr) column_->values.copy_bytes(first, count, before_->bytes);
    }
  }

  /// Marks the rows that the callback has left different.
  void close([[maybe_unused]] std::uint32_t first, [[maybe_unused]] std::uint32_t count,
             [[maybe_unused]] Stamp now) const {
    if constexpr (TermType::writes) {
      if (data_ == nullptr) return;
      if constexpr (compares && !requires { Value::tickhall_padded; }) {
        column_->mark_differences(before_->bytes, first, count, now);
      } else {
        for (std::uint32_t row = 0; row < count; ++row) {
          if (!unchanged(first, row)) column_->mark(first + row, now);
        }
      }
    }
  }

  void mark([[maybe_unused]] std::uint32_t row, [[maybe_unused]] Stamp now) const {
    if constexpr (TermType::writes) {
      if (data_ != nullptr) column_->mark(row, now);
    }
  }

  std::span<Value> whole(std::uint32_t size, [[maybe_unused]] Stamp now) const {
    static_assert(!std::is_empty_v<Value>, "a tag has no column: require it, or use each()");
    if (data_ == nullptr) return {};
    if constexpr (TermType::writes) column_->mark_all(now);
    return {data_, size};
  }

 private:
  /// By value, because assigning a whole struct may change its padding, which must not decide whether a system wakes.
  bool unchanged([[maybe_unused]] std::uint32_t first, [[maybe_unused]] std::uint32_t row) const {
    if constexpr (compares) {
      Value old_value;
      std::memcpy(reinterpret_cast<std::byte*>(&old_value), before_->bytes + row * sizeof(Value), sizeof(Value));
      return old_value == data_[first + row];
    } else {
      return false;
    }
  }

  Column* column_ = nullptr;
  Value* data_ = nullptr;
  Before* before_;
};

template <class Callback, class... Fetches>
[[gnu::always_inline]] inline void visit_row(Callback& callback, [[maybe_unused]] const Entity& entity,
                                             [[maybe_unused]] std::uint32_t row, const Fetches&... fetches) {
  if constexpr (std::is_invocable_v<Callback&, typename Fetches::Argument...>) {
    callback(fetches.at(row)...);
  } else if constexpr (std::is_invocable_v<Callback&, Entity, typename Fetches::Argument...>) {
    callback(Entity(entity), fetches.at(row)...);
  } else {
    static_assert(sizeof(Callback) == 0,
                  "the callback must take an optional Entity, then the query's terms in order: const T& for "
                  "const T, T& for T, a pointer for Optional, and nothing for tags, With and Not");
  }
}

template <std::uint32_t BlockRows, class Callback, class... Fetches>
[[gnu::always_inline]] inline void walk_rows(const Table& table, [[maybe_unused]] Stamp now, Callback& callback,
                                             const Fetches... fetches) {
  const Entity* entities = table.entities.data();
  const std::uint32_t size = table.size();
  for (std::uint32_t first = 0; first < size; first += BlockRows) {
    const std::uint32_t end = size - first < BlockRows ? size : first + BlockRows;
    (fetches.open(first, end - first), ...);
    for (std::uint32_t row = first; row < end; ++row) visit_row(callback, entities[row], row, fetches...);
    (fetches.close(first, end - first, now), ...);
  }
}

template <class... Terms, class Callback>
void each_row(List<Terms...> /*terms*/, Storage& storage, const Match& match, Callback& callback) {
  constexpr std::uint32_t block_rows = [] {
    std::uint32_t least = 128;
    ((least = rows_per_block<Terms> < least ? rows_per_block<Terms> : least), ...);
    return least;
  }();
  const Storage::Walk walk(storage);
  [&](typename Fetch<Terms>::Before&&... before) {
    for (const Table* table : match.tables) {
      if (table->size() == 0) continue;
      walk_rows<block_rows>(*table, storage.now(), callback,
                            Fetch<Terms>(*table, storage.id<typename Terms::Type>(), &before)...);
    }
  }(typename Fetch<Terms>::Before()...);
}

/// An entity's slot, and then its values, are asked of memory well before they are needed.
template <class... Terms, class Callback>
void each_listed(List<Terms...> /*terms*/, Storage& storage, const Match& match, std::span<const Entity> entities,
                 Callback& callback) {
  constexpr std::size_t batch = 32;
  const Storage::Walk walk(storage);
  [&](std::conditional_t<true, TypeId, Terms>... ids) {
    for (std::size_t first = 0; first < entities.size(); first += batch) {
      const std::size_t count = entities.size() - first < batch ? entities.size() - first : batch;
      Storage::Slot found[batch];
      for (std::size_t at = 0; at < count; ++at) {
        if (first + batch + at < entities.size()) storage.prefetch(entities[first + batch + at]);
        const Storage::Slot* slot = storage.find(entities[first + at]);
        if (slot == nullptr || !match.has(*slot->table)) continue;
        found[at] = *slot;
        (Fetch<Terms>(*slot->table, ids).prefetch(slot->row), ...);
      }
      for (std::size_t at = 0; at < count; ++at) {
        if (found[at].table == nullptr) continue;
        [&](const Fetch<Terms>... fetches) {
          (fetches.mark(found[at].row, storage.now()), ...);
          visit_row(callback, entities[first + at], found[at].row, fetches...);
        }(Fetch<Terms>(*found[at].table, ids)...);
      }
    }
  }(storage.id<typename Terms::Type>()...);
}

template <class... Terms, class Callback>
void each_table(List<Terms...> /*terms*/, Storage& storage, const Match& match, Callback& callback) {
  const Storage::Walk walk(storage);
  for (const Table* table : match.tables) {
    if (table->size() == 0) continue;
    if constexpr (std::is_invocable_v<Callback&, std::span<typename Terms::Value>...>) {
      callback(Fetch<Terms>(*table, storage.id<typename Terms::Type>()).whole(table->size(), storage.now())...);
    } else {
      callback(std::span<const Entity>(table->entities),
               Fetch<Terms>(*table, storage.id<typename Terms::Type>()).whole(table->size(), storage.now())...);
    }
  }
}

}  // namespace tickhall::detail
