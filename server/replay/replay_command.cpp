#include "replay/replay_command.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/core.h>

#include "base/clock.hpp"
#include "base/platform.hpp"
#include "base/text.hpp"
#include "replay/match_files.hpp"
#include "replay/replay_output.hpp"
#include "snapshot/world_json.hpp"

namespace tickhall::detail {
namespace {

constexpr int differs_status = 1;
constexpr int bad_input_status = 2;

constexpr const char* replay_examples = R"(Examples:
  replay info match.tickhall --json
  replay dump match.tickhall --tick 600
  replay verify match.tickhall
  replay why match.tickhall --entity 7 --component Position --tick 600)";

struct ReplayArguments {
  std::string file;
  bool json = false;
  std::optional<std::uint32_t> tick;
  WhyQuestion question;
};

int refuse_replay(const Error& error) {
  fmt::print(stderr, "{}: {}\n", program_path().filename().string(), error.message);
  return bad_input_status;
}

int print_result(const std::string& text, int status = 0) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return status;
  refuse_replay({"cannot write the result to standard output"});
  return 1;
}

/// A line every two seconds, so quick work prints none.
RerunProgress progress_towards(Tick first, Tick last) {
  return [first, last, shown = Clock::now()](Tick tick) mutable {
    if (Clock::now() - shown < std::chrono::seconds(2)) return;
    shown = Clock::now();
    fmt::print(stderr, "re-running: tick {} of {} ({}%)\n", tick.value, last.value,
               100 * (tick - first) / std::max<std::int64_t>(last - first, 1));
  };
}

int run_info(const ReplayArguments& arguments) {
  const Result<RecordingReader> recording = RecordingReader::open(arguments.file);
  if (!recording) return refuse_replay(recording.error());
  std::error_code ignored;
  return print_result(
      (arguments.json ? info_json : info_text)(*recording, std::filesystem::file_size(arguments.file, ignored)));
}

int run_dump(const ReplayArguments& arguments) {
  Result<RecordingReader> recording = RecordingReader::open(arguments.file);
  const Result<Frame> frame =
      recording ? recording->frame({arguments.tick.value_or(recording->last_tick().value)}) : recording.error();
  return frame ? print_result(world_json(*frame)) : refuse_replay(frame.error());
}

Result<Rerun> open_rerun(const ReplayArguments& arguments, std::span<const GameDefinition> games) {
  Result<Rerun> rerun = Rerun::open(arguments.file, games);
  if (rerun && rerun->recording().header().build != this_build()) {
    fmt::print(stderr,
               "note: the file came from another build ({}; this is {}), so a difference may mean only that the code "
               "has changed\n",
               quote(rerun->recording().header().build), quote(this_build()));
  }
  return rerun;
}

int run_verify(const ReplayArguments& arguments, std::span<const GameDefinition> games) {
  Result<Rerun> rerun = open_rerun(arguments, games);
  const Result<Verdict> verdict =
      rerun ? verify(*rerun, progress_towards(rerun->tick(), rerun->final_tick())) : rerun.error();
  if (!verdict) return refuse_replay(verdict.error());
  return print_result(verdict_text(rerun->recording(), *verdict), verdict->same() ? 0 : differs_status);
}

int run_why(const ReplayArguments& arguments, std::span<const GameDefinition> games) {
  Result<Rerun> rerun = open_rerun(arguments, games);
  const WhyQuestion& question = arguments.question;
  const Result<WhyAnswer> answer =
      rerun ? ask_why(*rerun, question, progress_towards(rerun->tick(), question.tick + question.around))
            : rerun.error();
  return answer ? print_result((arguments.json ? why_json : why_text)(question, *answer))
                : refuse_replay(answer.error());
}

}  // namespace

int run_replay(std::span<const std::string> arguments, std::span<const GameDefinition> games) {
  CLI::App app("Looks into a recording.", program_path().filename().string() + " replay");
  app.footer(replay_examples);
  app.require_subcommand(0, 1);
  ReplayArguments given;
  std::vector<std::string> commands;
  const auto command = [&](const char* name, const char* summary) {
    commands.emplace_back(name);
    CLI::App* added = app.add_subcommand(name, summary);
    added->add_option("FILE", given.file, "A recording")->required();
    return added;
  };
  CLI::App* info = command("info", "Says which match a recording holds");
  info->add_flag("--json", given.json, "Print JSON");
  CLI::App* dump = command("dump", "Prints the replicated world at a tick as JSON");
  dump->add_option("--tick", given.tick, "Default: the last");
  CLI::App* check = command("verify", "Re-runs the inputs; exits with 1 if the match comes out differently");
  CLI::App* why = command("why", "Re-runs the match, and lists the systems that wrote a component around a tick");
  why->add_option("--entity", given.question.entity.id, "An id from `replay dump`; leave it out for a singleton");
  why->add_option("--component", given.question.component, "Its name in the schema; it need not be replicated")
      ->required();
  why->add_option("--tick", given.question.tick.value, "The tick in question")->required();
  why->add_option("--around", given.question.around, "Ticks to list on either side (default 3)")
      ->check(CLI::Range(0, 100'000));
  why->add_flag("--json", given.json, "Print JSON");
  try {
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const CLI::ParseError& failure) {
    if (app.get_subcommands().empty() && !arguments.empty()) {
      return refuse_replay(
          {"replay has no command " + quote(arguments.front()) + suggest(arguments.front(), commands)});
    }
    return refuse_replay(
        {fmt::format("{}; see replay --help", is_printable(failure.what()) ? failure.what() : quote(failure.what()))});
  }
  if (info->parsed()) return run_info(given);
  if (dump->parsed()) return run_dump(given);
  if (check->parsed()) return run_verify(given, games);
  if (why->parsed()) return run_why(given, games);
  return refuse_replay({"replay needs a command: info, dump, verify or why"});
}

}  // namespace tickhall::detail
