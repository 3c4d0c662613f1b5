// Lets a fuzzer reach deep by spoiling valid messages a little.
#pragma once

#include <fuzzer/FuzzedDataProvider.h>

#include <tickhall/bytes.hpp>

namespace tickhall::test {

/// Leaves `bytes` alone when the input has run out, so a short input is a long valid exchange.
inline Bytes damaged(Bytes bytes, FuzzedDataProvider& input) {
  for (int edits = 0; edits < 16 && !bytes.empty(); ++edits) {
    const auto choice = input.ConsumeIntegral<std::uint8_t>();
    if (choice < 200) break;
    const auto at = input.ConsumeIntegralInRange<std::size_t>(0, bytes.size() - 1);
    if (choice == 255) {
      bytes.resize(at + 1);
    } else {
      bytes[at] = input.ConsumeIntegral<std::uint8_t>();
    }
  }
  return bytes;
}

}  // namespace tickhall::test
