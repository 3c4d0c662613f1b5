// Lets browsers' data channels share the server's UDP port.
#pragma once

#include "transport/asio.hpp"
#include "transport/listening_transport.hpp"

namespace tickhall::detail {

class Signalling;

/// What is neither STUN nor DTLS passes through as it is.
std::unique_ptr<ListeningTransport> add_webrtc(asio::io_context& loop, std::unique_ptr<ListeningTransport> udp,
                                               std::shared_ptr<const Signalling> signalling);

}  // namespace tickhall::detail
