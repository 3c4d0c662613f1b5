// tickhall-bots: fills a server with players, for load tests and for company.
#include <csignal>
#include <iostream>

#include <CLI/CLI.hpp>

#include <tickhall/version.hpp>

#include "base/files.hpp"
#include "base/text.hpp"
#include "bots/run.hpp"
#include "net/platform.hpp"

namespace tickhall::detail {
namespace {

constexpr int job_failed = 1;
constexpr int wrong_usage = 2;
constexpr const char* examples = R"(Examples:
  tickhall-bots localhost --count 16
  tickhall-bots localhost:7777 --count 256 --latency 20 --max-latency 200 --duration 30 --report bots.json

Exit status: 0 if every bot played to the end, 1 if one could not join, was dropped or failed to decode,
2 for wrong usage.)";

std::atomic<bool> interrupted = false;

struct BotFlags {
  CrowdOptions crowd;
  RunOptions run{.on_assembled = [](int joined) { std::cout << joined << " bots joined\n" << std::flush; }};
  std::string report;
};

/// Unlike CLI::Range, it refuses NaN and says what it wants in plain numbers.
CLI::Validator number_from(int least, int most) {
  const std::string range = std::to_string(least) + " to " + std::to_string(most);
  const auto check = [=](const std::string& text) {
    char* end = nullptr;
    const double number = std::strtod(text.c_str(), &end);
    const bool fits = !text.empty() && *end == '\0' && number >= least && number <= most;
    return fits ? "" : quote(text) + " is not a number from " + range;
  };
  return {check, ""};
}

void declare_flags(CLI::App& app, BotFlags& flags) {
  using std::chrono::milliseconds;
  CrowdOptions& crowd = flags.crowd;
  ClientOptions& client = crowd.client;
  const auto number = [&](const char* name, const char* unit, int most, const char* help, auto apply) {
    app.add_option_function<double>(name, apply, help)->type_name(unit)->check(number_from(0, most));
  };
  app.add_option("server", client.server, "The server's address")->type_name("HOST[:PORT]")->required();
  app.add_option("--count", crowd.count, "How many bots (1)")->type_name("N")->check(number_from(1, 20'000));
  app.add_option("--room", client.room, "The room to join (main)")->type_name("NAME");
  app.add_option("--name", client.name, "What the bots are called, before their number (bot)");
  app.add_option("--password", client.password, "The server's password")->envname("TICKHALL_PASSWORD");
  app.add_option("--server-key", client.server_key, "Accept only this identity key")->type_name("HEX");
  app.add_flag("--spectate", client.spectate, "Watch without taking seats");
  app.add_flag("--steer-only", crowd.steer_only, "Press no buttons");
  number("--duration", "SECONDS", 1'000'000'000, "How long to play once all have joined (until interrupted)",
         [&](double seconds) { flags.run.duration = Seconds(seconds); });
  app.add_option("--report", flags.report, "Write totals as JSON on exit")->type_name("FILE");
  number("--latency", "MS", 10'000, "Added round trip",
         [&](double ms) { client.link.latency = milliseconds(std::lround(ms)); });
  number("--max-latency", "MS", 10'000, "Spread the bots' added round trips from --latency up to this",
         [&](double ms) { crowd.longest_latency = milliseconds(std::lround(ms)); });
  number("--jitter", "MS", 10'000, "The most that a datagram is further delayed",
         [&](double ms) { client.link.jitter = milliseconds(std::lround(ms)); });
  number("--loss", "PERCENT", 100, "Datagrams lost, each way",
         [&](double percent) { client.link.loss = static_cast<float>(percent / 100); });
  number("--reconnect", "SECONDS", 1'000'000'000, "How long to retry a lost connection (60)",
         [&](double seconds) { client.reconnect_for = std::chrono::seconds(std::lround(seconds)); });
  app.add_option("--join-rate", crowd.joins_per_second, "Bots started each second (200)")
      ->type_name("N")
      ->check(number_from(1, 480));
  app.add_option("--threads", flags.run.threads, "Threads (one for each 64 bots, up to the cores)")
      ->type_name("N")
      ->check(number_from(1, 256));
  app.add_option("--seed", crowd.seed, "Varies how the bots play (1)")->type_name("N");
  app.set_version_flag("--version", "tickhall-bots " + std::string(version()));
  app.footer(examples);
}

int complain(int status, const std::string& message) {
  std::cerr << "tickhall-bots: " << message << '\n';
  return status;
}

int run_bots(const BotFlags& flags) {
  const std::chrono::milliseconds longest = flags.crowd.longest_latency;
  if (longest.count() > 0 && longest < flags.crowd.client.link.latency) {
    return complain(wrong_usage, "--max-latency is less than --latency");
  }
  // Better now than at the end of a long run.
  if (const Status writable = flags.report.empty() ? Status() : write_file(flags.report, {}); !writable) {
    return complain(wrong_usage, writable.error().message);
  }
  raise_socket_limit();
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, [](int) { interrupted = true; });

  const Result<CrowdReport> outcome = run_crowd(flags.crowd, flags.run, interrupted);
  if (!outcome) return complain(wrong_usage, outcome.error().message);
  const CrowdReport& report = *outcome;
  std::cout << report.connected << " connected, " << report.dropped << " dropped, " << report.totals.snapshots
            << " snapshots, " << report.totals.decode_errors << " decode errors\n"
            << std::flush;
  const Status written = flags.report.empty() ? Status() : write_file(flags.report, bytes_of(report.to_json()));
  const Status verdict = written ? report.verdict() : written;
  return verdict ? 0 : complain(job_failed, verdict.error().message);
}

}  // namespace
}  // namespace tickhall::detail

int main(int argc, char** argv) {
  using namespace tickhall::detail;
  CLI::App app("Fills a Tickhall server with bots. Each is a real connection that decodes every snapshot.",
               "tickhall-bots");
  BotFlags flags;
  declare_flags(app, flags);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    return complain(wrong_usage, std::string(error.what()) + "; see --help");
  }
  return run_bots(flags);
}
