#pragma once

#include <memory>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/ssl.h>

#include "support/webrtc_wire.hpp"
#include "transport/webrtc/dtls.hpp"

namespace tickhall::test {

/// A browser's side of DTLS, with a certificate of its own.
class DtlsClient {
 public:
  DtlsClient() {
    X509_set_pubkey(certificate_.get(), key_.get());
    X509_gmtime_adj(X509_getm_notBefore(certificate_.get()), 0);
    X509_gmtime_adj(X509_getm_notAfter(certificate_.get()), 1000);
    X509_sign(certificate_.get(), key_.get(), EVP_sha256());
    SSL_use_certificate(ssl(), certificate_.get());
    SSL_use_PrivateKey(ssl(), key_.get());
    SSL_set_options(ssl(), SSL_OP_NO_QUERY_MTU);
    SSL_set_bio(ssl(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
    SSL_set_mtu(ssl(), 1200);
    SSL_set_connect_state(ssl());
  }

  std::string offer() const {
    detail::CertificateHash hash{};
    X509_digest(certificate_.get(), EVP_sha256(), hash.data(), nullptr);
    return offer_with(fmt::format("{:02X}", fmt::join(hash, ":")));
  }

  /// Returns the packet inside, if any.
  Bytes hear(ByteView datagram) {
    BIO_write(SSL_get_rbio(ssl()), datagram.data(), static_cast<int>(datagram.size()));
    Bytes packet(2000);
    packet.resize(std::max(SSL_read(ssl(), packet.data(), 2000), 0));
    return packet;
  }

  Bytes say(ByteView packet = {}) {
    packet.empty() ? SSL_do_handshake(ssl()) : SSL_write(ssl(), packet.data(), static_cast<int>(packet.size()));
    Bytes datagram(2000);
    datagram.resize(std::max(BIO_read(SSL_get_wbio(ssl()), datagram.data(), 2000), 0));
    return datagram;
  }

  SSL* ssl() const { return ssl_.get(); }

 private:
  std::shared_ptr<EVP_PKEY> key_{EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free};
  std::shared_ptr<X509> certificate_{X509_new(), X509_free};
  std::shared_ptr<SSL_CTX> context_{SSL_CTX_new(DTLS_client_method()), SSL_CTX_free};
  std::shared_ptr<SSL> ssl_{SSL_new(context_.get()), SSL_free};
};

}  // namespace tickhall::test
