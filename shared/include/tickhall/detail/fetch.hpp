// Turns a query's terms into a Match, and walks tables by them.
#pragma once

#include <cstring>
#include <initializer_list>
#include <span>
#include <type_traits>

#include <tickhall/detail/storage.hpp>
#include <tickhall/ecs/terms.hpp>

namespace tickhall::detail {

enum class Need { required, optional, excluded };

template <class T, Need Needed, bool Fetched>
struct TermBase {
  using Value = std::remove_pointer_t<std::remove_reference_t<T>>;
  static_assert(std::is_same_v<T, Value>, "write a query's terms without & or *: T, const T or Optional<T>");
  using Type = std::remove_const_t<Value>;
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

template <class TermType>
using ReadOnly = TermBase<const typename TermType::Type, TermType::need, TermType::fetched>;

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

struct TermUse {
  const TypeInfo* type;
  Need need;
  bool writes;
};

const Match& match_uses(Storage& storage, std::initializer_list<TermUse> terms);

template <class T>
TermUse use_of() {
  return {&type_info<typename Term<T>::Type>(), Term<T>::need, Term<T>::writes};
}

/// Inside a parallel walk, another may only read, and nothing that the first writes.
template <class... Terms>
void allow_walk(Storage& storage) {
  if (!storage.spreading()) return;
  ((Terms::writes ? storage.require_alone() : storage.allow_read(storage.id<typename Terms::Type>())), ...);
}

/// What a pointer to a present tag points at.
template <class T>
inline T tag_instance{};

/// How many rows of a term are walked between copying them and comparing them with that copy, which is how writes are
/// noticed. It keeps the callback's loop free of bookkeeping, and the copy within the first-level cache.
template <class TermType>
inline constexpr std::uint32_t rows_per_block = !TermType::writes || sizeof(typename TermType::Value) <= 32 ? 128
                                                : sizeof(typename TermType::Value) <= 256                   ? chunk_rows
                                                                                                            : 1;

/// One term's view of one table.
template <class TermType>
class Fetch {
 public:
  using Value = typename TermType::Value;
  static constexpr bool optional = TermType::need == Need::optional;
  static constexpr bool writes = TermType::writes;
  static constexpr bool compares = writes && std::is_trivially_copyable_v<Value>;
  using Argument = std::conditional_t<optional, Value*, Value&>;

  /// Room for a block's values as they were.
  struct Before {
    explicit Before(Storage& storage) : copy{bytes, storage.watched(storage.id<typename TermType::Type>())} {}
    alignas(32) std::byte bytes[compares ? rows_per_block<TermType> * sizeof(Value) : 1];
    BlockCopy copy;
  };

  Fetch(const Table& table, TypeId id, Before* before = nullptr) : before_(before) {
    if constexpr (std::is_empty_v<Value>) {
      if (table.has(id)) data_ = &tag_instance<typename TermType::Type>;
    } else {
      column_ = table.column(id);
      if (column_ != nullptr) data_ = value_at<Value>(column_->values.at(0));
    }
  }

  Argument at(std::size_t row) const {
    if constexpr (optional) {
      return data_ == nullptr || std::is_empty_v<Value> ? data_ : data_ + row;
    } else {
      return data_[row];
    }
  }

  void prefetch(std::uint32_t row) const {
    if (column_ != nullptr) start_loading<writes ? Use::write : Use::read>(data_ + row);
  }

  /// Copies the first block.
  void open([[maybe_unused]] std::uint32_t count) const {
    if constexpr (compares) {
      before_->copy.unchecked_end = 0;
      if (data_ != nullptr) column_->values.copy_bytes(0, count, before_->bytes);
    }
  }

  /// Marks the rows that the callback has left different, and copies the next block.
  void close([[maybe_unused]] std::uint32_t first, [[maybe_unused]] std::uint32_t count,
             [[maybe_unused]] const Moment& moment) const {
    if constexpr (TermType::writes) {
      if (data_ == nullptr) return;
      if constexpr (!compares) {
        column_->stamps.mark_range(first, count, moment);
      } else if constexpr (requires { Value::tickhall_padded; }) {
        // By value, because assigning a whole struct may change its padding, which must not decide whether a system
        // wakes.
        for (std::uint32_t row = 0; row < count; ++row) {
          Value old_value;
          std::memcpy(reinterpret_cast<std::byte*>(&old_value), before_->bytes + row * sizeof(Value), sizeof(Value));
          if (!(old_value == data_[first + row])) column_->stamps.mark(first + row, moment);
        }
        const std::uint32_t left = column_->values.size() - first - count;
        column_->values.copy_bytes(first + count, left < count ? left : count, before_->bytes);
      } else {
        if (first + count >= before_->copy.unchecked_end)
          column_->mark_differences(before_->copy, first, count, moment);
      }
    }
  }

  void mark([[maybe_unused]] std::uint32_t row, [[maybe_unused]] Moment moment) const {
    if constexpr (TermType::writes) {
      if (!optional || data_ != nullptr) column_->stamps.mark(row, moment);
    }
  }

  void mark_all([[maybe_unused]] std::uint32_t size, [[maybe_unused]] Moment moment) const {
    if constexpr (TermType::writes) {
      if (data_ != nullptr) column_->stamps.mark_range(0, size, moment);
    }
  }

  std::span<Value> rows(std::uint32_t first, std::uint32_t count) const {
    static_assert(!std::is_empty_v<Value>, "a tag has no column: require it, or use each()");
    return data_ == nullptr ? std::span<Value>() : std::span<Value>(data_ + first, count);
  }

 private:
  Column* column_ = nullptr;
  Value* data_ = nullptr;
  Before* before_;
};

template <class Callback, class... Fetches>
[[gnu::always_inline]] inline auto visit_row(Callback& callback, [[maybe_unused]] const Entity& entity,
                                             [[maybe_unused]] std::size_t row, const Fetches&... fetches) {
  if constexpr (std::is_invocable_v<Callback&, typename Fetches::Argument...>) {
    return callback(fetches.at(row)...);
  } else if constexpr (std::is_invocable_v<Callback&, Entity, typename Fetches::Argument...>) {
    return callback(Entity(entity), fetches.at(row)...);
  } else {
    static_assert(sizeof(Callback) == 0,
                  "the callback must take an optional Entity, then the query's terms in order: const T& for "
                  "const T, T& for T, a pointer for Optional, and nothing for tags, With and Not");
    return false;
  }
}

template <class Callback, class... Fetches>
[[gnu::always_inline]] inline void visit_rows(Callback& callback, const Entity* entities, std::size_t first,
                                              std::size_t end, const Fetches... fetches) {
  for (std::size_t row = first; row < end; ++row) visit_row(callback, entities[row], row, fetches...);
}

/// Apart from the calls around it, which would make the compiler keep the callback's constants out of registers. It
/// is aligned, since a short loop's speed otherwise hangs on where the linker puts it.
template <class Callback, class... Fetches>
[[gnu::noinline, gnu::aligned(64)]] void visit_block(Callback& callback, const Entity* entities, std::size_t first,
                                                     std::size_t end, const Fetches&... fetches) {
  visit_rows(callback, entities, first, end, fetches...);
}

template <std::uint32_t BlockRows, class Callback, class... Fetches>
[[gnu::always_inline]] inline void walk_rows(const Table& table, [[maybe_unused]] Moment moment, Callback& callback,
                                             const Fetches... fetches) {
  const Entity* entities = table.entities.data();
  const std::uint32_t size = table.size();
  if constexpr (!(Fetches::writes || ...)) {
    visit_rows(callback, entities, 0, size, fetches...);
  } else {
    (fetches.open(size < BlockRows ? size : BlockRows), ...);
    for (std::uint32_t first = 0; first < size; first += BlockRows) {
      const std::uint32_t end = size - first < BlockRows ? size : first + BlockRows;
      try {
        visit_block(callback, entities, first, end, fetches...);
      } catch (...) {
        // What the callback wrote before it threw is a change like any other.
        (fetches.close(first, end - first, moment), ...);
        throw;
      }
      (fetches.close(first, end - first, moment), ...);
    }
  }
}

template <class... Terms, class Callback>
void each_row(List<Terms...> /*terms*/, Storage& storage, const Match& match, Callback& callback) {
  constexpr std::uint32_t block_rows = [] {
    std::uint32_t least = 128;
    ((least = rows_per_block<Terms> < least ? rows_per_block<Terms> : least), ...);
    return least;
  }();
  allow_walk<Terms...>(storage);
  const Storage::Walk walk(storage);
  [&](typename Fetch<Terms>::Before&&... before) {
    for (const Table* table : match.tables) {
      if (table->size() == 0) continue;
      walk_rows<block_rows>(*table, storage.moment(), callback,
                            Fetch<Terms>(*table, storage.id<typename Terms::Type>(), &before)...);
    }
  }(typename Fetch<Terms>::Before(storage)...);
}

/// An entity's slot, and then its values, are asked of memory well before they are needed.
template <class... Terms, class Callback>
void each_listed(List<Terms...> /*terms*/, Storage& storage, const Match& match, std::span<const Entity> entities,
                 Callback& callback) {
  constexpr std::size_t ahead = 24;
  allow_walk<Terms...>(storage);
  const Storage::Walk walk(storage);
  const Moment moment = storage.moment();
  [&](std::conditional_t<true, TypeId, Terms>... ids) {
    for (std::size_t at = 0; at < entities.size();) {
      const Storage::Slot* slot = storage.find(entities[at]);
      if (slot == nullptr || !match.has(*slot->table)) {
        ++at;
        continue;
      }
      // For as long as they are in one table.
      [&, table = slot->table](const Fetch<Terms>... fetches) {
        do {
          if (at + 2 * ahead < entities.size()) {
            storage.prefetch(entities[at + 2 * ahead]);
            if (const Storage::Slot* soon = storage.find(entities[at + ahead]); soon != nullptr)
              ((soon->table == table ? fetches : Fetch<Terms>(*soon->table, ids)).prefetch(soon->row), ...);
          }
          const std::uint32_t row = slot->row;
          (fetches.mark(row, moment), ...);
          visit_row(callback, entities[at], row, fetches...);
          slot = ++at < entities.size() ? storage.find(entities[at]) : nullptr;
        } while (slot != nullptr && slot->table == table);
      }(Fetch<Terms>(*slot->table, ids)...);
    }
  }(storage.id<typename Terms::Type>()...);
}

template <class... Terms, class Predicate>
Entity find_row(List<Terms...> /*terms*/, Storage& storage, const Match& match, Predicate& predicate) {
  allow_walk<ReadOnly<Terms>...>(storage);
  const Storage::Walk walk(storage);
  Entity found;
  const auto search = [&](const Table& table, const Fetch<ReadOnly<Terms>>... fetches) {
    for (std::uint32_t row = 0; row < table.size() && !found; ++row) {
      if (visit_row(predicate, table.entities[row], row, fetches...)) found = table.entities[row];
    }
  };
  for (const Table* table : match.tables) {
    if (!found) search(*table, Fetch<ReadOnly<Terms>>(*table, storage.id<typename Terms::Type>())...);
  }
  return found;
}

template <class Callback, class... Fetches>
void visit_span(Callback& callback, [[maybe_unused]] const Table& table, [[maybe_unused]] std::uint32_t first,
                [[maybe_unused]] std::uint32_t count, const Fetches&... fetches) {
  if constexpr (std::is_invocable_v<Callback&, std::span<typename Fetches::Value>...>) {
    callback(fetches.rows(first, count)...);
  } else if constexpr (std::is_invocable_v<Callback&, std::span<const Entity>, std::span<typename Fetches::Value>...>) {
    callback(std::span<const Entity>(table.entities).subspan(first, count), fetches.rows(first, count)...);
  } else {
    static_assert(sizeof(Callback) == 0,
                  "each_span's callback takes a std::span for each term: for one entity at a time, use each");
  }
}

template <class... Terms, class Callback>
void each_table(List<Terms...> /*terms*/, Storage& storage, const Match& match, Callback& callback) {
  allow_walk<Terms...>(storage);
  const Storage::Walk walk(storage);
  for (const Table* table : match.tables) {
    if (table->size() == 0) continue;
    (Fetch<Terms>(*table, storage.id<typename Terms::Type>()).mark_all(table->size(), storage.moment()), ...);
    visit_span(callback, *table, 0, table->size(), Fetch<Terms>(*table, storage.id<typename Terms::Type>())...);
  }
}

}  // namespace tickhall::detail
