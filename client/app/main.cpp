// tickhall-client: plays any game or recording.
#include <atomic>
#include <cstdio>
#include <thread>

#include "app/application.hpp"
#include "app/local_server.hpp"

namespace tickhall::detail {
namespace {

CommandOutcome run_frames(const ClientFlags& flags) {
  std::atomic<bool> asked_to_stop = false;
  const StopRequests stop_requests([&] { asked_to_stop = true; });
  Application application(flags);
  if (!flags.view.empty()) {
    Result<Exhibit> exhibit = read_exhibit(flags);
    if (!exhibit) return bad_input(exhibit.error());
    std::fputs(describe_exhibit(*exhibit).c_str(), stdout);
    application.view(*std::move(exhibit));
  }
  if (CommandOutcome failure = application.start()) return failure;
  Instant due = Clock::now();
  do {
    std::this_thread::sleep_until(due);
    const Instant now = Clock::now();
    application.run_frame(now);
    const Duration interval = application.frame_interval();
    due = due + interval > now ? due + interval : now + interval;
  } while (application.running() && !asked_to_stop);
  return application.finish();
}

CommandOutcome run_client(ClientFlags& flags, const ParsedCommand& parsed) {
  if (const Status complete = complete_flags(flags, parsed); !complete) return bad_input(complete.error());
  std::optional<LocalServer> server;
  if (!flags.start.empty()) {
    const Result<std::string> address = server.emplace().start(flags.launch.parent_path(), flags.start);
    if (!address) return job_failed(address.error());
    flags.client.server = *address;
  }
  CommandOutcome outcome = run_frames(flags);
  if (const Status well = server ? server->check() : Status(); !well) return job_failed(well.error());
  return outcome;
}

}  // namespace
}  // namespace tickhall::detail

int main(int argc, char** argv) {
  using namespace tickhall::detail;
  prepare_program();
  ClientFlags flags;
  return run_command(client_syntax(flags), arguments_of(argc, argv), [&](const ParsedCommand& parsed) {
    const bool without_console = !flags.headless && close_own_console();
    const CommandOutcome failure = run_client(flags, parsed);
    if (failure && without_console) Display::show_failure(failure->error.message);
    return failure;
  });
}
