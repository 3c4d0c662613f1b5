#include "web/page_link.hpp"

#include "transport/remote_endpoint.hpp"

namespace tickhall::detail {
namespace {

using emscripten::val;

class PageTransport final : public Transport {
 public:
  explicit PageTransport(val link) : link_(std::move(link)) { link_.call<void>("dial"); }

  Received receive() override {
    std::size_t count = 0;
    for (; count < bytes_.size(); ++count) {
      const val next = link_.call<val>("receive");
      if (next.isUndefined()) break;
      bytes_[count] = emscripten::convertJSArrayToNumberVector<std::uint8_t>(next);
      datagrams_[count].bytes = bytes_[count];
    }
    return {std::span(datagrams_).first(count), count == bytes_.size()};
  }

  void send(const Route& /*route*/, ByteView datagram) override {
    link_.call<void>("send", val(emscripten::typed_memory_view(datagram.size(), datagram.data())).call<val>("slice"));
  }

  void flush() override {}

 private:
  val link_;
  std::array<Bytes, UdpSocket::batch_size> bytes_;
  std::array<ReceivedDatagram, UdpSocket::batch_size> datagrams_;
};

}  // namespace

/// No key is remembered: whoever could pose as the server could also have sent another page.
std::unique_ptr<ClientEndpoint> make_page_endpoint(const val& link) {
  const auto dial = [link](const Address&) -> Result<std::unique_ptr<Transport>> {
    return {std::make_unique<PageTransport>(link)};
  };
  // The link leads to one server, whatever its address. Digits spare the looking up of a name.
  return make_remote_endpoint({.server = {"127.0.0.1"}, .dial = dial});
}

}  // namespace tickhall::detail
