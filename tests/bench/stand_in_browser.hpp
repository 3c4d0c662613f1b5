// What a browser does on the wire, without the browser: so a hundred of them fit on two cores.
#pragma once

#include <deque>
#include <thread>

#include "http/http.hpp"
#include "support/dtls_client.hpp"
#include "transport/remote_endpoint.hpp"

namespace tickhall::bench {

/// As Chromium does, it acknowledges every second packet in a packet of its own, and renews consent every 2.5 s. It
/// counts on a link without loss.
class StandInBrowser final : public detail::Transport {
 public:
  StandInBrowser(const detail::HostAndPort& web, const detail::Address& server) : udp_(*detail::dial_udp(server)) {
    const std::string answer =
        detail::http_call(web, {.method = "POST", .path = "/webrtc", .body = dtls_.offer()}, std::chrono::seconds(10))
            ->body;
    consent_ = test::stun_check(answer);
    exchange(consent_);
    while (SSL_is_init_finished(dtls_.ssl()) == 0) exchange(dtls_.say());
    const Bytes init_ack = exchange(dtls_.say(test::sctp_init(next_tsn_)));
    tag_ = number_at(init_ack, 16);
    exchange(dtls_.say(test::sctp_packet(tag_, test::sctp_chunk(10, 0, ByteView(init_ack).last(4)))));
  }

  Received receive() override {
    if (const detail::Instant now = detail::Clock::now(); now >= consent_due_) {
      consent_due_ = now + std::chrono::milliseconds(2500);
      udp_->send({}, consent_);
    }
    packets_.clear();
    messages_.clear();
    const Received batch = udp_->receive();
    for (const detail::ReceivedDatagram& datagram : batch.datagrams) {
      if (datagram.bytes[0] >= first_dtls_byte) read_packet(packets_.emplace_back(dtls_.hear(datagram.bytes)));
    }
    return {messages_, batch.more};
  }

  void send(const detail::Route& /*route*/, ByteView datagram) override {
    send_chunk(test::sctp_data(next_tsn_++, text_of(datagram)));
  }
  void flush() override { udp_->flush(); }

 private:
  static constexpr std::uint8_t first_dtls_byte = 20;

  static std::uint32_t number_at(ByteView bytes, std::size_t offset) {
    bytes = bytes.subspan(offset);
    return detail::take_front<detail::BigEndian<std::uint32_t>>(bytes)->value();
  }

  /// Waits for an answer, and returns the last packet in it.
  Bytes exchange(ByteView datagram) {
    if (!datagram.empty()) udp_->send({}, datagram);
    udp_->flush();
    Bytes packet;
    for (bool answered = false; !answered; std::this_thread::sleep_for(std::chrono::microseconds(200))) {
      for (const detail::ReceivedDatagram& answer : udp_->receive().datagrams) {
        answered = true;
        if (answer.bytes[0] >= first_dtls_byte) packet = dtls_.hear(answer.bytes);
      }
    }
    return packet;
  }

  void read_packet(ByteView packet) {
    constexpr std::size_t data_head = 16;
    for (std::size_t at = 12; at < packet.size();) {
      const std::size_t length = number_at(packet, at) & 0xFFFF;
      if (packet[at] == 0) {
        messages_.push_back({{}, packet.subspan(at + data_head, length - data_head)});
        const Bytes sack = test::joined({packet.subspan(at + 4, 4), test::big(1 << 20, 4), test::big(0, 4)});
        if (++heard_ % 2 == 0) send_chunk(test::sctp_chunk(3, 0, sack));
      }
      at += (length + 3) / 4 * 4;
    }
  }

  void send_chunk(ByteView chunk) { udp_->send({}, dtls_.say(test::sctp_packet(tag_, chunk))); }

  std::unique_ptr<Transport> udp_;
  test::DtlsClient dtls_;
  Bytes consent_;
  detail::Instant consent_due_;
  std::uint32_t tag_ = 0;
  std::uint32_t next_tsn_ = 1;
  std::uint64_t heard_ = 0;
  std::deque<Bytes> packets_;
  std::vector<detail::ReceivedDatagram> messages_;
};

}  // namespace tickhall::bench
