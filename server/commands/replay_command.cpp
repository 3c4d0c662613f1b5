// The `replay` subcommand: info, dump, verify, diff, why and pack.
#include <algorithm>

#include <fmt/ranges.h>

#include "base/clock.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "commands/commands.hpp"
#include "frame/world_json.hpp"
#include "recording/recorded_parcels.hpp"
#include "replay/diff_output.hpp"
#include "replay/replay_output.hpp"
#include "storage/match_files.hpp"

namespace tickhall::detail {
namespace {

struct ReplayRequest {
  std::span<const GameDefinition> games;
  std::vector<std::string> files;
  bool json = false;
  std::optional<std::uint32_t> tick;
  WhyQuestion question;
  std::filesystem::path out;
};

CommandOutcome print_result(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return {};
  return job_failed({"cannot write the result to standard output"});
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

CommandOutcome run_info(const ReplayRequest& request) {
  const Result<RecordingReader> recording = RecordingReader::open(request.files.front());
  if (!recording) return bad_input(recording.error());
  std::error_code ignored;
  const std::uint64_t bytes = std::filesystem::file_size(request.files.front(), ignored);
  return print_result((request.json ? info_json : info_text)(*recording, bytes));
}

CommandOutcome run_dump(const ReplayRequest& request) {
  Result<RecordingReader> recording = RecordingReader::open(request.files.front());
  if (!recording) return bad_input(recording.error());
  const Result<Frame> frame = recording->frame({request.tick.value_or(recording->last_tick().value)});
  return frame ? print_result(world_json(*frame)) : bad_input(frame.error());
}

Result<Rerun> open_rerun(const std::string& file, std::span<const GameDefinition> games) {
  Result<Rerun> rerun = Rerun::open(file, games);
  if (rerun && rerun->recording().header().build != this_build()) {
    fmt::print(
        stderr,
        "note: {} came from another build ({}; this is {}), so a difference may mean only that the code has changed\n",
        quote(file), quote(rerun->recording().header().build), quote(this_build()));
  }
  return rerun;
}

/// `label` goes before the verdict.
CommandOutcome verify_file(const std::string& file, const std::string& label, std::span<const GameDefinition> games) {
  Result<Rerun> rerun = open_rerun(file, games);
  if (!rerun) return bad_input(rerun.error());
  const Result<Verdict> verdict = verify(*rerun, progress_towards(rerun->tick(), rerun->final_tick()));
  if (!verdict) return bad_input(verdict.error());
  if (CommandOutcome failure = print_result(label + verdict_text(rerun->recording(), *verdict))) return failure;
  return verdict->same() ? CommandOutcome() : job_failed({"the re-run differs from the recording"});
}

CommandOutcome run_verify(const ReplayRequest& request) {
  if (request.files.size() == 1) return verify_file(request.files.front(), "", request.games);
  int different = 0;
  int unreadable = 0;
  for (const std::string& file : request.files) {
    const std::string label = one_line(file) + ": ";
    const CommandOutcome failure = verify_file(file, label, request.games);
    if (!failure) continue;
    const bool was_read = failure->exit_status != exit_bad_usage;
    ++(was_read ? different : unreadable);
    if (!was_read) print_result(label + one_line(failure->error.message) + "\n");
  }
  if (different + unreadable == 0) return {};
  return (unreadable > 0 ? bad_input : job_failed)({fmt::format(
      "of {} recordings, {} differed and {} could not be re-run", request.files.size(), different, unreadable)});
}

/// With each folder replaced by the recordings anywhere in it.
std::vector<std::string> recordings_among(std::span<const std::string> words) {
  std::vector<std::string> files;
  for (const std::string& word : words) {
    std::error_code code;
    if (!std::filesystem::is_directory(word, code)) files.push_back(word);
    std::set<std::string> inside;
    for (std::filesystem::recursive_directory_iterator entry(word, code), end; !code && entry != end;
         entry.increment(code)) {
      if (entry->path().extension() == ".tickhall") inside.insert(entry->path().generic_string());
    }
    files.insert(files.end(), inside.begin(), inside.end());
  }
  return files;
}

Status check_diff_outputs(std::span<const std::string> files, const std::filesystem::path& folder) {
  std::set<std::filesystem::path> names;
  for (const std::filesystem::path file : files) {
    if (std::error_code ignored; std::filesystem::equivalent(folder / file.filename(), file, ignored))
      return Error{fmt::format("--write would replace {}; name another folder", quote(file.generic_string()))};
    if (!names.insert(file.filename()).second)
      return Error{
          fmt::format("--write needs files of different names, and two are {}", quote(file.filename().string()))};
  }
  return prepare_folder(folder);
}

Result<MatchDiff> diff_file(const std::filesystem::path& file, const ReplayRequest& request) {
  const Result<RecordingReader> recording = RecordingReader::open(file);
  if (!recording) return recording.error();
  return diff_match(file, request.games, request.out.empty() ? request.out : request.out / file.filename(),
                    progress_towards(recording->first_tick(), recording->last_tick()));
}

CommandOutcome run_diff(const ReplayRequest& request) {
  const std::vector<std::string> files = recordings_among(request.files);
  if (const Status ready = request.out.empty() ? Status() : check_diff_outputs(files, request.out); !ready)
    return bad_input(ready.error());
  if (files.empty()) fmt::print(stderr, "there are no recordings in {}\n", quote(request.files.front()));
  std::vector<std::string> objects;
  std::vector<Error> unreadable;
  int different = 0;
  for (const std::string& file : files) {
    const Result<MatchDiff> diff = diff_file(file, request);
    different += diff && !diff->same() ? 1 : 0;
    if (!diff) unreadable.push_back(diff.error());
    if (request.json) {
      objects.push_back(diff ? diff_json(file, *diff)
                             : fmt::format(R"({{"file": {}, "same": false, "error": {}}})", json_string(file),
                                           json_string(diff.error().message)));
    } else if (diff || files.size() > 1) {
      const std::string text =
          diff ? diff_text(file, *diff) : one_line(file) + ": " + one_line(diff.error().message) + "\n";
      if (CommandOutcome failure = print_result(text)) return failure;
    }
  }
  const std::string json = fmt::format("{{\"same\": {}, \"matches\": [\n  {}\n]}}\n",
                                       different == 0 && unreadable.empty(), fmt::join(objects, ",\n  "));
  if (CommandOutcome failure = print_result(request.json ? json : "")) return failure;
  if (!unreadable.empty()) return bad_input(unreadable.front());
  if (different == 0) return {};
  return job_failed({files.size() == 1 ? "the match plays differently"
                                       : fmt::format("{} of {} matches play differently", different, files.size())});
}

CommandOutcome run_why(const ReplayRequest& request) {
  if (request.question.component.empty()) return bad_input({"--component is required; see replay why --help"});
  if (!request.tick) return bad_input({"--tick is required; see replay why --help"});
  WhyQuestion question = request.question;
  question.tick = {*request.tick};
  Result<Rerun> rerun = open_rerun(request.files.front(), request.games);
  if (!rerun) return bad_input(rerun.error());
  const Result<WhyAnswer> answer =
      ask_why(*rerun, question, progress_towards(rerun->tick(), question.tick + question.around));
  return answer ? print_result((request.json ? why_json : why_text)(question, *answer)) : bad_input(answer.error());
}

CommandOutcome run_pack(const ReplayRequest& request) {
  if (request.out.empty()) return bad_input({"--out is required; see replay pack --help"});
  if (std::error_code ignored; std::filesystem::equivalent(request.out, request.files.front(), ignored))
    return bad_input({"--out must be another file than the recording"});
  if (const Result<RecordingReader> recording = RecordingReader::open(request.files.front()); !recording)
    return bad_input(recording.error());
  const Status packed = pack_recording(request.files.front(), request.out);
  return packed ? CommandOutcome() : job_failed(packed.error());
}

struct ReplayCommand {
  std::string name;
  std::string operands;  ///< Ends in "..." if it takes many files.
  std::string summary;
  std::string example;
  CommandOutcome (*run)(const ReplayRequest&);
  std::vector<Flag> flags;
};

std::vector<ReplayCommand> replay_commands(ReplayRequest& request) {
  WhyQuestion& question = request.question;
  const Flag json{"json", "", "Print JSON", into(request.json)};
  const Flag::Reader tick = into(request.tick, 0U, UINT32_MAX);
  return {
      {"info", "FILE [--json]", "Says which match a recording holds", "match.tickhall --json", run_info, {json}},
      {"dump",
       "FILE [--tick N]",
       "Prints the replicated world at a tick as JSON",
       "match.tickhall --tick 600",
       run_dump,
       {{"tick", "N", "Default: the last", tick}}},
      {"verify", "FILE...", "Re-runs the inputs; exits with 1 if a match comes out differently",
       "recordings/*.tickhall", run_verify},
      {"diff",
       "[OPTIONS] FILE_OR_FOLDER...",
       "Plays matches on the game as it is now; says where each first differs, and exits with 1 if any does",
       "matches --write new",
       run_diff,
       {{"write", "DIR", "Record the matches as they play now into this folder", into(request.out)}, json}},
      {"why",
       "FILE --component NAME --tick N [OPTIONS]",
       "Re-runs the match, and lists the systems that wrote a component around a tick",
       "match.tickhall --entity 7 --component Position --tick 600",
       run_why,
       {{"entity", "ID", "An id from `replay dump`; leave it out for a singleton",
         into(question.entity.id, std::uint64_t{0}, (std::uint64_t{1} << 53) - 1)},
        {"component", "NAME", "Its name in the schema; it need not be replicated", into(question.component)},
        {"tick", "N", "The tick in question", tick},
        {"around", "TICKS", "Ticks to list on either side (default 3)", into(question.around, 0U, 100'000U)},
        json}},
      {"pack",
       "FILE --out FILE",
       "Copies a recording with all its assets, so that it plays anywhere",
       "recordings/match.tickhall --out share.tickhall",
       run_pack,
       {{"out", "FILE", "The copy", into(request.out)}}},
  };
}

std::string example_line(const Invocation& invocation, const ReplayCommand& command) {
  return fmt::format("\n  {} replay {} {}", invocation.program, command.name, command.example);
}

/// Gives the help, or says that the first word is no command.
int run_overview(const Invocation& invocation, const std::vector<ReplayCommand>& commands) {
  CommandSyntax syntax{invocation.program,
                       {"replay COMMAND FILE [OPTIONS]"},
                       "Looks into a recording.",
                       "Commands, each with its own --help:\n"};
  std::vector<std::string> names;
  for (const ReplayCommand& command : commands)
    syntax.footer += fmt::format("  {:<10}{}\n", names.emplace_back(command.name), command.summary);
  syntax.footer += "\nExamples:";
  for (const ReplayCommand& command : commands) syntax.footer += example_line(invocation, command);
  const auto first_word = std::span(invocation.arguments).first(invocation.arguments.empty() ? 0 : 1);
  return run_command(syntax, first_word, [&](const ParsedCommand& parsed) {
    if (parsed.words.empty()) return bad_input({"replay needs a command: info, dump, verify, diff, why or pack"});
    return bad_input({"replay has no command " + quote(parsed.words.front()) + suggest(parsed.words.front(), names)});
  });
}

}  // namespace

int run_replay(const Invocation& invocation) {
  ReplayRequest request{.games = invocation.games};
  const std::vector<ReplayCommand> commands = replay_commands(request);
  const std::span<const std::string> arguments = invocation.arguments;
  const auto command =
      arguments.empty() ? commands.end() : std::ranges::find(commands, arguments.front(), &ReplayCommand::name);
  if (command == commands.end()) return run_overview(invocation, commands);

  const std::string usage = fmt::format("replay {} {}", command->name, command->operands);
  const CommandSyntax syntax{invocation.program,
                             {usage},
                             command->summary + ".",
                             "Example:" + example_line(invocation, *command),
                             command->flags};
  return run_command(syntax, arguments.subspan(1), [&](const ParsedCommand& parsed) -> CommandOutcome {
    if (parsed.words.empty() || (parsed.words.size() > 1 && !usage.ends_with("...")))
      return bad_input({"write it as: " + usage});
    request.files = parsed.words;
    return command->run(request);
  });
}

}  // namespace tickhall::detail
