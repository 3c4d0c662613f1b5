// Whatever comes as STUN, SDP, DTLS or SCTP, nothing breaks, and an unproved address gets no more than it sent.
#include "base/text.hpp"
#include "support/webrtc_wire.hpp"
#include "transport/webrtc/webrtc_core.hpp"

namespace tickhall::detail {
namespace {

const std::shared_ptr<const Signalling>& signalling() {
  static const auto one = std::make_shared<const Signalling>(*DtlsIdentity::create(), Instant());
  return one;
}

void fuzz_sdp(ByteView input) {
  // The first byte says how much of a good offer comes first.
  const std::string offer = test::any_offer().substr(0, input[0] * 2) + std::string(text_of(input.subspan(1)));
  const Result<std::string> answer = signalling()->answer(offer, {}, {}, Instant());
  if (!answer) return invariant(is_printable(answer.error().message), "an error is one printable line");
  invariant(answer->size() < 1000 && std::ranges::count(*answer, '\n') <= 16, "an offer adds no line to the answer");
}

void fuzz_stun(ByteView input) {
  const Bytes message = test::with_stun_fingerprint(test::joined({test::big(0x000100002112A442, 8), Bytes(12), input}));
  if (const std::optional<StunRequest> request = parse_stun_request(message))
    invariant(!signalling()->check(*request), "a password cannot be guessed");
}

void fuzz_port(ByteView input) {
  struct Port : DatagramPort {
    Instant now() const override { return {}; }
    void transmit(const Route&, ByteView datagram) override { sent += datagram.size(); }
    std::size_t sent = 0;
  } port;
  WebRtcCore core(port, signalling());
  DatagramPile pile;
  core.receive({}, test::stun_check(*signalling()->answer(test::any_offer(), {}, {}, Instant())), pile);
  port.sent = 0;
  core.receive({}, input, pile);
  core.update();
  invariant(port.sent <= input.size() && core.links() == 0, "an unproved address gains nothing");
}

void fuzz_sctp(ByteView input) {
  struct User : SctpUser {
    void transmit(ByteView packet) override {
      invariant(packet.size() <= max_datagram + SctpAssociation::overhead, "a packet fits");
    }
    void deliver(ByteView message) override {
      invariant(!message.empty() && message.size() <= max_datagram, "a message fits");
    }
  } user;
  SctpAssociation association(user, 1);
  association.receive(test::sctp_init(0));
  association.receive(test::sctp_packet(1, test::sctp_chunk(10, 0, test::big(1, 4))));
  // Each packet has its length in front, and gets the right tag and checksum.
  while (!input.empty()) {
    const std::size_t size = std::min<std::size_t>(input[0] * 6, input.size() - 1);
    association.receive(test::sctp_packet(size > 0 && input[1] == 1 ? 0 : 1, input.subspan(1, size)));
    association.send(Bytes(std::min<std::size_t>(size + 1, max_datagram)));
    input = input.subspan(1 + size);
  }
  association.acknowledge();
}

}  // namespace
}  // namespace tickhall::detail

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tickhall::detail;
  constexpr std::array parts{fuzz_sdp, fuzz_stun, fuzz_port, fuzz_sctp};
  if (size >= 2) parts[data[0] % parts.size()](tickhall::ByteView(data + 1, size - 1));
  return 0;
}
