// Answers browsers' offers, and keeps nothing of them: all that we need later is in the ICE user name of the answer,
// and the ICE password is a keyed hash of that name. So any thread may use it.
#pragma once

#include "transport/webrtc/dtls.hpp"
#include "transport/webrtc/stun.hpp"
#include "transport/webrtc/wire.hpp"

namespace tickhall::detail {

/// What an answer's user name holds.
struct Invitation {
  static constexpr std::chrono::seconds life{20};

  ByteArray<8> id{};
  /// Seconds since the server started.
  Big32 issued;
  /// Stands for the address that the offer came from, which TCP has proved.
  ByteArray<4> offerer{};
  CertificateHash certificate{};
};

class Signalling {
 public:
  Signalling(DtlsIdentity identity, Instant now);

  Result<std::string> answer(std::string_view offer, const IpAddress& from, std::span<const HostAndPort> candidates,
                             Instant now) const;

  struct Checked {
    Invitation invitation;
    std::string password;
  };
  /// Nothing unless the request was signed with the password of one of our answers, of any age.
  std::optional<Checked> check(const StunRequest& request) const;
  Instant expiry_of(const Invitation& invitation) const;

  const DtlsIdentity& identity() const { return identity_; }

 private:
  template <std::size_t Size>
  ByteArray<Size> keyed_hash(ByteView bytes) const;

  DtlsIdentity identity_;
  Instant started_;
  Secret secret_;
};

}  // namespace tickhall::detail
