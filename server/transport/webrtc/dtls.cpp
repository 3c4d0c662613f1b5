#include "transport/webrtc/dtls.hpp"

#include <openssl/err.h>
#include <openssl/hmac.h>
#include <openssl/ssl.h>
#include <openssl/x509.h>

#include "platform/platform.hpp"
#include "transport/webrtc/wire.hpp"

namespace tickhall::detail {
namespace {

template <class Object, auto free_object>
using OpenSslOwner = std::unique_ptr<Object, decltype([](Object* object) { free_object(object); })>;

constexpr long day_seconds = 86'400;
constexpr unsigned first_resend_microseconds = 400'000;
constexpr std::size_t dtls_cookie_size = 16;
/// The first is the one that RFC 8827 requires.
constexpr const char* cipher_suites = "ECDHE-ECDSA-AES128-GCM-SHA256:ECDHE-ECDSA-CHACHA20-POLY1305";

struct DtlsRecordHeader {
  ByteArray<11> type_to_sequence{};
  Big16 length;
};

std::optional<CertificateHash> hash_of(const X509* certificate) {
  CertificateHash hash{};
  return X509_digest(certificate, EVP_sha256(), hash.data(), nullptr) == 1 ? std::optional(hash) : std::nullopt;
}

bool sign_itself(X509* certificate, EVP_PKEY* key) {
  X509_NAME* name = X509_get_subject_name(certificate);
  return X509_set_version(certificate, X509_VERSION_3) == 1 &&
         ASN1_INTEGER_set(X509_get_serialNumber(certificate), 1) == 1 &&
         X509_gmtime_adj(X509_getm_notBefore(certificate), -day_seconds) != nullptr &&
         X509_gmtime_adj(X509_getm_notAfter(certificate), 3650 * day_seconds) != nullptr &&
         X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, bytes_of("tickhall").data(), -1, -1, 0) == 1 &&
         X509_set_issuer_name(certificate, name) == 1 && X509_set_pubkey(certificate, key) == 1 &&
         X509_sign(certificate, key, EVP_sha256()) > 0;
}

}  // namespace

struct DtlsIdentity::State {
  OpenSslOwner<SSL_CTX, SSL_CTX_free> context{SSL_CTX_new(DTLS_server_method())};
  CertificateHash hash{};
  Secret cookie_secret;
};

struct DtlsSession::State {
  static State& of(const SSL* ssl) { return *static_cast<State*>(SSL_get_app_data(ssl)); }

  static int make_cookie(SSL* ssl, unsigned char* cookie, unsigned* size) {
    std::ranges::copy(of(ssl).cookie, cookie);
    *size = dtls_cookie_size;
    return 1;
  }

  static int check_cookie(SSL* ssl, const unsigned char* cookie, unsigned size) {
    return size == dtls_cookie_size && CRYPTO_memcmp(cookie, of(ssl).cookie.data(), size) == 0 ? 1 : 0;
  }

  /// No authority has signed a browser's certificate. Its hash in the offer stands for that.
  static int check_certificate(int /*trusted*/, X509_STORE_CTX* store) {
    const auto* ssl = static_cast<const SSL*>(X509_STORE_CTX_get_ex_data(store, SSL_get_ex_data_X509_STORE_CTX_idx()));
    return hash_of(X509_STORE_CTX_get0_cert(store)) == of(ssl).expected ? 1 : 0;
  }

  void put(ByteView datagram) const {
    BIO_reset(SSL_get_rbio(ssl.get()));
    BIO_write(SSL_get_rbio(ssl.get()), datagram.data(), static_cast<int>(datagram.size()));
  }

  /// Memory keeps no bounds between datagrams, so they are made anew of whole records.
  void flush() const {
    BIO* output = SSL_get_wbio(ssl.get());
    char* written = nullptr;
    const auto size = static_cast<std::size_t>(BIO_get_mem_data(output, &written));
    for (ByteView rest = bytes_of({written, size}); !rest.empty();) {
      std::size_t length = 0;
      while (length < rest.size()) {
        ByteView next = rest.subspan(length);
        const std::size_t record = sizeof(DtlsRecordHeader) + take_front<DtlsRecordHeader>(next)->length.value();
        if (length > 0 && length + record > narrow_datagram) break;
        length += record;
      }
      transmit(rest.first(length));
      rest = rest.subspan(length);
    }
    BIO_reset(output);
    ERR_clear_error();
  }

  OpenSslOwner<SSL, SSL_free> ssl;
  CertificateHash expected{};
  Sink transmit;
  ByteArray<dtls_cookie_size> cookie{};
  bool ended = false;
};

Result<DtlsIdentity> DtlsIdentity::create() {
  const auto state = std::make_shared<State>();
  SSL_CTX* context = state->context.get();
  const OpenSslOwner<EVP_PKEY, EVP_PKEY_free> key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
  const OpenSslOwner<X509, X509_free> certificate(X509_new());
  if (context == nullptr || !key || !certificate || !sign_itself(certificate.get(), key.get()) ||
      SSL_CTX_use_certificate(context, certificate.get()) != 1 || SSL_CTX_use_PrivateKey(context, key.get()) != 1 ||
      SSL_CTX_set_min_proto_version(context, DTLS1_2_VERSION) != 1 ||
      SSL_CTX_set_cipher_list(context, cipher_suites) != 1) {
    const char* cause = ERR_reason_error_string(ERR_get_error());
    return Error{std::string("OpenSSL cannot set up DTLS for browsers: ") +
                 (cause != nullptr ? cause : "no cause given")};
  }
  SSL_CTX_set_options(context, SSL_OP_NO_QUERY_MTU | SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  SSL_CTX_set_max_cert_list(context, 8 << 10);
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, DtlsSession::State::check_certificate);
  SSL_CTX_set_cookie_generate_cb(context, DtlsSession::State::make_cookie);
  SSL_CTX_set_cookie_verify_cb(context, DtlsSession::State::check_cookie);
  state->hash = hash_of(certificate.get()).value_or(CertificateHash{});
  fill_random(state->cookie_secret.bytes);

  DtlsIdentity identity;
  identity.state_ = state;
  return identity;
}

const CertificateHash& DtlsIdentity::hash() const { return state_->hash; }

DtlsSession::DtlsSession(const DtlsIdentity& identity, const Address& remote, const CertificateHash& expected,
                         Sink transmit)
    : state_(new State{{SSL_new(identity.state_->context.get()), {}}, expected, std::move(transmit)}) {
  SSL* ssl = state_->ssl.get();
  invariant(ssl != nullptr, "OpenSSL has memory for a session");
  SSL_set_app_data(ssl, state_.get());
  SSL_set_bio(ssl, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  SSL_set_mtu(ssl, narrow_datagram);
  DTLS_set_timer_cb(ssl, [](SSL*, unsigned last) { return last == 0 ? first_resend_microseconds : 2 * last; });
  SSL_set_accept_state(ssl);

  // A browser has a new certificate for each offer, so a cookie is of no use for another.
  Bytes bound(expected.begin(), expected.end());
  append(bound, remote.ip);
  append(bound, Big16::of(remote.port));
  const auto& secret = identity.state_->cookie_secret.bytes;
  ByteArray<32> code{};
  HMAC(EVP_sha256(), secret.data(), static_cast<int>(secret.size()), bound.data(), bound.size(), code.data(), nullptr);
  std::copy_n(code.begin(), dtls_cookie_size, state_->cookie.begin());
}

DtlsSession::~DtlsSession() = default;

bool DtlsSession::is_proved_by(ByteView datagram) {
  state_->put(datagram);
  const OpenSslOwner<BIO_ADDR, BIO_ADDR_free> unused(BIO_ADDR_new());
  const bool proved = DTLSv1_listen(state_->ssl.get(), unused.get()) == 1;
  state_->flush();
  // Listening clears the session, and this with it.
  SSL_set_mtu(state_->ssl.get(), narrow_datagram);
  return proved;
}

void DtlsSession::receive(ByteView datagram, const Sink& deliver) {
  if (state_->ended) return;
  state_->put(datagram);
  ByteArray<UdpSocket::longest_datagram> packet;
  int size = 0;
  while ((size = SSL_read(state_->ssl.get(), packet.data(), packet.size())) > 0) deliver(ByteView(packet).first(size));
  state_->ended = SSL_get_error(state_->ssl.get(), size) != SSL_ERROR_WANT_READ;
  state_->flush();
}

void DtlsSession::send(ByteView packet) {
  if (state_->ended || SSL_is_init_finished(state_->ssl.get()) == 0) return;
  SSL_write(state_->ssl.get(), packet.data(), static_cast<int>(packet.size()));
  state_->flush();
}

void DtlsSession::update() {
  if (state_->ended || SSL_is_init_finished(state_->ssl.get()) != 0) return;
  state_->ended = DTLSv1_handle_timeout(state_->ssl.get()) < 0;
  state_->flush();
}

void DtlsSession::close() {
  if (std::exchange(state_->ended, true) || SSL_is_init_finished(state_->ssl.get()) == 0) return;
  SSL_shutdown(state_->ssl.get());
  state_->flush();
}

bool DtlsSession::ended() const { return state_->ended; }

}  // namespace tickhall::detail
