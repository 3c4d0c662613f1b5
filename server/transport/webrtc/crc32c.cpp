#include "transport/webrtc/crc32c.hpp"

#include <cstring>

#include <boost/crc.hpp>

#include "base/wide.hpp"

#if defined(__x86_64__) && defined(__GNUC__)
#include <nmmintrin.h>
#endif

namespace tickhall::detail {
namespace {

#if defined(__x86_64__) && defined(__GNUC__)
[[gnu::target("sse4.2")]] std::uint32_t crc32c_by_words(ByteView bytes, std::uint32_t before) {
  std::uint64_t sum = ~before;
  for (std::uint64_t word = 0; bytes.size() >= sizeof word; bytes = bytes.subspan(sizeof word)) {
    std::memcpy(&word, bytes.data(), sizeof word);
    sum = _mm_crc32_u64(sum, word);
  }
  for (const std::uint8_t byte : bytes) sum = _mm_crc32_u8(static_cast<std::uint32_t>(sum), byte);
  return ~static_cast<std::uint32_t>(sum);
}
#endif

}  // namespace

std::uint32_t crc32c(ByteView head, ByteView rest) {
#if defined(__x86_64__) && defined(__GNUC__)
  if (use_wide_instructions) return crc32c_by_words(rest, crc32c_by_words(head, 0));
#endif
  boost::crc_optimal<32, 0x1EDC6F41, 0xFFFFFFFF, 0xFFFFFFFF, true, true> crc;
  for (const ByteView part : {head, rest}) crc.process_bytes(part.data(), part.size());
  return crc.checksum();
}

}  // namespace tickhall::detail
