#include "transport/quick_sealer.hpp"

#include <openssl/evp.h>

#include <tickhall/error.hpp>

namespace tickhall::detail {
namespace {

/// Below this, setting the key costs more than the rest saves.
constexpr std::size_t shortest_for_openssl = 128;

class QuickSealer final : public Sealer {
 public:
  void seal(const Work& work) override {
    if (!offered_ || work.plaintext.size() < shortest_for_openssl) return portable().seal(work);
    EVP_CIPHER_CTX* const context = context_.get();
    std::uint8_t* const tag = work.out.last<tag_bytes>().data();
    int written = 0;
    const bool sealed =
        EVP_EncryptInit_ex2(context, nullptr, work.key.data(), work.nonce.data(), nullptr) == 1 &&
        EVP_EncryptUpdate(context, nullptr, &written, work.header.data(), static_cast<int>(work.header.size())) == 1 &&
        EVP_EncryptUpdate(context, work.out.data(), &written, work.plaintext.data(),
                          static_cast<int>(work.plaintext.size())) == 1 &&
        EVP_EncryptFinal_ex(context, tag, &written) == 1 &&
        EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_GET_TAG, tag_bytes, tag) == 1;
    invariant(sealed, "OpenSSL seals a datagram");
  }

 private:
  std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> context_{EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free};
  /// Under a FIPS policy it is not.
  bool offered_ =
      context_ && EVP_EncryptInit_ex2(context_.get(), EVP_chacha20_poly1305(), nullptr, nullptr, nullptr) == 1;
};

}  // namespace

std::unique_ptr<Sealer> make_quick_sealer() { return std::make_unique<QuickSealer>(); }

}  // namespace tickhall::detail
