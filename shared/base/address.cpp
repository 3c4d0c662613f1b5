#include "base/address.hpp"

#include <algorithm>
#include <charconv>

#include "base/parse.hpp"
#include "base/text.hpp"
#include "platform/platform.hpp"

namespace tickhall::detail {
namespace {

bool is_host_name(std::string_view name) {
  constexpr std::size_t longest_name = 253;
  return !name.empty() && name.size() <= longest_name && std::ranges::all_of(name, [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '-' || c == '.' || c == '_';
  });
}

}  // namespace

Result<IpAddress> IpAddress::parse(std::string_view text) {
  std::string_view digits = trim(text);
  if (digits.starts_with('[') && digits.ends_with(']')) digits = digits.substr(1, digits.size() - 2);
  if (is_printable(digits)) {
    if (const std::optional<IpAddress> address = ip_from_text(std::string(digits))) return *address;
  }
  return Error{quote(text) + " is not an IP address such as 192.168.1.5 or ::1"};
}

bool IpAddress::is_loopback() const {
  constexpr IpAddress v6_loopback{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}};
  return is_v4() ? bytes[12] == 127 : *this == v6_loopback;
}

bool IpAddress::is_private() const {
  if (is_loopback()) return true;
  if (!is_v4()) return (bytes[0] & 0xFE) == 0xFC || (bytes[0] == 0xFE && (bytes[1] & 0xC0) == 0x80);
  const int first = bytes[12];
  const int second = bytes[13];
  return first == 10 || (first == 172 && second >> 4 == 1) || (first == 192 && second == 168) ||
         (first == 169 && second == 254);
}

IpAddress IpAddress::subscriber() const {
  IpAddress prefix = *this;
  if (!is_v4() && !is_loopback()) std::fill(prefix.bytes.begin() + 8, prefix.bytes.end(), 0);
  return prefix;
}

std::string IpAddress::to_string() const { return ip_to_text(*this); }

Result<IpRange> IpRange::parse(std::string_view text) {
  const std::size_t slash = text.find('/');
  const Result<IpAddress> base = IpAddress::parse(text.substr(0, slash));
  if (!base) return base.error();
  if (slash == std::string_view::npos) return IpRange{*base};
  const int most = base->is_v4() ? 32 : 128;
  const Result<int> bits = parse_number(text.substr(slash + 1), 0, most);
  if (!bits) return Error{"the length in " + quote(text) + ": " + bits.error().message};
  return IpRange{*base, 128 - most + *bits};
}

bool IpRange::contains(const IpAddress& address) const {
  for (int at = 0; at < bits; at += 8) {
    if ((base.bytes[at / 8] ^ address.bytes[at / 8]) >> std::max(at + 8 - bits, 0) != 0) return false;
  }
  return true;
}

std::string_view name_of(Carrier carrier) {
  return carrier == Carrier::udp ? "udp" : carrier == Carrier::webrtc ? "webrtc" : "websocket";
}

std::string Address::to_string() const { return HostAndPort{ip.to_string(), port}.to_string(); }

Result<HostAndPort> HostAndPort::parse(std::string_view text, std::uint16_t port_if_absent) {
  const std::string_view whole = trim(text);
  if (const Result<IpAddress> ip = IpAddress::parse(whole)) return HostAndPort{ip->to_string(), port_if_absent};

  const std::size_t colon = whole.rfind(':');
  HostAndPort parsed{to_lower(whole.substr(0, colon)), port_if_absent};
  if (const Result<IpAddress> ip = IpAddress::parse(parsed.host)) {
    parsed.host = ip->to_string();
  } else if (!is_host_name(parsed.host)) {
    return Error{quote(text) + " is not an address; write HOST or HOST:PORT, such as localhost:7777"};
  }
  if (colon == std::string_view::npos) return parsed;

  const std::string_view digits = whole.substr(colon + 1);
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), parsed.port);
  if (error != std::errc() || end != digits.data() + digits.size()) {
    return Error{"the port in " + quote(text) + " is not a number up to 65535"};
  }
  return parsed;
}

std::string HostAndPort::to_string() const {
  return (host.find(':') == std::string::npos ? host : "[" + host + "]") + ":" + std::to_string(port);
}

}  // namespace tickhall::detail
