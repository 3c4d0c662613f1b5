// ChaCha20-Poly1305 as in RFC 8439, by whichever library is at hand. All give the same bytes.
#pragma once

#include <cstdint>
#include <span>

#include <tickhall/bytes.hpp>

namespace tickhall::detail {

class Sealer {
 public:
  static constexpr std::size_t tag_bytes = 16;

  struct Work {
    std::span<const std::uint8_t, 32> key;
    std::span<const std::uint8_t, 12> nonce;
    ByteView header;  ///< Authenticated, and not written.
    ByteView plaintext;
    std::span<std::uint8_t> out;  ///< For the ciphertext and then the tag.
  };

  /// libsodium's, for any thread.
  static Sealer& portable();

  virtual ~Sealer() = default;
  virtual void seal(const Work& work) = 0;
};

}  // namespace tickhall::detail
