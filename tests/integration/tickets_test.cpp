// Tickets as PyJWT makes them, on a real server.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/text.hpp"
#include "integration/hosting.hpp"

namespace tickhall::test {
namespace {

class Tickets : public testing::Test {
 protected:
  Tickets() {
    python(R"(
from cryptography.hazmat.primitives import serialization as s
from cryptography.hazmat.primitives.asymmetric import ec, ed25519
for name, key in [("own", ed25519.Ed25519PrivateKey.generate()), ("other", ed25519.Ed25519PrivateKey.generate()), ("curve", ec.generate_private_key(ec.SECP256R1()))]:
    open(name + ".pem", "wb").write(key.private_bytes(s.Encoding.PEM, s.PrivateFormat.PKCS8, s.NoEncryption()))
    open(name + ".pub", "wb").write(key.public_key().public_bytes(s.Encoding.PEM, s.PublicFormat.SubjectPublicKeyInfo))
)");
  }

  /// Debian's own, which has its packages.
  std::string output_of(const Arguments& arguments) {
    const Finished finished = run("/usr/bin/python3", arguments, {}, folder.path());
    EXPECT_EQ(finished.status, 0) << finished.errors;
    return std::string(detail::trim(finished.output));
  }
  std::string python(const std::string& code) { return output_of({"-c", code}); }
  std::string token(const std::string& arguments) {
    return python(
        "import jwt, time; key = open('own.pem').read(); good = {'sub': 'ann', 'room': 'main', 'exp': time.time() + "
        "600}; print(jwt.encode(" +
        arguments + "))");
  }
  std::string by_example(Arguments arguments) {
    arguments.insert(arguments.begin(), source_path("examples/tickets/make_ticket.py"));
    return output_of(arguments);
  }

  ScratchFolder folder;
};

TEST_F(Tickets, AGoodOneNamesThePlayerAndEachBadOneIsToldWhy) {
  Hosted server({"--ticket-key", folder / "own.pub", "--on-demand"});
  const std::string good = by_example({"own.pem", "account-42"});
  const std::pair<std::string, const char*> refused[] = {
      {"", "none was given"},
      {"hello", "not a JWT"},
      {by_example({"own.pem", "ann", "--seconds", "-5"}), "it has expired"},
      {by_example({"own.pem", "ann", "--room", "attic"}), "it is for another room"},
      {by_example({"other.pem", "ann"}), "its signature is not by this server's ticket key"},
      {token("good, None, algorithm='none'"), R"(its "alg" is "none")"},
      {token("good, 'a shared secret of thirty-two bytes', algorithm='HS256'"), R"(its "alg" must be "EdDSA")"},
      {token("{'sub': 'ann', 'room': 'main'}, key, algorithm='EdDSA'"), R"(it has no "exp")"},
      {token("good | {'sub': 'ann#2'}, key, algorithm='EdDSA'"), R"(its "sub" must name the player)"},
      {token("good | {'nbf': time.time() + 300}, key, algorithm='EdDSA'"), "not valid yet"},
      {good.substr(0, good.rfind('.') + 1), "its signature"}};
  for (const auto& [ticket, cause] : refused) {
    const Ending& ending = server.join_with({.ticket = ticket}).ending();
    EXPECT_EQ(ending.reason, EndReason::bad_ticket) << cause;
    EXPECT_THAT(ending.message(), testing::HasSubstr(cause));
  }
  EXPECT_EQ(
      server.join_with({.room = "new", .ticket = by_example({"own.pem", "ann", "--room", "new", "--seconds", "-5"})})
          .ending()
          .detail,
      "it has expired");
  EXPECT_EQ(server.status()["rooms"].size(), 1U);
  EXPECT_EQ(server.join_with({.ticket = good + "\n"}).state(), ClientState::playing);
  EXPECT_THAT(server.admin({"list"}).output, testing::HasSubstr("id account-42"));
  EXPECT_EQ(server.join_with({.ticket = by_example({"own.pem", "bob", "--room", "Attic"}), .quick = true}).match().room,
            "attic");
  EXPECT_EQ(server.process.errors().find(good), std::string::npos);
}

TEST_F(Tickets, AKeyFileIsReadAsSavedOnWindowsAndTheWrongKindIsNamed) {
  std::string saved = "\xEF\xBB\xBF";
  for (const char letter : text_in(folder / "own.pub")) saved += letter == '\n' ? "\r\n" : std::string(1, letter);
  Hosted server({"--ticket-key", folder.write("windows.pub", saved)});
  EXPECT_EQ(server.join_with({.ticket = by_example({"own.pem", "ann"})}).state(), ClientState::playing);
  folder.write("empty", "");
  for (const auto& [file, cause] :
       {std::pair{"own.pem", "that is a private key"}, {"curve.pub", "not an Ed25519"}, {"empty", "no public key"}}) {
    const Finished finished = run("tickhall-server", on_loopback({"--ticket-key", folder / file}));
    EXPECT_EQ(finished.status, 2);
    EXPECT_THAT(finished.errors, testing::HasSubstr(cause));
  }
}

}  // namespace
}  // namespace tickhall::test
