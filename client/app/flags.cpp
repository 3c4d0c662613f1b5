#include "app/flags.hpp"

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "connection/connection_flags.hpp"
#include "ui/launch_file.hpp"

namespace tickhall::detail {
namespace {

constexpr const char* examples = R"(Examples:
  tickhall-client                                  choose a server on the screen
  tickhall-client example.org --name ann           join one; press any button to take a seat
  tickhall-client localhost --latency 200 --loss 5 try a game over a bad link
  tickhall-client --replay match.tickhall --seek 90
  tickhall-client --view knight.glb --clip Run     check a model, a map or a sound
  tickhall-client localhost --headless --pad-script moves.pad --duration 5 --screenshot end.png

The port is 7777 unless given.
Esc or Back opens the menu, T the chat, F2 the inspector and F3 the network graph. F11 fills the screen.
Exit status: 0 success, 1 the job failed, 2 wrong usage or bad input.)";

Status read_size(std::string_view text, ClientFlags& flags) {
  const std::string size = to_lower(text);
  const std::vector<std::string_view> sides = split(size, 'x');
  if (sides.size() == 2 && assign(parse_number(sides[0], 160, 8192), flags.width) &&
      assign(parse_number(sides[1], 120, 8192), flags.height))
    return {};
  return Error{fmt::format("{} is not a size from 160x120 to 8192x8192", quote(text))};
}

Status read_search_target(std::string_view text, ClientFlags& flags) {
  const Result<HostAndPort> target = HostAndPort::parse(text);
  const Result<IpAddress> ip = target ? IpAddress::parse(target->host) : target.error();
  if (!ip) return ip.error();
  flags.search.push_back({*ip, target->port});
  return {};
}

/// Those that make no sense for a replay.
std::vector<Flag> playing_flags(ClientFlags& flags) {
  const auto no_predict = [&flags](std::string_view text) {
    Status status = assign(parse_switch(text), flags.client.predict);
    flags.client.predict = !flags.client.predict;
    return status;
  };
  std::vector<Flag> all = connection_flags(flags.client);
  all.insert(all.begin(), {"name", "TEXT", "Your name; further seats add 2, 3 and 4 to it", into(flags.client.name)});
  all.push_back({"no-predict", "", "Show your own avatars only where the server had them", no_predict});
  all.push_back({"search", "IP[:PORT]", "Look for servers here, not on the local network; repeatable",
                 [&flags](std::string_view text) { return read_search_target(text, flags); }});
  all.push_back({"launch", "FILE", "Join or start the server that this file names (launch.json beside the client)",
                 into(flags.launch)});
  return all;
}

Status check_outputs(const ClientFlags& flags) {
  for (const std::filesystem::path* output : {&flags.screenshot, &flags.dump, &flags.trace}) {
    if (output->empty()) continue;
    if (Status writable = check_writable(*output); !writable) return writable;
    if (std::error_code ignored;
        std::filesystem::equivalent(*output, flags.view.empty() ? flags.replay : flags.view, ignored) ||
        std::filesystem::equivalent(*output, flags.ghost, ignored)) {
      return Error{fmt::format("writing {} would destroy the {}", quote(output->generic_string()),
                               flags.view.empty() ? "recording" : "file")};
    }
  }
  return {};
}

std::optional<std::string> password_in(std::span<const std::string> server_command) {
  constexpr std::string_view joined = "--password=";
  std::optional<std::string> password;
  for (std::size_t at = 1; at < server_command.size(); ++at) {
    if (server_command[at - 1] == "--password") password = server_command[at];
    if (server_command[at].starts_with(joined)) password = server_command[at].substr(joined.size());
  }
  return password;
}

/// For a command line that names nothing to join. Its flags beat the file.
Status take_launch_file(ClientFlags& flags, const ParsedCommand& parsed) {
  if (flags.launch.empty()) {
    const std::filesystem::path beside = program_path().parent_path() / "launch.json";
    if (std::error_code ignored; !std::filesystem::exists(beside, ignored)) return {};
    flags.launch = beside;
  }
  const Result<LaunchFile> file = load_launch_file(flags.launch);
  if (!file) return file.error();
  flags.client.server = file->server;
  flags.start = file->start;
  if (!parsed.given.contains("room") && !file->room.empty()) flags.client.room = file->room;
  if (!parsed.given.contains("server-key")) flags.client.server_key = file->server_key;
  take_secret_variables(flags.client, parsed);
  if (const std::optional<std::string> own = password_in(file->start); own && !parsed.given.contains("password"))
    flags.client.password = *own;
  return {};
}

Status check_viewing(ClientFlags& flags, const ParsedCommand& parsed) {
  if (!parsed.words.empty()) return Error{"give either a server's address or --view"};
  std::vector<std::string> others{"replay", "follow", "shot", "inspect", "dump", "trace"};
  for (const Flag& flag : playing_flags(flags)) others.push_back(flag.name);
  for (const std::string& other : others) {
    if (parsed.given.contains(other)) return Error{fmt::format("--{} does not go with --view", other)};
  }
  return check_outputs(flags);
}

}  // namespace

CommandSyntax client_syntax(ClientFlags& flags) {
  CommandSyntax syntax{"tickhall-client",
                       {"[HOST[:PORT]] [OPTIONS]", "--replay FILE [OPTIONS]", "--view FILE [OPTIONS]"},
                       "Plays any Tickhall game or recording, with up to four gamepads or the keyboard and mouse.",
                       examples};
  syntax.add_group("Playing", playing_flags(flags));
  syntax.add_group(
      "Watching",
      {
          {"replay", "FILE", "Play a recording", into(flags.replay)},
          {"ghost", "FILE", "Show what another recording has elsewhere, see-through", into(flags.ghost)},
          {"view", "FILE", "Show a .glb, .gltf, .tmx or .tmj file, or play a sound", into(flags.view)},
          {"clip", "NAME", "The model's clip to start with", into(flags.clip)},
          {"seek", "SECONDS", "Start this far into it", into(flags.seek, 0.0, 1e9)},
          {"follow", "NAME", "Follow this player, in a recording or as a spectator", into(flags.follow)},
          {"shot", "N", "Pause at the Nth shot from there, as its shooter saw it", into(flags.shot, 1, 1'000'000)},
          {"inspect", "", "Open the inspector", into(flags.inspect)},
      });
  syntax.add_group("Window and scripts",
                   {
                       {"headless", "", "Run without a display or sound, at 60 frames a second", into(flags.headless)},
                       {"size", "WxH", "The window's size, or headless the picture's (1280x720)",
                        [&flags](std::string_view text) { return read_size(text, flags); }},
                       {"settings", "FILE", "Keep settings here, not in your own folder", into(flags.settings)},
                       {"cache", "DIR", "Keep games' assets here, not in your own folder", into(flags.cache)},
                       {"cache-cap", "MB", "The most to keep there (2000); 0 keeps nothing",
                        into(flags.cache_megabytes, 0, 1'000'000)},
                       {"guest", "", "Be a new player, and keep no key", into(flags.guest)},
                       {"pad-script", "FILE", "Play timed lines on virtual pads, the keyboard and the mouse",
                        into(flags.pad_script)},
                       {"duration", "SECONDS", "Exit this long after joining", into(flags.duration, 0.0, 1e9)},
                       {"screenshot", "FILE.png", "Save the last frame on exit", into(flags.screenshot)},
                       {"dump", "FILE", "Save the replicated world as JSON on exit", into(flags.dump)},
                       {"trace", "FILE", "Write where the players are shown, a JSON line a frame", into(flags.trace)},
                   });
  return syntax;
}

Status complete_flags(ClientFlags& flags, const ParsedCommand& parsed) {
  if (!flags.ghost.empty() && flags.replay.empty()) return Error{"--ghost needs --replay"};
  if (!flags.view.empty()) return check_viewing(flags, parsed);
  if (!flags.clip.empty()) return Error{"--clip needs --view"};
  if (parsed.words.size() > 1) return unexpected_argument(parsed.words[1]);
  if (!parsed.words.empty()) {
    if (!flags.launch.empty()) return Error{"give either a server's address or --launch"};
    flags.client.server = parsed.words.front();
    // Not for a server chosen on the screen, which may be a stranger's.
    take_secret_variables(flags.client, parsed);
  } else if (const Status taken = flags.replay.empty() ? take_launch_file(flags, parsed) : Status(); !taken) {
    return taken;
  }
  if (!flags.replay.empty()) {
    if (!parsed.words.empty()) return Error{"give either a server's address or --replay"};
    for (const Flag& flag : playing_flags(flags)) {
      if (parsed.given.contains(flag.name)) return Error{fmt::format("--{} does not go with --replay", flag.name)};
    }
  } else if (parsed.given.contains("seek") || flags.shot > 0) {
    return Error{flags.shot > 0 ? "--shot needs --replay" : "--seek needs --replay or --view"};
  } else if (!flags.follow.empty() && !flags.client.spectate) {
    return Error{"--follow needs --replay or --spectate"};
  }
  if (flags.client.quick && parsed.given.contains("room")) return Error{"give either --quick or --room"};
  if (Status writable = check_outputs(flags); !writable) return writable;
  if (flags.headless && !flags.joins_at_once() && flags.pad_script.empty() && !flags.duration) {
    return Error{"--headless has nothing to do: give a server's address, or --replay FILE"};
  }
  return {};
}

}  // namespace tickhall::detail
