// The `backup` and `restore` subcommands.
#include <fmt/format.h>

#include "base/text.hpp"
#include "commands/commands.hpp"
#include "config/config.hpp"
#include "storage/backup.hpp"

namespace tickhall::detail {
namespace {

using StateAction = Result<std::string> (*)(const std::filesystem::path& state, const std::filesystem::path& folder);

int run_on_state(const Invocation& invocation, std::string_view name, std::string summary, StateAction action) {
  SettingSources sources{.games = invocation.game_names, .environment = process_environment()};
  const CommandSyntax syntax{
      invocation.program,
      {fmt::format("{} FOLDER [OPTIONS]", name)},
      std::move(summary),
      fmt::format("It finds the state as the server does: through --state, TICKHALL_STATE or --config.\n\n"
                  "Examples:\n  {} {} backups/friday --state state",
                  invocation.program, name),
      {config_flag(sources), setting_flag(**find_setting("state"), sources)}};
  return run_command(syntax, invocation.arguments, [&](const ParsedCommand& parsed) -> CommandOutcome {
    if (parsed.words.size() != 1 || parsed.words.front().empty())
      return bad_input({fmt::format("write it as: {} FOLDER --state DIR", name)});
    const Result<Settings> settings = load_settings(sources);
    if (!settings) return bad_input(settings.error());
    if (settings->state.empty()) return bad_input({"give the server's folder with --state or TICKHALL_STATE"});
    const Result<std::string> done = action(settings->state, parsed.words.front());
    if (!done) return job_failed(done.error());
    fmt::print("{}\n", *done);
    return {};
  });
}

}  // namespace

int run_backup(const Invocation& invocation) {
  return run_on_state(invocation, "backup", "Copies a server's state into a new folder, even while the server runs.",
                      [](const auto& state, const auto& folder) -> Result<std::string> {
                        const Result<std::size_t> files = back_up_state(state, folder);
                        if (!files) return files.error();
                        return fmt::format("copied {} file{} to {}", *files, *files == 1 ? "" : "s",
                                           quote(folder.generic_string()));
                      });
}

int run_restore(const Invocation& invocation) {
  return run_on_state(invocation, "restore", "Makes a backup the state of a server that has been stopped.",
                      [](const auto& state, const auto& folder) -> Result<std::string> {
                        const Result<std::filesystem::path> replaced = restore_state(folder, state);
                        if (!replaced) return replaced.error();
                        std::string line = "restored " + quote(state.generic_string());
                        if (!replaced->empty()) line += "; what it held is in " + quote(replaced->generic_string());
                        return line;
                      });
}

}  // namespace tickhall::detail
