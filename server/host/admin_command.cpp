// The `health` and `admin` subcommands: clients of a running server's HTTP port.
#include <algorithm>
#include <array>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "host/admin_request.hpp"
#include "host/command_line.hpp"
#include "host/commands.hpp"
#include "host/http.hpp"

namespace tickhall::detail {
namespace {

using Answer = nlohmann::json;

constexpr std::chrono::seconds admin_timeout{10};
/// Setting a game up may take 30 s before the server gives up on it.
constexpr std::chrono::seconds create_timeout{35};
constexpr std::chrono::seconds health_timeout{4};

/// A server's words go to a terminal, so they may not hold its control codes.
std::string shown(const Answer& value) { return one_line(value.is_string() ? value.get<std::string>() : value.dump()); }

void print_message(const Answer& answer) { fmt::print("{}\n", shown(answer.at("message"))); }

void print_rooms(const Answer& answer) {
  for (const Answer& room : answer.at("rooms")) {
    fmt::print("{}: {}, {}, {} of {} clients, tick {}{}\n", shown(room.at("name")), shown(room.at("game")),
               shown(room.at("state")), room.at("clients").size(), shown(room.at("max_clients")),
               shown(room.at("tick")), room.contains("failure") ? ": " + shown(room.at("failure")) : "");
    for (const Answer& client : room.at("clients")) {
      if (!client.contains("client")) continue;
      fmt::print("  client {:<5} {:<22} {:>4.0f} ms  {}{}\n", shown(client.at("client")), shown(client.at("address")),
                 client.at("round_trip_ms").get<double>(), shown(client.at("name")),
                 client.at("spectator").get<bool>() ? " (watching)" : "");
    }
    for (const Answer& player : room.at("players")) {
      if (!player.at("present").get<bool>()) fmt::print("  {:<44} {}\n", "absent", shown(player.at("name")));
    }
  }
}

void print_bans(const Answer& answer) {
  for (const Answer& address : answer.at("bans")) fmt::print("{}\n", shown(address));
}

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
    {"kick", "[PLAYER]", "Remove a player, by name or --client", "POST", "/admin/kick", "player"},
    {"ban", "[WHO]", "Ban an address, or that of a player or --client", "POST", "/admin/bans", "player"},
    {"unban", "ADDRESS", "Lift a ban", "DELETE", "/admin/bans/"},
    {"bans", "", "Show the banned addresses", "GET", "/admin/bans", "", print_bans},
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

CommandSyntax admin_syntax(const Invocation& invocation) {
  CommandSyntax syntax{invocation.program, "admin ACTION", "Manages a running server.", "Actions:\n"};
  for (const AdminAction& action : admin_actions) {
    syntax.footer += fmt::format("  {:<18}{}\n", fmt::format("{} {}", action.name, action.operand), action.help);
  }
  syntax.footer += fmt::format(admin_examples, invocation.program, invocation.game_names.front());
  for (const Setting& setting : all_settings()) {
    const bool reaches_server = setting.name == "http" || setting.name.starts_with("admin-");
    if (reaches_server || setting.scope == Setting::Scope::room) syntax.settings.push_back(&setting);
  }
  syntax.extra_flags = {{"room", "NAME", "Only in this room"},
                        {"client", "NUMBER", "A client, by its number in the list"},
                        {"reason", "TEXT", "What a kicked or banned player is told"},
                        {"output", "FILE", "Where fetch puts the recording"},
                        {"json", "", "Print the server's answer as it came"}};
  return syntax;
}

Result<Settings> find_server(const Invocation& invocation, const ParsedCommand& parsed) {
  std::vector<Assignment> flags = parsed.settings;
  std::erase_if(flags, [](const Assignment& flag) { return flag.setting->scope == Setting::Scope::room; });
  Result<Settings> settings = load_settings({invocation.game_names, parsed.config_path, process_environment(), flags});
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

HttpRequest admin_request(const AdminAction& action, const ParsedCommand& parsed, const Settings& settings) {
  HttpRequest request{std::string(action.method), std::string(action.path), "", settings.admin_token};
  const std::string operand = parsed.words.size() > 1 ? parsed.words[1] : "";
  if (action.field.empty()) request.path += operand;
  if (action.method != "POST") return request;

  AdminFields fields;
  const bool is_address = action.name == "ban" && IpAddress::parse(operand);
  if (!operand.empty()) fields.add(is_address ? "address" : std::string(action.field), operand);
  for (const auto& [name, value] : parsed.extra_flags) {
    if (name != "json") fields.add(name, value);
  }
  for (const Assignment& flag : parsed.settings) {
    if (flag.setting->scope == Setting::Scope::room) fields.add(flag.setting->key(), flag.value);
  }
  request.body = fields.to_json();
  return request;
}

int print_answer(const Invocation& invocation, const AdminAction& action, const HttpResponse& response, bool as_json) {
  try {
    const Answer answer = Answer::parse(response.body);
    if (response.status >= 300) {
      return complain(invocation.program, {shown(answer.at("error"))},
                      response.status == 400 ? exit_bad_usage : exit_failed);
    }
    as_json ? fmt::print("{}", response.body) : action.print(answer);
    return 0;
  } catch (const Answer::exception&) {
    const Error error{fmt::format("that is not a Tickhall server's answer (status {}); check --http", response.status)};
    return complain(invocation.program, error, exit_failed);
  }
}

}  // namespace

int run_admin(const Invocation& invocation) {
  const Result<ParsedCommand> parsed = parse_command(admin_syntax(invocation), invocation.arguments);
  if (!parsed) return complain(invocation.program, parsed.error(), exit_bad_usage);
  if (!parsed->answer.empty()) return show_answer(*parsed);
  const Result<const AdminAction*> action = find_action(parsed->words);
  if (!action) return complain(invocation.program, action.error(), exit_bad_usage);
  const Result<Settings> settings = find_server(invocation, *parsed);
  if (!settings) return complain(invocation.program, settings.error(), exit_bad_usage);

  std::filesystem::path download;
  if ((*action)->name == "fetch") {
    const auto output = parsed->extra_flags.find("output");
    download = output == parsed->extra_flags.end() ? std::filesystem::path(parsed->words[1]).filename().string()
                                                   : output->second;
  }
  const Duration timeout = (*action)->name == "create" ? create_timeout : admin_timeout;
  const Result<HttpResponse> response =
      http_call(*settings->http, admin_request(**action, *parsed, *settings), timeout, download);
  if (!response) return complain(invocation.program, response.error(), exit_failed);
  if (response->status == 200 && !download.empty()) return 0;
  return print_answer(invocation, **action, *response, parsed->extra_flags.contains("json"));
}

int run_health(const Invocation& invocation) {
  const CommandSyntax syntax{
      invocation.program,
      "health",
      "Exits with 0 if the server answers, and neither its loop nor a waking room has stalled.",
      fmt::format("Examples:\n  {0} health --http 127.0.0.1:8080\n  {0} health --config server.toml",
                  invocation.program),
      {*find_setting("http")}};
  const Result<ParsedCommand> parsed = parse_command(syntax, invocation.arguments);
  if (!parsed) return complain(invocation.program, parsed.error(), exit_bad_usage);
  if (!parsed->answer.empty()) return show_answer(*parsed);
  if (!parsed->words.empty())
    return complain(invocation.program, {"write it as: health --http ADDRESS:PORT"}, exit_bad_usage);
  const Result<Settings> settings = find_server(invocation, *parsed);
  if (!settings) return complain(invocation.program, settings.error(), exit_bad_usage);

  const Result<HttpResponse> response = http_call(*settings->http, {.path = "/healthz"}, health_timeout);
  if (!response) return complain(invocation.program, response.error(), exit_failed);
  if (response->status != 200)
    return complain(invocation.program, {std::string(trim(utf8_prefix(response->body, 200)))}, exit_failed);
  fmt::print("ok\n");
  return 0;
}

}  // namespace tickhall::detail
