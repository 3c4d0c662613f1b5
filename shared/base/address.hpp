// Network addresses, and the HOST[:PORT] form in which people type them.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include <tickhall/error.hpp>

namespace tickhall::detail {

inline constexpr std::uint16_t default_port = 7777;

/// An IPv6 address, or an IPv4 address in its mapped form, ::ffff:a.b.c.d.
struct IpAddress {
  std::array<std::uint8_t, 16> bytes{};

  static constexpr IpAddress v4(std::uint8_t a, std::uint8_t b, std::uint8_t c, std::uint8_t d) {
    return {{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF, a, b, c, d}};
  }
  /// Digits only, such as "10.0.0.1" or "::1". Names are not looked up.
  static Result<IpAddress> parse(std::string_view text);

  bool is_v4() const { return half(0) == 0 && half(8) >> 32 == 0xFFFF; }
  bool is_loopback() const;
  /// Loopback, link-local, or in a range that is set aside for private networks.
  bool is_private() const;
  /// 0.0.0.0 or ::, which stand for every address of this machine.
  bool is_wildcard() const { return *this == IpAddress{} || *this == v4(0, 0, 0, 0); }
  /// What bans and limits count as one sender: an IPv4 address, or the first 64 bits of an IPv6 one.
  IpAddress subscriber() const;
  std::string to_string() const;

  friend bool operator==(const IpAddress&, const IpAddress&) = default;
  /// In the order of the bytes, but without a call to memcmp: each datagram's sender is looked up by it.
  friend std::strong_ordering operator<=>(const IpAddress& a, const IpAddress& b) {
    return a.half(0) != b.half(0) ? a.half(0) <=> b.half(0) : a.half(8) <=> b.half(8);
  }

 private:
  std::uint64_t half(std::size_t first) const {
    std::uint64_t value = 0;
#pragma GCC unroll 8
    for (std::size_t at = 0; at < 8; ++at) value = value << 8 | bytes[first + at];
    return value;
  }
};

/// The addresses that start with the same bits.
struct IpRange {
  IpAddress base;
  int bits = 128;  ///< Of the IPv6 form.

  /// Takes "10.0.0.1" and "10.0.0.0/8".
  static Result<IpRange> parse(std::string_view text);
  bool contains(const IpAddress& address) const;
};

/// How datagrams travel to an address. Each has ports of its own.
enum class Carrier : std::uint8_t { udp, webrtc, websocket };

std::string_view name_of(Carrier carrier);

struct Address {
  IpAddress ip;
  std::uint16_t port = 0;
  Carrier carrier = Carrier::udp;

  /// "10.0.0.1:7777" or "[::1]:7777".
  std::string to_string() const;

  friend auto operator<=>(const Address&, const Address&) = default;
};

struct Route {
  Address remote;
  /// Which of this machine's addresses the other side wrote to, and so expects answers from. A wildcard if unknown.
  IpAddress local;
};

/// A name or an address that has not been looked up yet.
struct HostAndPort {
  std::string host;
  std::uint16_t port = default_port;

  /// Takes "host", "host:port", "::1" and "[::1]:port". Port 0 is accepted, since listeners use it.
  static Result<HostAndPort> parse(std::string_view text, std::uint16_t port_if_absent = default_port);
  std::string to_string() const;

  friend bool operator==(const HostAndPort&, const HostAndPort&) = default;
};

}  // namespace tickhall::detail
