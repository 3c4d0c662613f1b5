#include "parcels/parcel.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sodium.h>

#include <tickhall/error.hpp>

#include "base/shared_cache.hpp"

namespace tickhall::detail {

Digest digest_of(ByteView bytes) {
  // Starting picks the fastest code for this processor.
  static const bool started = sodium_init() >= 0;
  invariant(started, "libsodium starts");
  Digest digest{};
  crypto_generichash(digest.data(), digest.size(), bytes.data(), bytes.size(), nullptr, 0);
  return digest;
}

std::string hex_of(const Digest& digest) { return fmt::format("{:02x}", fmt::join(digest, "")); }

bool is_parcel_file(const std::filesystem::path& file) {
  const std::string stem = file.stem().string();
  return file.extension() == ".parcel" && stem.size() == 2 * sizeof(Digest) &&
         stem.find_first_not_of("0123456789abcdef") == std::string::npos;
}

SharedParcel make_parcel(Bytes bytes) {
  static SharedCache<Digest, const Parcel> held;
  const Digest hash = digest_of(bytes);
  return held.share(hash, std::make_shared<const Parcel>(Parcel{hash, std::move(bytes)}));
}

}  // namespace tickhall::detail
