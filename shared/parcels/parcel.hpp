// A parcel is a run of bytes that is named by its hash, and is sent, cached and stored whole.
#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <string>

#include <tickhall/bytes.hpp>

namespace tickhall::detail {

using Digest = std::array<std::uint8_t, 32>;  ///< BLAKE2b-256.

Digest digest_of(ByteView bytes);
/// 64 digits, which also name a parcel's file.
std::string hex_of(const Digest& digest);
bool is_parcel_file(const std::filesystem::path& file);

struct Parcel {
  Digest hash{};
  Bytes bytes;
};

using SharedParcel = std::shared_ptr<const Parcel>;

/// A process holds equal bytes once.
SharedParcel make_parcel(Bytes bytes);

}  // namespace tickhall::detail
