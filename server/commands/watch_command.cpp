// The `watch` subcommand.
#include <fmt/format.h>

#include "commands/commands.hpp"
#include "config/config.hpp"
#include "watch/watch.hpp"

namespace tickhall::detail {
namespace {

constexpr std::string_view watch_footer =
    R"(Run it in the project's folder. The other options are the server's. Without --state, the match lasts as long as this
command does.

Examples:
  {0} watch
  {0} watch --web 8000 --level levels/yard.json)";

std::vector<std::string> server_arguments(const SettingSources& sources) {
  // These come first, so the user's own win.
  std::vector<std::string> arguments{"--save-interval", "1", "--log-level", "warning"};
  if (!sources.config_path.empty()) arguments.insert(arguments.end(), {"--config", sources.config_path});
  for (const Assignment& flag : sources.flags) {
    arguments.push_back(fmt::format("--{}{}{}", flag.setting->name, flag.value.empty() ? "" : "=", flag.value));
    if (flag.value.empty()) arguments.emplace_back();
  }
  return arguments;
}

}  // namespace

int run_watch(const Invocation& invocation) {
  WatchPlan plan;
  // It lists no games, since only the server that is built knows its own.
  SettingSources sources{.environment = process_environment()};
  CommandSyntax syntax{
      invocation.program,
      {"watch [OPTIONS]"},
      "Builds and serves a project, opens a client, and lets the match go on under the new code whenever a file "
      "changes.",
      fmt::format(watch_footer, invocation.program),
      {{"build", "DIR", "CMake's build folder (default: build)", into(plan.build)},
       {"program", "FILE", "The server that it makes (default: the project's name and -server)", into(plan.program)},
       {"client", "", "Open a client (default true)", into(plan.opens_client)},
       config_flag(sources)}};
  for (const Setting& setting : all_settings()) {
    if (setting.name != "watched") syntax.flags.push_back(setting_flag(setting, sources));
  }
  return run_command(syntax, invocation.arguments, [&](const ParsedCommand& parsed) -> CommandOutcome {
    if (!parsed.words.empty()) return bad_input(unexpected_argument(parsed.words.front()));
    if (const Status loaded = assign(load_settings(sources), plan.settings); !loaded) return bad_input(loaded.error());
    plan.arguments = server_arguments(sources);
    plan.config = sources.config_path;
    return watch_project(std::move(plan));
  });
}

}  // namespace tickhall::detail
