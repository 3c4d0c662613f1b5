// The server's side of DTLS 1.2, by OpenSSL, on datagrams that are passed in and out.
#pragma once

#include <functional>
#include <memory>

#include "net/cipher.hpp"
#include "transport/webrtc/sdp.hpp"

namespace tickhall::detail {

/// By its first byte, as RFC 7983 says.
inline bool looks_like_dtls(ByteView datagram) { return !datagram.empty() && datagram[0] >= 20 && datagram[0] <= 63; }

/// A self-signed certificate for one run. Browsers know it by the hash in our answer.
class DtlsIdentity {
 public:
  static Result<DtlsIdentity> create();

  const CertificateHash& hash() const;

 private:
  friend class DtlsSession;
  struct State;

  std::shared_ptr<const State> state_;
};

class DtlsSession {
 public:
  using Sink = std::function<void(ByteView)>;
  /// What it adds to a packet, at most.
  static constexpr std::size_t overhead = 37;

  /// It accepts only the certificate `expected`. `transmit` takes each datagram for `remote`.
  DtlsSession(const DtlsIdentity& identity, const Address& remote, const CertificateHash& expected, Sink transmit);
  ~DtlsSession();
  DtlsSession(const DtlsSession&) = delete;
  DtlsSession& operator=(const DtlsSession&) = delete;

  /// For the first datagram. True if it is a ClientHello with our cookie, which proves the sender's address. If not, a
  /// cookie may have been sent, in fewer bytes than came, and the session is of no more use.
  bool is_proved_by(ByteView datagram);
  /// Then this starts the handshake, and goes on with it. `deliver` takes each packet that was inside.
  void receive(ByteView datagram, const Sink& deliver);

  /// Dropped until the handshake is done.
  void send(ByteView packet);
  /// Repeats a flight of the handshake that is overdue.
  void update();
  /// Tells the browser.
  void close();
  bool ended() const;

 private:
  struct State;
  friend class DtlsIdentity;

  std::unique_ptr<State> state_;
};

}  // namespace tickhall::detail
