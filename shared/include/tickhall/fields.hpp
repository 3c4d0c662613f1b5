// The types that a component's fields can have, besides numbers, booleans and enums. All are plain bytes.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include <tickhall/ecs/entity.hpp>
#include <tickhall/ecs/kind.hpp>
#include <tickhall/error.hpp>
#include <tickhall/math.hpp>
#include <tickhall/tick.hpp>

namespace tickhall {

/// Names an image, sound, model or clip by the FNV-1a hash of its name. `AssetId{}` is none.
struct AssetId {
  std::uint32_t hash = 0;

  constexpr AssetId() = default;
  constexpr explicit AssetId(std::string_view name) : hash(name.empty() ? 0 : 0x811C9DC5U) {
    for (const char letter : name) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x01000193U;
  }

  constexpr explicit operator bool() const { return hash != 0; }
  friend constexpr auto operator<=>(AssetId, AssetId) = default;
};

/// sRGB, with straight alpha.
struct Colour {
  std::uint8_t r = 0;
  std::uint8_t g = 0;
  std::uint8_t b = 0;
  std::uint8_t a = 255;

  friend constexpr bool operator==(Colour, Colour) = default;
};

constexpr Colour rgb(std::uint32_t hex, std::uint8_t alpha = 255) {
  return {static_cast<std::uint8_t>(hex >> 16), static_cast<std::uint8_t>(hex >> 8), static_cast<std::uint8_t>(hex),
          alpha};
}

namespace detail {

/// The longest start of `text` that is well-formed UTF-8 and at most `max_bytes` long.
std::string_view utf8_prefix(std::string_view text, std::size_t max_bytes);

}  // namespace detail

/// UTF-8 of at most `Capacity` bytes. Longer text is cut between characters.
template <std::size_t Capacity>
class FixedString {
 public:
  constexpr FixedString() = default;

  template <class Text>
    requires std::is_convertible_v<const Text&, std::string_view>
  FixedString(const Text& text) : size_(static_cast<std::uint16_t>(detail::utf8_prefix(text, Capacity).size())) {
    std::string_view(text).copy(bytes_, size_);
  }

  constexpr std::string_view view() const { return {bytes_, size_}; }
  constexpr operator std::string_view() const { return view(); }
  constexpr std::size_t size() const { return size_; }
  constexpr bool empty() const { return size_ == 0; }

  friend constexpr bool operator==(const FixedString& a, const FixedString& b) { return a.view() == b.view(); }

 private:
  std::uint16_t size_ = 0;
  char bytes_[Capacity + Capacity % 2]{};  ///< Zero past the end, so that equal strings have equal bytes.
};

/// Up to `Capacity` elements. Going past that, or past the end, is a UsageError.
template <class T, std::size_t Capacity>
class FixedArray {
 public:
  constexpr FixedArray() = default;
  constexpr FixedArray(std::initializer_list<T> items) {
    for (const T& item : items) push_back(item);
  }

  static constexpr std::size_t capacity() { return Capacity; }
  constexpr std::size_t size() const { return size_; }
  constexpr bool empty() const { return size_ == 0; }
  constexpr bool full() const { return size_ == Capacity; }

  constexpr T* begin() { return items_; }
  constexpr T* end() { return items_ + size_; }
  constexpr const T* begin() const { return items_; }
  constexpr const T* end() const { return items_ + size_; }
  constexpr T& operator[](std::size_t index) { return items_[checked(index, size_)]; }
  constexpr const T& operator[](std::size_t index) const { return items_[checked(index, size_)]; }
  constexpr T& front() { return (*this)[0]; }
  constexpr const T& front() const { return (*this)[0]; }
  constexpr T& back() { return (*this)[size() - 1]; }
  constexpr const T& back() const { return (*this)[size() - 1]; }

  constexpr void push_back(const T& item) {
    items_[checked(size_, Capacity)] = item;
    ++size_;
  }
  constexpr void resize(std::size_t size) {
    for (std::size_t index = checked(size, Capacity + 1); index < size_; ++index) items_[index] = T{};
    size_ = static_cast<std::uint16_t>(size);
  }
  constexpr void pop_back() { erase(size() - 1); }
  constexpr void clear() { resize(0); }
  constexpr void erase(std::size_t index) {
    for (checked(index, size_); index + 1 < size_; ++index) items_[index] = items_[index + 1];
    resize(size_ - 1U);
  }
  template <std::same_as<T> Item>
  constexpr void erase(const Item* item) {
    erase(static_cast<std::size_t>(item - begin()));
  }

  friend constexpr bool operator==(const FixedArray&, const FixedArray&) = default;

 private:
  static constexpr std::size_t checked(std::size_t index, std::size_t bound) {
    if (index >= bound) throw UsageError("an array field was used past its end or its max_length");
    return index;
  }

  std::uint16_t size_ = 0;
  T items_[Capacity]{};  ///< Defaults past the end, so that equal arrays have equal bytes.
};

}  // namespace tickhall
