// Whose request it is, when it may have come through reverse proxies.
#pragma once

#include <span>

#include "base/address.hpp"

namespace tickhall::detail {

/// Each proxy adds the address that it heard from to X-Forwarded-For, and a visitor can put anything before those. So
/// the list is read from its end, for as long as the one who wrote the entry is trusted.
IpAddress visitor_behind(const IpAddress& peer, std::string_view forwarded_for, std::span<const IpRange> trusted);

}  // namespace tickhall::detail
