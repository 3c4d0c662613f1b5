#include "net/identity.hpp"

#include <fmt/format.h>
#include <sodium.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "net/cipher.hpp"
#include "platform/platform.hpp"

namespace tickhall::detail {
namespace {

constexpr std::string_view identity_label = "tickhall-identity-1 ";
constexpr std::size_t max_identity_file = 4096;
constexpr std::size_t max_known_servers_file = 1 << 20;

std::string key_to_hex(const ByteArray<32>& bytes) {
  std::array<char, 65> hex{};
  return sodium_bin2hex(hex.data(), hex.size(), bytes.data(), bytes.size());
}

bool key_from_hex(std::string_view hex, ByteArray<32>& bytes) {
  return hex.size() == 2 * bytes.size() &&
         sodium_hex2bin(bytes.data(), bytes.size(), hex.data(), hex.size(), nullptr, nullptr, nullptr) == 0;
}

Status write_private_file(const std::filesystem::path& file, std::string_view text, Outlast outlast) {
  // If this fails then so does the write, whose error names the path.
  std::error_code ignored;
  std::filesystem::create_directories(file.parent_path(), ignored);
  return replace_file(file, bytes_of(text), Readers::owner_only, outlast);
}

bool is_absent(const std::filesystem::path& file) {
  std::error_code ignored;
  return std::filesystem::status(file, ignored).type() == std::filesystem::file_type::not_found;
}

/// A known-servers file, split into what it says about one server and everything else.
struct KnownServer {
  std::optional<ServerKey> key;
  bool damaged = false;
  std::string other_lines;
};

Result<KnownServer> look_up_known_server(const std::filesystem::path& file, const HostAndPort& server) {
  if (is_absent(file)) return KnownServer{.other_lines = "# Tickhall known servers, version 1: HOST:PORT KEY\n"};
  const Result<std::string> text = read_text_file(file, max_known_servers_file);
  if (!text) return text.error();
  KnownServer known;
  for (const std::string_view untrimmed : split(*text, '\n')) {
    const std::string_view line = trim(untrimmed);
    const std::string_view name = line.substr(0, line.find_first_of(" \t"));
    if (const Result<HostAndPort> named = HostAndPort::parse(name); !named || *named != server) {
      if (!line.empty()) known.other_lines.append(line).append("\n");
      continue;
    }
    const Result<ServerKey> key = ServerKey::parse(line.substr(name.size(), line.find('#') - name.size()));
    if (key) known.key = *key;
    known.damaged = !key;
  }
  return known;
}

}  // namespace

Result<ServerKey> ServerKey::parse(std::string_view hex) {
  ServerKey key;
  if (!key_from_hex(trim(hex), key.bytes)) return Error{quote(hex) + " is not a server key of 64 hexadecimal digits"};
  return key;
}

std::string ServerKey::to_string() const { return key_to_hex(bytes); }

ServerIdentity::ServerIdentity() {
  start_sodium();
  crypto_sign_keypair(key_.bytes.data(), secret_.data());
}

ServerIdentity::~ServerIdentity() { sodium_memzero(secret_.data(), secret_.size()); }

Result<ServerIdentity> ServerIdentity::load_or_create(const std::filesystem::path& file) {
  ServerIdentity identity;
  identity.lasting_ = true;
  Secret seed;
  if (is_absent(file)) {
    crypto_sign_ed25519_sk_to_seed(seed.bytes.data(), identity.secret_.data());
    const Status written =
        write_private_file(file, fmt::format("{}{}\n", identity_label, key_to_hex(seed.bytes)), Outlast::power_cut);
    if (!written) return written.error();
    return identity;
  }
  const Result<std::string> text = read_text_file(file, max_identity_file);
  if (!text) return text.error();
  const std::string_view line = trim(*text);
  if (!line.starts_with(identity_label) || !key_from_hex(line.substr(identity_label.size()), seed.bytes)) {
    return Error{quote(file.generic_string()) +
                 " is not an identity key; restore it, or remove it to get a new identity"};
  }
  crypto_sign_seed_keypair(identity.key_.bytes.data(), identity.secret_.data(), seed.bytes.data());
  return identity;
}

Signature ServerIdentity::sign(ByteView message) const {
  Signature signature{};
  crypto_sign_detached(signature.data(), nullptr, message.data(), message.size(), secret_.data());
  return signature;
}

std::filesystem::path default_known_servers_file() {
  const std::filesystem::path folder = user_settings_folder();
  return folder.empty() ? folder : folder / "tickhall" / "known_servers";
}

Status check_server_key(const Trust& trust, const HostAndPort& server, const PresentedKey& presented) {
  const std::string name = server.to_string();
  const std::string key = presented.key.to_string();
  if (trust.pinned && *trust.pinned != presented.key) {
    return Error{fmt::format(
        "{} has the identity key {}, not the server key that was given; someone may be posing as it", name, key)};
  }
  if (trust.known_servers.empty() || presented.address.ip.is_loopback()) return {};

  const Result<KnownServer> known = look_up_known_server(trust.known_servers, server);
  if (!known) return trust.pinned ? Status() : known.error();
  if (known->key == presented.key) return {};
  if (known->damaged && !trust.pinned) {
    return Error{
        fmt::format("the line for {} in {} is damaged; remove it", name, quote(trust.known_servers.generic_string()))};
  }
  // This holds for a key that lasts one run too, or an impostor would simply claim to have such a key.
  if (known->key && !trust.pinned) {
    return Error{
        fmt::format("the identity key of {} has changed, so someone may be posing as it; if its host confirms "
                    "the new key, pass --server-key {} or remove its line from {}",
                    name, key, quote(trust.known_servers.generic_string()))};
  }
  if (presented.lasting || known->key) {
    const std::string line = presented.lasting ? fmt::format("{} {}\n", name, key) : "";
    // A read-only home must not keep anyone from playing, nor a slow disk hold up a frame.
    static_cast<void>(write_private_file(trust.known_servers, known->other_lines + line, Outlast::crash));
  }
  return {};
}

Status forget_server_key(const std::filesystem::path& known_servers, const HostAndPort& server) {
  const Result<KnownServer> known = look_up_known_server(known_servers, server);
  if (!known) return known.error();
  return known->key || known->damaged ? write_private_file(known_servers, known->other_lines, Outlast::crash)
                                      : Status();
}

}  // namespace tickhall::detail
