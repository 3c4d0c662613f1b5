#include "host/command_line.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/core.h>

#include <tickhall/version.hpp>

#include "base/text.hpp"

namespace tickhall::detail {
namespace {

CLI::Option* add_command_flag(CLI::App& app, std::string_view name, std::string_view value_name,
                              std::string_view help) {
  const std::string flag = fmt::format("--{}", name);
  std::string description(help);
  CLI::Option* option = value_name.empty() ? app.add_flag(flag)->description(description)
                                           : app.add_option(flag, CLI::callback_t(), description);
  if (!value_name.empty()) option->option_text(std::string(value_name));
  return option->take_all();
}

void declare_flags(CLI::App& app, const CommandSyntax& syntax) {
  app.allow_extras();
  app.footer(syntax.footer);
  app.get_formatter()->column_width(32);
  app.set_help_flag("-h,--help", "Show this help");
  app.set_version_flag("--version", fmt::format("{} {}", syntax.program, version()), "Show the version");
  if (!syntax.settings.empty()) add_command_flag(app, "config", "FILE.toml", "Read settings from this file");
  for (const auto& flag : syntax.extra_flags) add_command_flag(app, flag.name, flag.value_name, flag.help);
  for (const Setting* setting : syntax.settings) {
    add_command_flag(app, setting->name, setting->value_name, setting->help)->group(std::string(setting->group));
  }
}

Status collect_words(const CLI::App& app, std::vector<std::string>& words) {
  bool past_flags = false;
  for (const std::string& word : app.remaining()) {
    if (past_flags || word.size() < 2 || word[0] != '-') {
      words.push_back(word);
    } else if (word == "--") {
      past_flags = true;
    } else {
      std::vector<std::string> known;
      for (const CLI::Option* option : app.get_options()) known.push_back(option->get_name());
      // What follows the equals sign may be a secret.
      const std::string flag = word.substr(0, word.find('='));
      return Error{fmt::format("unknown flag {}{}", quote(flag), suggest(flag, known))};
    }
  }
  return {};
}

}  // namespace

Result<ParsedCommand> parse_command(const CommandSyntax& syntax, std::span<const std::string> arguments) {
  CLI::App app(syntax.summary, syntax.command.empty() ? syntax.program : syntax.program + " " + syntax.command);
  declare_flags(app, syntax);
  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    return ParsedCommand{.answer = app.help()};
  } catch (const CLI::CallForVersion& call) {
    return ParsedCommand{.answer = fmt::format("{}\n", call.what())};
  } catch (const CLI::ArgumentMismatch&) {
    return Error{fmt::format("{} needs a value; see --help", quote(arguments.back()))};
  } catch (const CLI::ParseError& problem) {
    return Error{problem.what()};
  }

  ParsedCommand parsed;
  if (const Status status = collect_words(app, parsed.words); !status) return status.error();
  const auto values_of = [&](std::string_view name) { return app.get_option(fmt::format("--{}", name))->results(); };
  if (!syntax.settings.empty()) {
    for (const std::string& path : values_of("config")) parsed.config_path = path;
  }
  for (const auto& flag : syntax.extra_flags) {
    for (const std::string& value : values_of(flag.name)) parsed.extra_flags[flag.name] = value;
  }
  for (const Setting* setting : syntax.settings) {
    for (const std::string& value : values_of(setting->name)) {
      parsed.settings.push_back({setting, value, fmt::format("--{}", setting->name)});
    }
  }
  return parsed;
}

int show_answer(const ParsedCommand& parsed) {
  fmt::print("{}", parsed.answer);
  return 0;
}

int complain(std::string_view program, const Error& error, int status) {
  fmt::print(stderr, "{}: {}\n", program, is_printable(error.message) ? error.message : quote(error.message));
  return status;
}

}  // namespace tickhall::detail
