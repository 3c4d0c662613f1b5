// The random values of the protocol.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "parcels/parcel.hpp"

namespace tickhall::detail {

using ResumeToken = std::array<std::uint8_t, 32>;

ResumeToken new_resume_token();
std::uint64_t random_number();

/// Takes the same time however much of the two agrees.
bool same_secret(std::string_view a, std::string_view b);

}  // namespace tickhall::detail
