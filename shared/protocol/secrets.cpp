#include "protocol/secrets.hpp"

#include <sodium.h>

#include "net/cipher.hpp"

namespace tickhall::detail {
namespace {

template <class T>
T random_value() {
  start_sodium();
  T value{};
  randombytes_buf(&value, sizeof value);
  return value;
}

}  // namespace

ResumeToken new_resume_token() { return random_value<ResumeToken>(); }

std::uint64_t random_number() { return random_value<std::uint64_t>(); }

bool same_secret(std::string_view a, std::string_view b) {
  return crypto_verify_32(digest_of(bytes_of(a)).data(), digest_of(bytes_of(b)).data()) == 0;
}

}  // namespace tickhall::detail
