// The flags that the client and the bots share. Only programs include it, so the library needs no parser.
#pragma once

#include <cmath>

#include <tickhall/client.hpp>

#include "cli/command.hpp"
#include "cli/env_file.hpp"

namespace tickhall::detail {

inline Flag::Reader into_milliseconds(std::chrono::milliseconds& out) {
  return [&out](std::string_view text) {
    double number = 0;
    Status status = assign(parse_number(text, 0.0, 10'000.0), number);
    out = std::chrono::milliseconds(std::lround(number));
    return status;
  };
}

inline std::vector<Flag> connection_flags(ClientOptions& client) {
  const auto loss = [&client](std::string_view text) {
    Status status = assign(parse_number(text, 0.0F, 100.0F), client.link.loss);
    client.link.loss /= 100;
    return status;
  };
  return {{"room", "NAME", "The room to join (main)", into(client.room)},
          {"quick", "", "Join the fullest listed room that has a free seat", into(client.quick)},
          {"ticket", "JWT", "For a server that needs one; or set TICKHALL_TICKET", into(client.ticket)},
          {"password", "TEXT", "The room's password; or set TICKHALL_PASSWORD", into(client.password)},
          {"spectate", "", "Watch without taking a seat", into(client.spectate)},
          {"server-key", "HEX", "Accept only this identity key", into(client.server_key)},
          {"latency", "MS", "Add to the round trip", into_milliseconds(client.link.latency)},
          {"jitter", "MS", "Delay each datagram by up to this much more", into_milliseconds(client.link.jitter)},
          {"loss", "PERCENT", "Drop this share of datagrams each way", loss}};
}

/// Other users of a machine can read a program's flags, but not its variables.
inline void take_secret_variables(ClientOptions& client, const ParsedCommand& parsed) {
  Environment environment = process_environment();
  // What is wrong with that file is for the server to say.
  std::vector<std::string> unsaid;
  static_cast<void>(apply_env_file(environment, unsaid));
  const auto password = environment.find("TICKHALL_PASSWORD");
  if (password != environment.end() && !parsed.given.contains("password")) client.password = password->second;
  const auto ticket = environment.find("TICKHALL_TICKET");
  if (ticket != environment.end() && !parsed.given.contains("ticket")) client.ticket = ticket->second;
}

}  // namespace tickhall::detail
