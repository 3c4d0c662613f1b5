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

template <class T>
[[gnu::always_inline]] inline bool bytes_differ(const T& value, const std::byte* before) {
  if constexpr (requires { T::tickhall_padded; }) {
    // Assigning a whole struct may change its padding, which must not decide whether a system wakes.
    T old_value;
    std::memcpy(reinterpret_cast<std::byte*>(&old_value), before, sizeof(T));
    return !(old_value == value);
  } else if constexpr (sizeof(T) % 4 == 0 && sizeof(T) <= 32) {
    // Word by word, the compiler compares what is still in registers. Wider loads would wait for the stores.
    std::uint32_t difference = 0;
#pragma GCC unroll 8
    for (std::size_t at = 0; at < sizeof(T); at += 4) {
      std::uint32_t old_word = 0;
      std::uint32_t new_word = 0;
      std::memcpy(&old_word, before + at, 4);
      std::memcpy(&new_word, reinterpret_cast<const std::byte*>(&value) + at, 4);
      difference |= old_word ^ new_word;
    }
    return difference != 0;
  } else {
    return std::memcmp(reinterpret_cast<const std::byte*>(&value), before, sizeof(T)) != 0;
  }
}

/// One term's view of one table. It marks a row as changed only if the callback left it different.
template <class TermType>
class Fetch {
 public:
  using Value = typename TermType::Value;
  static constexpr bool optional = TermType::need == Need::optional;
  static constexpr bool compares = TermType::writes && std::is_trivially_copyable_v<Value>;
  using Argument = std::conditional_t<optional, Value*, Value&>;

  Fetch(Storage& storage, const Table& table) {
    const TypeId id = storage.id<typename TermType::Type>();
    if constexpr (std::is_empty_v<Value>) {
      if (table.has(id)) data_ = &tag_instance<typename TermType::Type>;
    } else {
      column_ = table.column(id);
      if (column_ != nullptr) data_ = value_at<Value>(column_->values.at(0));
    }
  }

  Argument open(std::uint32_t row) {
    if constexpr (optional) {
      if (data_ == nullptr || std::is_empty_v<Value>) return data_;
    }
    if constexpr (compares) std::memcpy(before_, &data_[row], sizeof(Value));
    if constexpr (optional) {
      return &data_[row];
    } else {
      return data_[row];
    }
  }

  void close([[maybe_unused]] std::uint32_t row) {
    if constexpr (TermType::writes) {
      if (optional && data_ == nullptr) return;
      bool changed = true;
      if constexpr (compares) changed = bytes_differ(data_[row], before_);
      changed_rows_ |= std::uint32_t{changed} << row % chunk_rows;
    }
  }

  void end_chunk([[maybe_unused]] std::uint32_t chunk, [[maybe_unused]] Stamp now) {
    if constexpr (TermType::writes) {
      if (changed_rows_ != 0) column_->mark_chunk(chunk, std::exchange(changed_rows_, 0), now);
    }
  }

  std::span<Value> whole(std::uint32_t size, [[maybe_unused]] Stamp now) {
    static_assert(!std::is_empty_v<Value>, "a tag has no column: require it, or use each()");
    if (data_ == nullptr) return {};
    if constexpr (TermType::writes) column_->mark_all(now);
    return {data_, size};
  }

 private:
  Column* column_ = nullptr;
  Value* data_ = nullptr;
  std::uint32_t changed_rows_ = 0;
  std::byte before_[compares ? sizeof(Value) : 1];
};

template <class Callback, class... Fetches>
[[gnu::always_inline]] inline void walk_rows(const Table& table, [[maybe_unused]] Stamp now, Callback& callback,
                                             Fetches... fetches) {
  [[maybe_unused]] const Entity* entities = table.entities.data();
  const std::uint32_t size = table.size();
  for (std::uint32_t first = 0; first < size; first += chunk_rows) {
    const std::uint32_t end = size - first < chunk_rows ? size : first + chunk_rows;
    for (std::uint32_t row = first; row < end; ++row) {
      if constexpr (std::is_invocable_v<Callback&, typename Fetches::Argument...>) {
        callback(fetches.open(row)...);
      } else if constexpr (std::is_invocable_v<Callback&, Entity, typename Fetches::Argument...>) {
        callback(entities[row], fetches.open(row)...);
      } else {
        static_assert(sizeof(Callback) == 0,
                      "the callback must take an optional Entity, then the query's terms in order: const T& for "
                      "const T, T& for T, a pointer for Optional, and nothing for tags, With and Not");
      }
      (fetches.close(row), ...);
    }
    (fetches.end_chunk(first / chunk_rows, now), ...);
  }
}

template <class... Terms, class Callback>
void each_row(List<Terms...> /*terms*/, Storage& storage, const Match& match, Callback& callback) {
  const Storage::Walk walk(storage);
  for (const Table* table : match.tables) {
    if (table->size() != 0) walk_rows(*table, storage.now(), callback, Fetch<Terms>(storage, *table)...);
  }
}

template <class... Terms, class Callback>
void each_table(List<Terms...> /*terms*/, Storage& storage, const Match& match, Callback& callback) {
  const Storage::Walk walk(storage);
  for (const Table* table : match.tables) {
    if (table->size() == 0) continue;
    if constexpr (std::is_invocable_v<Callback&, std::span<typename Terms::Value>...>) {
      callback(Fetch<Terms>(storage, *table).whole(table->size(), storage.now())...);
    } else {
      callback(std::span<const Entity>(table->entities),
               Fetch<Terms>(storage, *table).whole(table->size(), storage.now())...);
    }
  }
}

}  // namespace tickhall::detail
