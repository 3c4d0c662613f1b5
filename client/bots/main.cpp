// tickhall-bots: fills a server with players, for load tests and for company.
#include <iostream>

#include "base/files.hpp"
#include "bots/run.hpp"
#include "connection/connection_flags.hpp"
#include "platform/platform.hpp"

namespace tickhall::detail {
namespace {

constexpr const char* examples = R"(Examples:
  tickhall-bots localhost --count 16
  tickhall-bots localhost:7777 --count 256 --latency 20 --max-latency 200 --duration 30 --report bots.json

Exit status: 0 if every bot played to the end, 1 if one could not join, was dropped or failed to decode,
2 for wrong usage.)";

struct BotFlags {
  CrowdOptions crowd;
  RunOptions run{.on_assembled = [](int joined) { std::cout << joined << " bots joined\n" << std::flush; }};
  std::string report;
};

CommandSyntax bots_syntax(BotFlags& flags) {
  CrowdOptions& crowd = flags.crowd;
  const auto duration = [&flags](std::string_view text) {
    double seconds = 0;
    Status status = assign(parse_number(text, 0.0, 1e9), seconds);
    flags.run.duration = Seconds(seconds);
    return status;
  };
  const auto reconnect = [&crowd](std::string_view text) {
    int seconds = 0;
    Status status = assign(parse_number(text, 0, 1'000'000'000), seconds);
    crowd.client.reconnect_for = std::chrono::seconds(seconds);
    return status;
  };
  CommandSyntax syntax{"tickhall-bots",
                       {"HOST[:PORT] [OPTIONS]"},
                       "Fills a Tickhall server with bots. Each is a real connection.",
                       examples};
  syntax.add_group(
      "Bots", {
                  {"count", "N", "How many bots (1)", into(crowd.count, 1, 20'000)},
                  {"name", "TEXT", "What the bots are called, before their number (bot)", into(crowd.client.name)},
                  {"steer-only", "", "Only move the left stick: no buttons, aim or commands", into(crowd.steer_only)},
                  {"light", "", "Acknowledge snapshots without decoding them, to run more bots", into(crowd.light)},
                  {"seed", "N", "Varies how the bots play (1)",
                   into(crowd.seed, std::uint64_t{0}, std::numeric_limits<std::uint64_t>::max())},
                  {"duration", "SECONDS", "How long to play once all have joined (until interrupted)", duration},
                  {"report", "FILE", "Write totals as JSON on exit", into(flags.report)},
                  {"join-rate", "N", "Bots started each second (200)", into(crowd.joins_per_second, 1, 480)},
                  {"threads", "N", "Threads (one for each 64 bots, up to the cores)", into(flags.run.threads, 1, 256)},
              });
  syntax.add_group("Connections", connection_flags(crowd.client));
  syntax.add_group("Connections",
                   {
                       {"max-latency", "MS", "Spread the bots' added round trips from --latency up to this",
                        into_milliseconds(crowd.longest_latency)},
                       {"reconnect", "SECONDS", "How long to retry a lost connection (60)", reconnect},
                   });
  return syntax;
}

Status complete_flags(BotFlags& flags, const ParsedCommand& parsed) {
  if (parsed.words.empty()) return Error{"give the server's address, such as localhost; see --help"};
  if (parsed.words.size() > 1) return unexpected_argument(parsed.words[1]);
  ClientOptions& client = flags.crowd.client;
  client.server = parsed.words.front();
  take_secret_variables(client, parsed);
  if (client.quick && parsed.given.contains("room")) return Error{"give either --quick or --room"};
  if (!client.ticket.empty() && flags.crowd.count > 1 && !client.spectate)
    return Error{"a ticket names one player, so it takes --count 1"};
  const std::chrono::milliseconds longest = flags.crowd.longest_latency;
  if (longest.count() > 0 && longest < client.link.latency) return Error{"--max-latency is less than --latency"};
  return flags.report.empty() ? Status() : check_writable(flags.report);
}

CommandOutcome run_bots(const BotFlags& flags) {
  raise_socket_limit();
  std::atomic<bool> interrupted = false;
  const StopRequests stop_requests([&] { interrupted = true; });

  const Result<CrowdReport> outcome = run_crowd(flags.crowd, flags.run, interrupted);
  if (!outcome) return bad_input(outcome.error());
  const CrowdReport& report = *outcome;
  std::cout << report.connected << " connected, " << report.dropped << " dropped, " << report.totals.snapshots
            << " snapshots, " << report.totals.decode_errors << " decode errors\n"
            << std::flush;
  const Status written = flags.report.empty() ? Status() : write_file(flags.report, bytes_of(report.to_json()));
  const Status verdict = written ? report.verdict() : written;
  return verdict ? CommandOutcome() : job_failed(verdict.error());
}

}  // namespace
}  // namespace tickhall::detail

int main(int argc, char** argv) {
  using namespace tickhall::detail;
  prepare_program();
  BotFlags flags;
  return run_command(bots_syntax(flags), arguments_of(argc, argv), [&](const ParsedCommand& parsed) {
    const tickhall::Status complete = complete_flags(flags, parsed);
    return complete ? run_bots(flags) : bad_input(complete.error());
  });
}
