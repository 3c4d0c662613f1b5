// The `hunt` subcommand.
#include <algorithm>
#include <atomic>
#include <thread>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "commands/commands.hpp"
#include "config/config.hpp"
#include "hall/room_factory.hpp"
#include "hunt/report.hpp"
#include "hunt/work/worker.hpp"
#include "protocol/secrets.hpp"
#include "storage/match_files.hpp"

namespace tickhall::detail {
namespace {

constexpr std::string_view worker_flag = "--do-job";
constexpr Seconds usual_hunt{60};

constexpr std::string_view hunt_footer =
    R"(It checks the game's rules, and looks for throws, crashes, endless ticks, NaN, entities that grow without bound,
and a re-run or a resume that differs. The same seed and number of matches give the same findings.
Exit status: 0 if it finds nothing, 1 if it does.

Examples:
  {0} hunt
  {0} hunt --game {1} --duration 600 --players 9
  {0} hunt --seed 7 --matches 200 --json)";

struct HuntRequest {
  SettingSources sources;
  HuntPlan plan{.workshop = {.workers = static_cast<int>(std::max(std::thread::hardware_concurrency(), 1U))},
                .out = "findings"};
  std::optional<double> seconds;
  bool json = false;
};

CommandSyntax hunt_syntax(const Invocation& invocation, HuntRequest& request) {
  HuntPlan& plan = request.plan;
  CommandSyntax syntax{
      invocation.program,
      {"hunt [OPTIONS]"},
      "Plays seeded matches on all cores to look for bugs, and shrinks each that it finds to a short recording.",
      fmt::format(hunt_footer, invocation.program, invocation.game_names.back()),
      {{"duration", "SECONDS", "Search this long; shrinking comes on top (default 60)",
        into(request.seconds, 1.0, 1e9)},
       {"matches", "N", "Search this many matches", into(plan.matches, 1, 1'000'000'000)},
       {"out", "DIR", "Where the recordings go (default: findings)", into(plan.out)},
       {"json", "", "Print JSON", into(request.json)},
       {"players", "N", "The most players in a match (default 4)", into(plan.quarry.most_players, 1, max_hunters)},
       {"max-findings", "N", "Stop after this many (default 10)", into(plan.most_findings, 1, 1000)},
       {"allow-growth", "", "For a game in which entities are meant to pile up", into(plan.quarry.allows_growth)},
       {"tick-limit", "SECONDS", "The CPU time after which a tick is endless (default 2)",
        into(plan.quarry.longest_tick_seconds, 0.1, 3600.0)},
       {"workers", "N", "Matches at a time (default: one a core)", into(plan.workshop.workers, 1, 256)}}};
  for (const std::string_view name : {"game", "level", "set", "seed", "tick-rate"})
    syntax.flags.push_back(setting_flag(**find_setting(name), request.sources));
  return syntax;
}

/// Sets the game up once, so that a wrong option is refused here. Returns how many rules it has.
Result<std::size_t> complete_plan(const Invocation& invocation, HuntRequest& request) {
  HuntPlan& plan = request.plan;
  const Result<Settings> settings = load_settings(request.sources);
  const Status read = settings ? assign(match_settings(settings->room), plan.quarry.settings) : settings.error();
  if (!read) return read.error();
  plan.quarry.game = settings->room.game;
  // Short enough to type.
  plan.seed = settings->room.seed.value_or(random_number() % 1'000'000);
  if (request.seconds || !plan.matches) plan.duration = Seconds(request.seconds.value_or(usual_hunt.count()));
  // The folder is made only for a finding, but that is too late to learn that it cannot be.
  std::error_code ignored;
  std::filesystem::path nearest = std::filesystem::absolute(plan.out, ignored);
  while (nearest.has_relative_path() && !std::filesystem::exists(nearest, ignored)) nearest = nearest.parent_path();
  if (const Status writable = prepare_folder(nearest); !writable) return writable.error();

  const auto game = std::ranges::find(invocation.games, plan.quarry.game, &GameDefinition::name);
  const auto simulation = Simulation::create(*game, plan.quarry.settings);
  return simulation ? Result((*simulation)->rules().size()) : simulation.error();
}

void say(std::FILE* stream, const std::string& text) {
  std::fputs(text.c_str(), stream);
  std::fflush(stream);
}

CommandOutcome run_search(const Invocation& invocation, HuntRequest& request) {
  HuntPlan& plan = request.plan;
  const Result<std::size_t> rules = complete_plan(invocation, request);
  if (!rules) return bad_input(rules.error());
  TemporaryFolder scratch;
  if (const Status made = scratch.make(); !made) return job_failed(made.error());
  plan.workshop = {program_path(), {"hunt", std::string(worker_flag)}, scratch.path(), plan.workshop.workers};
  const std::string game = invocation.games.size() == 1 ? "this_game" : plan.quarry.game + "::definition";

  std::error_code ignored;
  const auto built = std::filesystem::last_write_time(plan.workshop.program, ignored);
  bool rebuilt = false;
  std::atomic<bool> stopping = false;
  const StopRequests stop_requests([&] { stopping = true; });
  const Instant began = Clock::now();
  Instant shown = began;
  const HuntListener listener{
      [&] { return (rebuilt = std::filesystem::last_write_time(plan.workshop.program, ignored) != built) || stopping; },
      [&](const HuntTally& tally, const Shrinker* shrinker) {
        if (Clock::now() - shown < std::clamp<Seconds>((shown - began) / 8, Seconds(2), Seconds(30))) return;
        shown = Clock::now();
        say(stderr, progress_text(plan, tally, shrinker));
      },
      [](const Fault& fault) { say(stderr, fmt::format("       met: {}\n", one_line(fault.headline()))); },
      [&](const HuntTally& tally, const Finding& finding) {
        if (!request.json) say(stdout, finding_text(plan, finding, tally.findings.size(), game));
      }};
  say(stderr,
      fmt::format(
          "Hunting in {} with seed {}, {} matches at a time. {}\n", plan.quarry.game, plan.seed, plan.workshop.workers,
          *rules == 0 ? "It has no rules; Game::add_rule states them." : fmt::format("Rules to check: {}.", *rules)));
  const Result<HuntTally> tally = hunt(plan, listener);
  if (rebuilt) return job_failed({"the program was built again while it hunted"});
  if (!tally) return job_failed(tally.error());
  say(stdout, request.json ? hunt_json(plan, *tally, game) : summary_text(plan, *tally));
  if (tally->findings.empty()) return {};
  return job_failed({"the hunt has found something; the recordings are in " + quote(plan.out.generic_string())});
}

}  // namespace

int run_hunt(const Invocation& invocation) {
  if (const auto& words = invocation.arguments; words.size() == 2 && words.front() == worker_flag)
    return do_job({words.back()}, invocation.games) ? 0 : exit_failed;
  HuntRequest request{.sources = {.games = invocation.game_names}};
  return run_command(hunt_syntax(invocation, request), invocation.arguments, [&](const ParsedCommand& parsed) {
    return parsed.words.empty() ? run_search(invocation, request)
                                : bad_input(unexpected_argument(parsed.words.front()));
  });
}

}  // namespace tickhall::detail
