#include "app/flags.hpp"

#include <charconv>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <tickhall/version.hpp>

#include "base/text.hpp"

namespace tickhall::detail {
namespace {

constexpr const char* examples = R"(Examples:
  tickhall-client                                  choose a server on the screen
  tickhall-client example.org --name ann           join one; press any button to take a seat
  tickhall-client localhost --latency 200 --loss 5 try a game over a bad link
  tickhall-client --replay match.tickhall --seek 90
  tickhall-client localhost --headless --pad-script moves.pad --duration 5 --screenshot end.png

Esc or Back opens the menu, F2 the inspector and F3 the network graph. F11 fills the screen.
Exit status: 0 success, 1 the job failed, 2 wrong usage or bad input.)";

/// The flags that need converting after the parse.
struct RawFlags {
  std::string size = "1280x720";
  std::vector<std::string> search;
  double latency = 0;
  double jitter = 0;
  double loss = 0;
  bool no_predict = false;
};

template <class Number>
std::optional<Number> number_within(std::string_view text, Number low, Number high) {
  Number value{};
  const auto [end, code] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool fits = code == std::errc{} && end == text.data() + text.size() && value >= low && value <= high;
  return fits ? std::optional(value) : std::nullopt;
}

/// CLI::Range lets NaN through.
CLI::Validator up_to(double most) {
  const auto check = [most](const std::string& text) {
    return number_within(text, 0.0, most) ? "" : fmt::format("{} is not a number from 0 to {}", quote(text), most);
  };
  return {check, ""};
}

void declare_flags(CLI::App& app, ClientFlags& flags, RawFlags& raw) {
  const auto add = [&](const char* group, const char* name, auto& value, const char* type, const char* help) {
    return app.add_option(name, value, help)->type_name(type)->group(group);
  };
  const char* live = "Playing";
  const char* watch = "Watching";
  const char* run = "Window and scripts";
  ClientOptions& client = flags.client;

  CLI::Option* replay = add(watch, "--replay", flags.replay, "FILE", "Play a recording");
  add(watch, "--seek", flags.seek, "SECONDS", "Start this far into it")->check(up_to(1e9))->needs(replay);
  add(watch, "--follow", flags.follow, "NAME", "Follow this player, in a recording or as a spectator");
  app.add_flag("--inspect", flags.inspect, "Open the inspector")->group(watch);

  for (CLI::Option* option : {
           app.add_option("server", client.server, "Where to connect; the port is 7777 unless given")
               ->type_name("HOST[:PORT]"),
           add(live, "--name", client.name, "TEXT", "Your name; further seats add 2, 3 and 4 to it"),
           add(live, "--room", client.room, "NAME", "The room to join (main)"),
           add(live, "--password", client.password, "TEXT", "The room's password"),
           app.add_flag("--spectate", client.spectate, "Watch without taking a seat")->group(live),
           add(live, "--server-key", client.server_key, "HEX", "Accept only this identity key"),
           add(live, "--latency", raw.latency, "MS", "Add to the round trip")->check(up_to(10'000)),
           add(live, "--jitter", raw.jitter, "MS", "Delay each datagram by up to this much more")->check(up_to(10'000)),
           add(live, "--loss", raw.loss, "PERCENT", "Drop this share of datagrams each way")->check(up_to(100)),
           app.add_flag("--no-predict", raw.no_predict, "Show your own avatars only where the server had them")
               ->group(live),
           add(live, "--search", raw.search, "IP[:PORT]", "Look for servers here, not on the local network; repeatable")
               ->allow_extra_args(false)
               ->take_all(),
       }) {
    option->excludes(replay);
  }

  app.add_flag("--headless", flags.headless, "Run without a display or sound, at 60 frames a second")->group(run);
  add(run, "--size", raw.size, "WxH", "The window's size, or headless the picture's (1280x720)");
  add(run, "--settings", flags.settings, "FILE", "Keep settings here, not in your own folder");
  add(run, "--pad-script", flags.pad_script, "FILE", "Play lines of SECONDS PAD CONTROL [VALUE] on virtual pads");
  add(run, "--duration", flags.duration, "SECONDS", "Exit this long after joining")->check(up_to(1e9));
  add(run, "--screenshot", flags.screenshot, "FILE.png", "Save the last frame on exit");
  add(run, "--dump", flags.dump, "FILE", "Save the replicated world as JSON on exit");
  add(run, "--trace", flags.trace, "FILE", "Write where the players are shown, a JSON line a frame");
}

Error unknown_argument(const CLI::App& app, const std::string& argument) {
  if (!argument.starts_with('-')) return {fmt::format("unexpected argument {}; see --help", quote(argument))};
  std::vector<std::string> names;
  for (const CLI::Option* option : app.get_options()) {
    if (!option->get_lnames().empty()) names.push_back("--" + option->get_lnames().front());
  }
  const std::string name = argument.substr(0, argument.find('='));
  return {fmt::format("unknown flag {}{}", quote(name), suggest(name, names))};
}

Status convert_flags(const RawFlags& raw, ClientFlags& flags) {
  const std::string size = to_lower(raw.size);
  const std::vector<std::string_view> sides = split(size, 'x');
  const std::optional<int> width = number_within(sides.front(), 160, 8192);
  const std::optional<int> height = number_within(sides.back(), 120, 8192);
  if (sides.size() != 2 || !width || !height) {
    return Error{fmt::format("--size: {} is not a size from 160x120 to 8192x8192", quote(raw.size))};
  }
  flags.width = *width;
  flags.height = *height;

  for (const std::string& text : raw.search) {
    const Result<HostAndPort> target = HostAndPort::parse(text);
    const Result<IpAddress> ip = target ? IpAddress::parse(target->host) : target.error();
    if (!ip) return Error{"--search: " + ip.error().message};
    flags.search.push_back({*ip, target->port});
  }
  flags.client.predict = !raw.no_predict;
  flags.client.link = {.latency = std::chrono::milliseconds(std::llround(raw.latency)),
                       .jitter = std::chrono::milliseconds(std::llround(raw.jitter)),
                       .loss = static_cast<float>(raw.loss / 100)};
  if (!flags.follow.empty() && flags.replay.empty() && !flags.client.spectate) {
    return Error{"--follow needs --replay or --spectate"};
  }
  return {};
}

/// Finding out at the end of a long run would lose its result.
Status check_output(const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (fs::is_directory(path, ignored))
    return Error{fmt::format("cannot write {}: it is a folder", quote(path.string()))};
  if (path.has_parent_path() && !fs::is_directory(path.parent_path(), ignored)) {
    return Error{fmt::format("cannot write {}: its folder does not exist", quote(path.string()))};
  }
  return {};
}

/// CLI11 would list each exclusion, which the groups already convey.
class BriefHelp : public CLI::Formatter {
 public:
  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_expected_min() == 0 ? "" : " " + option->get_type_name();
  }
  std::string make_usage(const CLI::App* /*app*/, std::string /*name*/) const override {
    return "Usage: tickhall-client [HOST[:PORT]] [OPTIONS]\n       tickhall-client --replay FILE [OPTIONS]\n";
  }
};

}  // namespace

Result<ClientFlags> parse_client_flags(int argc, const char* const* argv) {
  ClientFlags flags;
  RawFlags raw;
  CLI::App app("Plays any Tickhall game or recording, with up to four gamepads or the keyboard.", "tickhall-client");
  app.formatter(std::make_shared<BriefHelp>());
  app.footer(examples);
  app.allow_extras();
  app.option_defaults()->take_last();
  app.set_version_flag("--version", fmt::format("tickhall-client {}", version()));
  declare_flags(app, flags, raw);
  app.get_option("server")->multi_option_policy(CLI::MultiOptionPolicy::Throw);
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    return ClientFlags{.answer = app.help()};
  } catch (const CLI::CallForVersion& call) {
    return ClientFlags{.answer = std::string(call.what()) + '\n'};
  } catch (const CLI::ParseError& error) {
    return Error{fmt::format("{}; see --help", is_printable(error.what()) ? error.what() : quote(error.what()))};
  }
  if (app.remaining_size() > 0) return unknown_argument(app, app.remaining().front());
  if (const Status converted = convert_flags(raw, flags); !converted) return converted.error();
  for (const std::filesystem::path* output : {&flags.screenshot, &flags.dump, &flags.trace}) {
    if (const Status usable = check_output(*output); !usable) return usable.error();
    if (std::error_code ignored; std::filesystem::equivalent(*output, flags.replay, ignored)) {
      return Error{fmt::format("writing {} would destroy the recording", quote(output->string()))};
    }
  }
  if (flags.headless && !flags.joins_at_once() && flags.pad_script.empty() && !flags.duration) {
    return Error{"--headless has nothing to do: give a server's address, or --replay FILE"};
  }
  return flags;
}

}  // namespace tickhall::detail
