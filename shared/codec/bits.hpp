// Streams of bits, least significant first, and the codes for single numbers.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <tickhall/bytes.hpp>

namespace tickhall::detail::codec {

static_assert(std::endian::native == std::endian::little, "bit streams are read and written as little-endian words");

/// The most bits in one `put` or `take`.
inline constexpr std::uint32_t word_bits = 56;

constexpr std::uint64_t low_bits(std::uint32_t count) { return (std::uint64_t{1} << count) - 1; }
constexpr std::uint32_t width_of(std::uint32_t value) { return static_cast<std::uint32_t>(std::bit_width(value)); }

/// 0, -1, 1, -2, ... as 0, 1, 2, 3, ...
constexpr std::uint32_t zigzag(std::int32_t value) {
  return static_cast<std::uint32_t>(value) << 1 ^ static_cast<std::uint32_t>(value >> 31);
}
constexpr std::int32_t unzigzag(std::uint32_t code) { return static_cast<std::int32_t>(code >> 1 ^ (0 - (code & 1))); }

/// Lanes wrap, so that every pair of values has a residual.
constexpr std::int32_t plus(std::int32_t a, std::int32_t b) {
  return static_cast<std::int32_t>(static_cast<std::uint32_t>(a) + static_cast<std::uint32_t>(b));
}
constexpr std::int32_t minus(std::int32_t a, std::int32_t b) {
  return static_cast<std::int32_t>(static_cast<std::uint32_t>(a) - static_cast<std::uint32_t>(b));
}

/// Writes without checking for room. A local one stays in registers through a loop.
struct BitCursor {
  std::uint8_t* next = nullptr;
  std::uint64_t pending = 0;
  std::uint32_t used = 0;

  /// `value` has no bits above `count`.
  void put(std::uint64_t value, std::uint32_t count) {
    pending |= value << used;
    used += count;
    std::memcpy(next, &pending, sizeof pending);
    next += used / 8;
    pending >>= used & ~7U;
    used &= 7;
  }
};

class BitWriter {
 public:
  BitWriter() : bytes_(64) { clear(); }
  BitWriter(const BitWriter&) = delete;
  BitWriter& operator=(const BitWriter&) = delete;

  void clear() { cursor_ = {.next = bytes_.data()}; }
  std::size_t bits() const { return static_cast<std::size_t>(cursor_.next - bytes_.data()) * 8 + cursor_.used; }

  /// Padded with zero bits.
  ByteView bytes() const { return {bytes_.data(), (bits() + 7) / 8}; }

  /// A cursor with room for `count` more bytes. Hand it back to `resume`.
  BitCursor reserve(std::size_t count) {
    const std::size_t at = bits() / 8;
    if (at + count + 16 > bytes_.size()) [[unlikely]] {
      bytes_.resize((at + count + 16) * 2);
      cursor_.next = bytes_.data() + at;
    }
    return cursor_;
  }
  void resume(const BitCursor& cursor) { cursor_ = cursor; }

  void put(std::uint64_t value, std::uint32_t count) {
    BitCursor cursor = reserve(8);
    cursor.put(value, count);
    resume(cursor);
  }
  void put_flag(bool value) { put(value ? 1 : 0, 1); }

  /// Elias's delta code: 1 bit for 0, 8 for up to 15, 42 at most.
  void put_natural(std::uint32_t value) {
    const std::uint32_t width = width_of(value);
    const std::uint32_t zeros = width_of(width + 1) - 1;
    const std::uint32_t tail = width == 0 ? 0 : width - 1;
    const std::uint64_t head = (((width + 1) & low_bits(zeros)) << 1 | 1) << zeros;
    put(head | (value & low_bits(tail)) << (2 * zeros + 1), 2 * zeros + 1 + tail);
  }
  void put_signed(std::int32_t value) { put_natural(zigzag(value)); }

  void align() { put(0, (8 - cursor_.used) % 8); }

  /// Appends the first `count` bits of `source`, which is padded with zero bits.
  void append(const std::uint8_t* source, std::size_t count);
  void append(const BitWriter& other) { append(other.bytes_.data(), other.bits()); }

 private:
  Bytes bytes_;
  BitCursor cursor_;
};

/// Past the end it gives zeros and counts as failed, so callers need only check before they trust what they read.
class BitReader {
 public:
  explicit BitReader(ByteView bytes) : bytes_(bytes) {}

  void fail(const char* cause) {
    if (!failed()) cause_ = cause;
  }
  bool failed() const { return cause_ != nullptr || position_ > bytes_.size() * 8; }
  const char* cause() const { return cause_ != nullptr ? cause_ : "it ends too soon"; }
  std::size_t remaining() const { return failed() ? 0 : bytes_.size() * 8 - position_; }

  /// At least `word_bits` of what comes next.
  std::uint64_t peek() const {
    const std::size_t at = position_ / 8;
    std::uint64_t word = 0;
    if (at + sizeof word <= bytes_.size()) [[likely]] {
      std::memcpy(&word, bytes_.data() + at, sizeof word);
    } else {
      for (std::size_t i = at; i < bytes_.size(); ++i) word |= std::uint64_t{bytes_[i]} << (i - at) * 8;
    }
    return word >> position_ % 8;
  }
  void skip(std::size_t count) { position_ += count; }

  /// At most 32 bits.
  std::uint32_t take(std::uint32_t count) {
    const std::uint64_t value = peek() & low_bits(count);
    skip(count);
    return static_cast<std::uint32_t>(value);
  }
  bool take_flag() { return take(1) != 0; }

  std::uint32_t take_natural() {
    const std::uint64_t word = peek();
    const auto zeros = static_cast<std::uint32_t>(std::countr_zero(word | 64));
    const auto width = static_cast<std::uint32_t>((word >> (zeros + 1) & low_bits(zeros)) + low_bits(zeros));
    if (width > 32) [[unlikely]] {
      fail("a number is too long");
      return 0;
    }
    skip(2 * zeros + 1);
    return width == 0 ? 0 : 1U << (width - 1) | take(width - 1);
  }
  std::int32_t take_signed() { return unzigzag(take_natural()); }

 private:
  ByteView bytes_;
  std::size_t position_ = 0;
  const char* cause_ = nullptr;
};

}  // namespace tickhall::detail::codec
