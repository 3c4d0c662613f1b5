#include "transport/webrtc/signalling.hpp"

#include <sodium.h>

namespace tickhall::detail {
namespace {

/// Base 64 has just the characters that ICE allows.
constexpr int ice_alphabet = sodium_base64_VARIANT_ORIGINAL_NO_PADDING;
constexpr std::size_t ice_password_bytes = 18;

std::string ice_text(ByteView bytes) {
  std::string text(sodium_base64_encoded_len(bytes.size(), ice_alphabet), '\0');
  sodium_bin2base64(text.data(), text.size(), bytes.data(), bytes.size(), ice_alphabet);
  text.pop_back();
  return text;
}

}  // namespace

Signalling::Signalling(DtlsIdentity identity, Instant now) : identity_(std::move(identity)), started_(now) {
  fill_random(secret_.bytes);
}

template <std::size_t Size>
ByteArray<Size> Signalling::keyed_hash(ByteView bytes) const {
  ByteArray<Size> hash{};
  crypto_generichash(hash.data(), hash.size(), bytes.data(), bytes.size(), secret_.bytes.data(), secret_.bytes.size());
  return hash;
}

Result<std::string> Signalling::answer(std::string_view offer, const IpAddress& from,
                                       std::span<const HostAndPort> candidates, Instant now) const {
  const Result<SdpOffer> parsed = parse_offer(offer);
  if (!parsed) return Error{"the offer is refused: " + parsed.error().message};
  Invitation invitation{.issued = Big32::of(static_cast<std::uint32_t>((now - started_) / std::chrono::seconds(1))),
                        .certificate = parsed->certificate};
  fill_random(invitation.id);
  std::copy_n(keyed_hash<16>(from.subscriber().bytes).begin(), invitation.offerer.size(), invitation.offerer.begin());
  const IceCredentials ice{ice_text(wire_bytes(invitation)),
                           ice_text(keyed_hash<ice_password_bytes>(wire_bytes(invitation)))};
  return answer_to(*parsed, ice, identity_.hash(), candidates);
}

std::optional<Signalling::Checked> Signalling::check(const StunRequest& request) const {
  const std::string_view user = request.username.substr(0, request.username.find(':'));
  ByteArray<sizeof(Invitation)> bytes{};
  std::size_t size = 0;
  const int failed =
      sodium_base642bin(bytes.data(), bytes.size(), user.data(), user.size(), nullptr, &size, nullptr, ice_alphabet);
  if (failed != 0 || size != bytes.size()) return std::nullopt;
  ByteView view = bytes;
  Checked checked{*take_front<Invitation>(view), ice_text(keyed_hash<ice_password_bytes>(bytes))};
  return is_signed_with(request, checked.password) ? std::optional(std::move(checked)) : std::nullopt;
}

Instant Signalling::expiry_of(const Invitation& invitation) const {
  return started_ + std::chrono::seconds(invitation.issued.value()) + Invitation::life;
}

}  // namespace tickhall::detail
