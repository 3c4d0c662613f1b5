// As much of SCTP (RFC 9260, with RFC 3758 and RFC 8831) as one unordered data channel without resends needs. The
// browser starts the association, and both sides have agreed on stream 0 beforehand.
//
// It departs from the RFC in two ways, because the connection inside has its own budget and resends: it acknowledges
// the newest TSN whatever is missing, so that the browser never backs off, and it sends without a congestion window.
#pragma once

#include <array>

#include "transport/webrtc/wire.hpp"

namespace tickhall::detail {

class SctpUser {
 public:
  virtual ~SctpUser() = default;

  virtual void transmit(ByteView packet) = 0;
  /// At most max_datagram bytes.
  virtual void deliver(ByteView message) = 0;
};

/// CRC-32C of a packet whose checksum field counts as zeros, in the byte order of that field.
ByteArray<4> sctp_checksum(ByteView packet);

class SctpAssociation {
 public:
  /// What it adds to a message.
  static constexpr std::size_t overhead = 28;

  /// `tag` is random, and not 0.
  SctpAssociation(SctpUser& user, std::uint32_t tag)
      : user_(user), our_tag_(tag), next_tsn_(tag), forwarded_(tag - 1) {}

  void receive(ByteView packet);
  /// Dropped until the association is up.
  void send(ByteView message);
  /// Sends an acknowledgement that has found no message to travel with. Call it at least every 200 ms.
  void acknowledge();

  bool ended() const { return stage_ == Stage::ended; }

 private:
  enum class Stage : std::uint8_t { listening, invited, established, ended };

  struct Fragment {
    std::uint32_t tsn = 0;
    std::uint8_t flags = 0;
    Bytes bytes;  ///< Empty if there is none.
  };

  /// False if the rest of the packet is to be dropped.
  bool read_chunk(std::uint8_t type, std::uint8_t flags, ByteView value);
  void read_init(ByteView value);
  void read_data(std::uint8_t flags, ByteView value);
  void read_sack(ByteView value);
  void reassemble(std::uint32_t tsn, std::uint8_t flags, ByteView bytes);
  void note_tsn(std::uint32_t tsn);

  void begin_packet();
  void add_chunk(std::uint8_t type, std::uint8_t flags, ByteView head, ByteView tail = {});
  void add_what_is_owed();
  void end_packet();
  void send_chunk(std::uint8_t type, ByteView head = {}, ByteView tail = {});

  SctpUser& user_;
  Stage stage_ = Stage::listening;
  Big16 our_port_;
  Big16 their_port_;
  std::uint32_t our_tag_;
  std::uint32_t their_tag_ = 0;

  std::uint32_t next_tsn_;
  /// The browser is to give up on all up to this. It holds back its window for each gap until it is told.
  std::uint32_t forwarded_;
  bool owes_forward_ = false;

  std::uint32_t newest_received_ = 0;
  int unacknowledged_ = 0;
  std::array<Fragment, 8> fragments_;  ///< By TSN.
  Bytes packet_;
};

}  // namespace tickhall::detail
