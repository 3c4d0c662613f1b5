// Chooses the subcommand, and reads the settings of the server itself.
#include <algorithm>
#include <array>

#include <fmt/format.h>

#include <tickhall/server.hpp>

#include "base/text.hpp"
#include "commands/commands.hpp"
#include "commands/serve.hpp"
#include "game/simulation.hpp"
#include "storage/crashes.hpp"

namespace tickhall::detail {
namespace {

struct Subcommand {
  std::string_view name;
  std::string_view summary;
  int (*run)(const Invocation&);
};

constexpr auto subcommands = std::to_array<Subcommand>({
    {"watch", "Build and serve a project, and reload it whenever a file changes", run_watch},
    {"hunt", "Let bots look for bugs", run_hunt},
    {"replay", "Inspect, verify, compare and debug recordings", run_replay},
    {"health", "Ask a running server whether it is well", run_health},
    {"admin", "Manage a running server's rooms and players", run_admin},
    {"backup", "Copy a server's state, even while it runs", run_backup},
    {"restore", "Put a backup in place", run_restore},
    {"new", "Start a game of your own in a new folder", run_new},
});

constexpr std::string_view server_examples = R"(
Each flag is also a variable, as TICKHALL_TICK_RATE, and a key of the config file, as tick_rate. A flag beats a
variable, and a variable beats the file. Turn a switch off as in --discovery=false.

Examples:
  {0} --game {1} --password secret
  {0} --record recordings --state state --http 127.0.0.1:8080
  {0} --config server.toml
  {0} --port 0 --keep-awake --duration 10 --report report.json)";

CommandSyntax server_syntax(const Invocation& invocation, SettingSources& sources, std::string_view game_options = {}) {
  CommandSyntax syntax{.program = invocation.program,
                       .usage = {"[OPTIONS]", "COMMAND ..."},
                       .summary = "A dedicated server for Tickhall games.",
                       .flags = {config_flag(sources)}};
  for (const Setting& setting : all_settings()) syntax.flags.push_back(setting_flag(setting, sources));
  syntax.footer = "Games, of which the first is the default:\n";
  for (const GameDefinition& game : invocation.games)
    syntax.footer += fmt::format("  {:<10}{}\n", game.name, game.summary);
  syntax.footer += game_options;
  syntax.footer += "\nCommands, each with its own --help:\n";
  for (const Subcommand& command : subcommands)
    syntax.footer += fmt::format("  {:<10}{}\n", command.name, command.summary);
  syntax.footer += fmt::format(server_examples, invocation.program, invocation.game_names.back());
  return syntax;
}

/// Only its set-up knows a game's options, so that is run, but only for --help.
std::string options_of_chosen_game(const Invocation& invocation) {
  std::vector<std::string> others = invocation.arguments;
  if (std::erase(others, "--help") + std::erase(others, "-h") == 0) return {};
  SettingSources sources{.games = invocation.game_names, .environment = process_environment()};
  const Result<ParsedCommand> parsed = parse_command(server_syntax(invocation, sources), others);
  const Result<Settings> settings = parsed ? load_settings(sources) : parsed.error();
  const std::string& name = settings ? settings->rooms.front().game : invocation.game_names.front();
  const auto simulation = Simulation::create(*std::ranges::find(invocation.games, name, &GameDefinition::name), {});
  if (!simulation || (*simulation)->option_help().empty()) return {};
  std::string text = fmt::format("\nOptions of {}, each given as --set NAME=VALUE:\n", name);
  std::set<std::string_view> listed;
  for (const auto& [option, values, otherwise] : (*simulation)->option_help()) {
    if (listed.insert(option).second) text += fmt::format("  {:<16}  {} (default {})\n", option, values, otherwise);
  }
  return text;
}

Error unknown_command(const std::string& word, const Invocation& invocation) {
  std::vector<std::string> names = invocation.game_names;
  if (std::ranges::count(names, word) > 0) return {fmt::format("to play that game, write --game {}", word)};
  names.clear();
  for (const Subcommand& command : subcommands) names.emplace_back(command.name);
  if (word == invocation.arguments.front())
    return {fmt::format("unknown command {}{}", quote(word), suggest(word, names))};
  return unexpected_argument(word);
}

int run_serve(const Invocation& invocation) {
  SettingSources sources{.games = invocation.game_names, .environment = process_environment()};
  // It outlasts the server, whose log may never finish writing, and the printing of an error.
  ExitWatchdog watchdog;
  return run_command(server_syntax(invocation, sources, options_of_chosen_game(invocation)), invocation.arguments,
                     [&](const ParsedCommand& parsed) -> CommandOutcome {
                       if (!parsed.words.empty()) return bad_input(unknown_command(parsed.words.front(), invocation));
                       const Result<Settings> settings = load_settings(sources);
                       if (!settings) return bad_input(settings.error());

                       // A reader of the log that goes away must not take the server with it, nor may a limit on file
                       // size.
                       survive_failed_writes();
                       raise_socket_limit();
                       report_room_crashes(settings->log_format);
                       return serve(*settings, sources.environment, invocation.games, watchdog);
                     });
}

}  // namespace
}  // namespace tickhall::detail

namespace tickhall {

int run_server(int argc, const char* const* argv, std::span<const GameDefinition> games) {
  if (games.empty()) throw UsageError("run_server needs at least one game");
  detail::Invocation invocation{
      .program = "tickhall-server", .arguments = detail::arguments_of(argc, argv), .games = games};
  detail::prepare_program();
  if (argc > 0) invocation.program = std::filesystem::path(argv[0]).filename().string();
  if (detail::to_lower(invocation.program).ends_with(detail::program_suffix())) {
    invocation.program.resize(invocation.program.size() - detail::program_suffix().size());
  }
  for (const GameDefinition& game : games) invocation.game_names.emplace_back(game.name);

  for (const detail::Subcommand& command : detail::subcommands) {
    if (invocation.arguments.empty() || invocation.arguments.front() != command.name) continue;
    invocation.arguments.erase(invocation.arguments.begin());
    return command.run(invocation);
  }
  return detail::run_serve(invocation);
}

}  // namespace tickhall
