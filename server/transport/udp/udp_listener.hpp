// The server's transport on a UDP socket.
#pragma once

#include "transport/event_loop.hpp"
#include "transport/listening_transport.hpp"

namespace tickhall::detail {

/// Port 0 takes a free one, and the address :: serves both IPv6 and IPv4. The error names the address and the cause.
Result<std::unique_ptr<ListeningTransport>> listen_on_udp(asio::io_context& loop, const Address& address);

}  // namespace tickhall::detail
