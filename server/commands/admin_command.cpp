// The `health` and `admin` subcommands: clients of a running server's HTTP port.
#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "commands/commands.hpp"
#include "config/config.hpp"
#include "http/admin_request.hpp"
#include "http/http.hpp"

namespace tickhall::detail {
namespace {

using Answer = nlohmann::json;

constexpr std::chrono::seconds admin_timeout{10};
/// Setting a game up, or saving it, may take 30 s before the server gives up.
constexpr std::chrono::seconds slow_timeout{35};
constexpr std::chrono::seconds health_timeout{4};

/// A server's words go to a terminal, so they may not hold its control codes.
std::string shown(const Answer& value) { return one_line(value.is_string() ? value.get<std::string>() : value.dump()); }

void print_message(const Answer& answer) { fmt::print("{}\n", shown(answer.at("message"))); }

std::string id_of(const Answer& player) { return player.contains("id") ? "  id " + shown(player.at("id")) : ""; }

void print_rooms(const Answer& answer) {
  for (const Answer& room : answer.at("rooms")) {
    fmt::print("{}: {}, {}, {} of {} clients, tick {}{}\n", shown(room.at("name")), shown(room.at("game")),
               shown(room.at("state")), room.at("clients").size(), shown(room.at("max_clients")),
               shown(room.at("tick")), room.contains("failure") ? ": " + shown(room.at("failure")) : "");
    if (room.value("save_failing", false)) fmt::print("  its world is not being saved\n");
    if (room.value("recording", "") == "stopped") fmt::print("  its recording has stopped\n");
    for (const Answer& client : room.at("clients")) {
      if (!client.contains("client")) continue;
      fmt::print("  client {:<5} {:<22} {:>4.0f} ms  {}{}{}\n", shown(client.at("client")), shown(client.at("address")),
                 client.at("round_trip_ms").get<double>(), shown(client.at("name")),
                 client.at("spectator").get<bool>() ? " (watching)" : "", id_of(client));
    }
    for (const Answer& player : room.at("players")) {
      if (!player.at("present").get<bool>())
        fmt::print("  {:<44} {}{}\n", "absent", shown(player.at("name")), id_of(player));
    }
  }
}

void print_ids(const Answer& answer) {
  for (const Answer& id : answer.value("ids", Answer::array())) fmt::print("{}\n", shown(id));
}

void print_bans(const Answer& answer) {
  for (const Answer& address : answer.at("bans")) fmt::print("{}\n", shown(address));
  print_ids(answer);
}

void print_profile(const Answer& answer) { fmt::print("{}\n", answer.dump(2, ' ', true)); }

void print_recordings(const Answer& answer) {
  for (const Answer& file : answer.at("recordings"))
    fmt::print("{:>12}  {}\n", shown(file.at("bytes")), shown(file.at("name")));
}

struct AdminAction {
  std::string_view name;
  std::string_view operand;  ///< In brackets if it may be left out.
  std::string_view help;
  std::string_view method;
  std::string_view path;
  std::string_view field;  ///< The operand's key in the body. If empty, the operand ends the path.
  void (*print)(const Answer&) = print_message;
};

constexpr auto admin_actions = std::to_array<AdminAction>({
    {"list", "", "Show the rooms and who is in them", "GET", "/admin/rooms", "", print_rooms},
    {"create", "ROOM", "Open a room, with --game and a room's other flags", "POST", "/admin/rooms", "name"},
    {"close", "ROOM", "Close a room", "DELETE", "/admin/rooms/"},
    {"reset", "ROOM", "Begin a new match in a room; its saves are kept aside", "POST", "/admin/reset", "room"},
    {"kick", "[PLAYER]", "Remove a player, by name or --client", "POST", "/admin/kick", "player"},
    {"ban", "[WHO]", "Ban an address, that of a player or --client, or an --id", "POST", "/admin/bans", "player"},
    {"unban", "WHO", "Lift the ban of an address or an id", "DELETE", "/admin/bans/"},
    {"bans", "", "Show the banned addresses and ids", "GET", "/admin/bans", "", print_bans},
    {"silence", "[PLAYER]", "Drop the chat of a player, by name, --client or --id", "POST", "/admin/silences",
     "player"},
    {"unsilence", "ID", "Let a player speak again", "DELETE", "/admin/silences/"},
    {"silences", "", "Show the silenced ids", "GET", "/admin/silences", "", print_ids},
    {"profile", "ID", "Print a player's profiles as JSON", "GET", "/admin/profiles/", "", print_profile},
    {"forget", "ID", "Delete a player's profiles", "DELETE", "/admin/profiles/"},
    {"announce", "TEXT", "Show a line to the players of --room, or to all", "POST", "/admin/announce", "text"},
    {"save", "[ROOM]", "Save a room now, or all of them", "POST", "/admin/save", "room"},
    {"drain", "", "Take no new players, and stop once empty", "POST", "/admin/drain"},
    {"undrain", "", "Take new players again", "DELETE", "/admin/drain"},
    {"recordings", "", "Show the recordings", "GET", "/admin/recordings", "", print_recordings},
    {"fetch", "RECORDING", "Download a recording, to --output or under its own name", "GET", "/admin/recordings/"},
});

constexpr std::string_view admin_examples = R"(
It finds the server and the token as the server does: through flags, TICKHALL_* variables or --config.

Examples:
  {0} admin list --http 127.0.0.1:8080 --admin-token-file token.txt
  {0} admin create friday --game {1} --password secret
  {0} admin kick ann --reason "Be kind"
  {0} admin announce "Restarting in five minutes")";

struct AdminFlags {
  SettingSources sources;
  AdminFields fields;  ///< Those that only `admin` has.
  std::filesystem::path output;
  bool json = false;
};

CommandSyntax admin_syntax(const Invocation& invocation, AdminFlags& flags) {
  CommandSyntax syntax{invocation.program, {"admin ACTION [OPTIONS]"}, "Manages a running server.", "Actions:\n"};
  for (const AdminAction& action : admin_actions) {
    syntax.footer += fmt::format("  {:<18}{}\n", fmt::format("{} {}", action.name, action.operand), action.help);
  }
  syntax.footer += fmt::format(admin_examples, invocation.program, invocation.game_names.front());
  const auto field = [&](const char* name, const char* value_name, const char* help) {
    return Flag{name, value_name, help, [&flags, name](std::string_view value) {
                  flags.fields.add(name, std::string(value));
                  return Status();
                }};
  };
  syntax.flags = {config_flag(flags.sources),
                  field("room", "NAME", "Only in this room"),
                  field("client", "NUMBER", "A client, by its number in the list"),
                  field("id", "ID", "A player, by their id in the list"),
                  field("reason", "TEXT", "What a kicked or banned player is told"),
                  {"output", "FILE", "Where fetch puts the recording", into(flags.output)},
                  {"json", "", "Print the server's answer as it came", into(flags.json)}};
  for (const Setting& setting : all_settings()) {
    const bool reaches_server = setting.name == "http" || setting.name.starts_with("admin-");
    if (reaches_server || setting.scope == Setting::Scope::room)
      syntax.flags.push_back(setting_flag(setting, flags.sources));
  }
  return syntax;
}

Result<Settings> find_server(SettingSources sources) {
  std::erase_if(sources.flags, [](const Assignment& flag) { return flag.setting->scope == Setting::Scope::room; });
  sources.environment = process_environment();
  Result<Settings> settings = load_settings(sources);
  if (settings && !settings->http) return Error{"give the server's HTTP address with --http or TICKHALL_HTTP"};
  return settings;
}

Result<const AdminAction*> find_action(const std::vector<std::string>& words) {
  std::vector<std::string> names;
  for (const AdminAction& action : admin_actions) {
    if (words.empty() || names.emplace_back(action.name) != words.front()) continue;
    const std::size_t most = action.operand.empty() ? 1 : 2;
    const std::size_t fewest = action.operand.starts_with('[') ? 1 : most;
    if (words.size() >= fewest && words.size() <= most) return &action;
    return Error{fmt::format("write it as: admin {} {}", action.name, action.operand)};
  }
  if (words.empty()) return Error{"admin needs an action, such as list; see admin --help"};
  return Error{fmt::format("unknown action {}{}", quote(words.front()), suggest(words.front(), names))};
}

HttpRequest admin_request(const AdminAction& action, const std::string& operand, const AdminFlags& flags,
                          const Settings& settings) {
  HttpRequest request{std::string(action.method), std::string(action.path), "", settings.admin_token};

  if (action.field.empty()) request.path += operand;
  if (action.method != "POST") return request;

  AdminFields fields = flags.fields;
  const bool is_address = action.name == "ban" && IpAddress::parse(operand);
  if (!operand.empty()) fields.add(is_address ? "address" : std::string(action.field), operand);
  for (const Assignment& flag : flags.sources.flags) {
    if (flag.setting->scope == Setting::Scope::room) fields.add(flag.setting->key(), flag.value);
  }
  request.body = fields.to_json();
  return request;
}

CommandOutcome print_answer(const AdminAction& action, const HttpResponse& response, bool as_json) {
  try {
    const Answer answer = Answer::parse(response.body);
    if (response.status >= 300) return (response.status == 400 ? bad_input : job_failed)({shown(answer.at("error"))});
    as_json ? fmt::print("{}", response.body) : action.print(answer);
    return {};
  } catch (const Answer::exception&) {
    return job_failed(
        {fmt::format("that is not a Tickhall server's answer (status {}); check --http", response.status)});
  }
}

CommandOutcome administer(const std::vector<std::string>& words, const AdminFlags& flags) {
  const Result<const AdminAction*> found = find_action(words);
  if (!found) return bad_input(found.error());
  const Result<Settings> settings = find_server(flags.sources);
  if (!settings) return bad_input(settings.error());

  const AdminAction& action = **found;
  const std::string operand = words.size() > 1 ? words[1] : "";
  std::filesystem::path download;
  if (action.name == "fetch")
    download = flags.output.empty() ? std::filesystem::path(operand).filename() : flags.output;
  // In the server's own folder, that file would be the recording itself.
  if (std::error_code code; flags.output.empty() && std::filesystem::is_regular_file(download, code))
    return bad_input(
        {fmt::format("{} is already here; choose a file with --output", quote(download.generic_string()))});
  const Duration timeout = action.method == "POST" ? slow_timeout : admin_timeout;
  const Result<HttpResponse> response =
      http_call(*settings->http, admin_request(action, operand, flags, *settings), timeout, download);
  if (!response) return job_failed(response.error());
  if (response->status == 200 && !download.empty()) return {};
  return print_answer(action, *response, flags.json);
}

CommandOutcome check_health(const std::vector<std::string>& words, const SettingSources& sources) {
  if (!words.empty()) return bad_input({"write it as: health --http ADDRESS:PORT"});
  const Result<Settings> settings = find_server(sources);
  if (!settings) return bad_input(settings.error());
  const Result<HttpResponse> response = http_call(*settings->http, {.path = "/healthz"}, health_timeout);
  if (!response) return job_failed(response.error());
  if (response->status != 200) return job_failed({std::string(trim(utf8_prefix(response->body, 200)))});
  fmt::print("ok\n");
  return {};
}

}  // namespace

int run_admin(const Invocation& invocation) {
  AdminFlags flags{.sources = {.games = invocation.game_names}};
  return run_command(admin_syntax(invocation, flags), invocation.arguments,
                     [&](const ParsedCommand& parsed) { return administer(parsed.words, flags); });
}

int run_health(const Invocation& invocation) {
  SettingSources sources{.games = invocation.game_names};
  const CommandSyntax syntax{
      invocation.program,
      {"health [OPTIONS]"},
      "Exits with 0 if the server answers, and neither its loop nor a waking room has stalled.",
      fmt::format("Examples:\n  {0} health --http 127.0.0.1:8080\n  {0} health --config server.toml",
                  invocation.program),
      {config_flag(sources), setting_flag(**find_setting("http"), sources)}};
  return run_command(syntax, invocation.arguments,
                     [&](const ParsedCommand& parsed) { return check_health(parsed.words, sources); });
}

}  // namespace tickhall::detail
