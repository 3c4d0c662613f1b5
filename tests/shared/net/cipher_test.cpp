#include "net/cipher.hpp"

#include <gtest/gtest.h>

namespace tickhall::detail {
namespace {

struct CipherPair {
  explicit CipherPair(std::uint64_t first = 0)
      : sender(*client.as_client(server.public_key()), first),
        receiver(*server.as_server(client.public_key()), first) {}

  Bytes seal() {
    const ByteView sealed = sender.seal(SealedKind::data, bytes_of("secret"), buffer);
    return {sealed.begin(), sealed.end()};
  }
  Unsealed::Verdict open(const Bytes& datagram) { return receiver.open(datagram, buffer).verdict; }

  KeyExchange client;
  KeyExchange server;
  Cipher sender;
  Cipher receiver;
  DatagramBuffer buffer{};
};

}  // namespace

TEST(Cipher, RefusesADatagramWithAnyBitChanged) {
  CipherPair pair;
  const Bytes sealed = pair.seal();
  for (std::size_t bit = 0; bit < sealed.size() * 8; ++bit) {
    Bytes changed = sealed;
    changed[bit / 8] ^= 1 << bit % 8;
    EXPECT_EQ(pair.open(changed), Unsealed::Verdict::forged);
  }
  EXPECT_EQ(pair.sender.open(sealed, pair.buffer).verdict, Unsealed::Verdict::forged) << "reflected to its sender";
  EXPECT_EQ(text_of(pair.receiver.open(sealed, pair.buffer).plaintext), "secret");
}

TEST(Cipher, TakesALateDatagramOnceAndOnlyWithinTheWindow) {
  CipherPair pair;
  const Bytes too_old = pair.seal();
  const Bytes late = pair.seal();
  for (std::size_t i = 1; i < Cipher::replay_window; ++i)
    ASSERT_EQ(pair.open(pair.seal()), Unsealed::Verdict::authentic);
  EXPECT_EQ(pair.open(too_old), Unsealed::Verdict::replayed);
  EXPECT_EQ(pair.open(late), Unsealed::Verdict::authentic);
  EXPECT_EQ(pair.open(late), Unsealed::Verdict::replayed);
}

TEST(Cipher, CountsOnPastTheBitsInTheHeader) {
  CipherPair pair((std::uint64_t{1} << 30) - 1);
  const Bytes before = pair.seal();
  EXPECT_EQ(pair.open(pair.seal()), Unsealed::Verdict::authentic);
  EXPECT_EQ(pair.open(before), Unsealed::Verdict::authentic);
  EXPECT_EQ(pair.receiver.expected(), (std::uint64_t{1} << 30) + 1);
}

TEST(Cipher, RefusesAWeakExchangeKey) { EXPECT_FALSE(KeyExchange().as_server(ExchangeKey{})); }

}  // namespace tickhall::detail
