#include "codec/bits.hpp"

#include "base/wide.hpp"

namespace tickhall::detail::codec {

void BitWriter::append(const std::uint8_t* source, std::size_t count) {
  BitCursor cursor = reserve(count / 8 + 1);
  const auto word_at = [](const std::uint8_t* bytes) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
  };
  if (const std::size_t words = count / 64; words != 0) {
    // Each word is made of two of the source's, so no step waits for the one before.
    const std::uint32_t used = cursor.used;
    const auto carry = [used](std::uint64_t word) { return word >> 1 >> (63 - used); };
    const std::uint64_t first = cursor.pending | word_at(source) << used;
    std::memcpy(cursor.next, &first, sizeof first);
    run_wide([=, to = cursor.next] {
      for (std::size_t i = 1; i < words; ++i) {
        const std::uint64_t word = carry(word_at(source + 8 * i - 8)) | word_at(source + 8 * i) << used;
        std::memcpy(to + 8 * i, &word, sizeof word);
      }
    });
    source += 8 * words;
    count -= 64 * words;
    cursor = {cursor.next + 8 * words, carry(word_at(source - 8)), used};
    cursor.put(0, 0);
  }
  for (; count >= 8; count -= 8) cursor.put(*source++, 8);
  if (count != 0) cursor.put(*source, static_cast<std::uint32_t>(count));
  resume(cursor);
}

}  // namespace tickhall::detail::codec
