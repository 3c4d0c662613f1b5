// The only file that includes CLI11.
#include "cli/command.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/format.h>

#include <tickhall/version.hpp>

#include "base/text.hpp"

namespace tickhall::detail {
namespace {

class HelpWithUsage : public CLI::Formatter {
 public:
  explicit HelpWithUsage(const CommandSyntax& syntax) {
    column_width(32);
    for (const std::string& form : syntax.usage) {
      usage_ += fmt::format("{:<7}{} {}\n", usage_.empty() ? "Usage:" : "", syntax.program, form);
    }
  }

  std::string make_usage(const CLI::App* /*app*/, std::string /*name*/) const override { return usage_; }

 private:
  std::string usage_;
};

void declare_flags(CLI::App& app, const CommandSyntax& syntax) {
  app.allow_extras();
  app.footer(syntax.footer);
  app.formatter(std::make_shared<HelpWithUsage>(syntax));
  app.set_help_flag("-h,--help", "Show this help");
  app.set_version_flag("--version", fmt::format("{} {}", syntax.program, version()), "Show the version");
  for (const Flag& flag : syntax.flags) {
    const std::string name = "--" + flag.name;
    CLI::Option* option = flag.value_name.empty()
                              ? app.add_flag(name)->description(flag.help)
                              : app.add_option(name, CLI::callback_t(), flag.help)->option_text(flag.value_name);
    option->take_all()->group(flag.group);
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

Flag::Reader into(std::string& out) {
  return [&out](std::string_view text) { return assign(Result(text), out); };
}

Flag::Reader into(std::filesystem::path& out) {
  return [&out](std::string_view text) { return assign(Result(text), out); };
}

Flag::Reader into(bool& out) {
  return [&out](std::string_view text) { return assign(parse_switch(text), out); };
}

void CommandSyntax::add_group(const std::string& group, std::vector<Flag> more) {
  for (Flag& flag : more) flags.emplace_back(std::move(flag)).group = group;
}

Result<ParsedCommand> parse_command(const CommandSyntax& syntax, std::span<const std::string> arguments) {
  CLI::App app(syntax.summary, syntax.program);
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
  for (const Flag& flag : syntax.flags) {
    for (const std::string& value : app.get_option("--" + flag.name)->results()) {
      if (const Status read = flag.read(value); !read)
        return Error{fmt::format("--{}: {}", flag.name, read.error().message)};
      parsed.given.insert(flag.name);
    }
  }
  return parsed;
}

int run_command(const CommandSyntax& syntax, std::span<const std::string> arguments,
                const std::function<CommandOutcome(const ParsedCommand&)>& run) {
  const Result<ParsedCommand> parsed = parse_command(syntax, arguments);
  if (parsed && !parsed->answer.empty()) {
    fmt::print("{}", parsed->answer);
    return 0;
  }
  const CommandOutcome failure = parsed ? run(*parsed) : bad_input(parsed.error());
  if (!failure) return 0;
  fmt::print(stderr, "{}: {}\n", syntax.program, one_line(failure->error.message));
  return failure->exit_status;
}

std::vector<std::string> arguments_of(int argc, const char* const* argv) {
  return {argv + std::min(argc, 1), argv + argc};
}

Error unexpected_argument(std::string_view word) {
  return {fmt::format("unexpected argument {}; see --help", quote(word))};
}

}  // namespace tickhall::detail
