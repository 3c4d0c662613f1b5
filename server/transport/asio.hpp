// Names Boost.Asio for headers, which need none of its code.
#pragma once

namespace boost::asio {
class io_context;
}

namespace tickhall::detail {
namespace asio = boost::asio;
}
