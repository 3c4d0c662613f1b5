// Seals long datagrams with OpenSSL, which on a server's processor is several times as fast as libsodium.
#pragma once

#include <memory>

#include "net/sealer.hpp"

namespace tickhall::detail {

/// For one thread at a time.
std::unique_ptr<Sealer> make_quick_sealer();

}  // namespace tickhall::detail
