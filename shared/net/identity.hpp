// The key by which a server proves who it is, and a client's memory of such keys.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include <tickhall/bytes.hpp>
#include <tickhall/error.hpp>

#include "base/address.hpp"

namespace tickhall::detail {

/// The public half of an identity: an Ed25519 key.
struct ServerKey {
  std::array<std::uint8_t, 32> bytes{};

  /// From 64 hexadecimal digits.
  static Result<ServerKey> parse(std::string_view hex);
  std::string to_string() const;

  friend bool operator==(const ServerKey&, const ServerKey&) = default;
};

using Signature = std::array<std::uint8_t, 64>;

class ServerIdentity {
 public:
  /// A new identity that lasts one run. Clients do not remember it.
  ServerIdentity();
  /// A lasting identity. A missing file is created, readable by its owner only; a damaged one is an error.
  static Result<ServerIdentity> load_or_create(const std::filesystem::path& file);

  ServerIdentity(const ServerIdentity&) = default;
  ServerIdentity& operator=(const ServerIdentity&) = default;
  ~ServerIdentity();

  const ServerKey& key() const { return key_; }
  bool lasting() const { return lasting_; }
  Signature sign(ByteView message) const;

 private:
  ServerKey key_;
  std::array<std::uint8_t, 64> secret_{};
  bool lasting_ = false;
};

/// Which key a client accepts from a server.
struct Trust {
  /// From --server-key. It overrides what is remembered, and replaces it.
  std::optional<ServerKey> pinned;
  /// The known-servers file. With an empty path nothing is remembered.
  std::filesystem::path known_servers;
};

/// tickhall/known_servers in the user's folder of settings; empty if there is none.
std::filesystem::path default_known_servers_file();

/// What a server proved about itself in a handshake.
struct PresentedKey {
  ServerKey key;
  bool lasting = false;
  Address address;
};

/// Accepts the key or says why not. Remembers a lasting key under the server's name, unless its address is loopback.
Status check_server_key(const Trust& trust, const HostAndPort& server, const PresentedKey& presented);

/// Removes the server's line, so that its next key is trusted as on a first visit.
Status forget_server_key(const std::filesystem::path& known_servers, const HostAndPort& server);

}  // namespace tickhall::detail
