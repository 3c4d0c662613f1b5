// The random values and hashes of the protocol.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include <tickhall/bytes.hpp>

namespace tickhall::detail {

using ResumeToken = std::array<std::uint8_t, 32>;
using Digest = std::array<std::uint8_t, 32>;  ///< BLAKE2b-256.

Digest digest_of(ByteView bytes);
ResumeToken new_resume_token();
std::uint64_t random_number();

/// Takes the same time however much of the two agrees.
bool same_secret(std::string_view a, std::string_view b);

}  // namespace tickhall::detail
