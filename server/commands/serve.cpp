#include "commands/serve.hpp"

#include <algorithm>
#include <cstdio>

#include <fmt/format.h>

#include <tickhall/version.hpp>

#include "base/files.hpp"
#include "base/text.hpp"
#include "hall/control.hpp"
#include "hall/watched.hpp"
#include "http/admin_api.hpp"
#include "http/agones.hpp"
#include "http/routes.hpp"
#include "http/status_json.hpp"
#include "platform/platform.hpp"
#include "storage/match_files.hpp"
#include "storage/state_folder.hpp"
#include "transport/event_loop.hpp"
#include "transport/udp/udp_listener.hpp"
#include "web/page_files.hpp"
#include "web/web_site.hpp"

namespace tickhall::detail {
namespace {

constexpr std::chrono::milliseconds tidy_period{250};
/// Docker kills a process 10 s after SIGTERM. These count from the request to stop.
constexpr std::chrono::milliseconds rooms_limit{4000};
constexpr std::chrono::milliseconds disk_limit{8000};
constexpr std::chrono::milliseconds exit_limit{9000};
/// Connections beyond --max-clients, for players who come back before their old one has timed out.
constexpr int spare_connections = 16;

CommandOutcome failure_of(const Status& status, int exit_status) {
  return status ? CommandOutcome() : CommandFailure{status.error(), exit_status};
}

class RunningServer {
 public:
  RunningServer(const Settings& settings, const Environment& environment, std::span<const GameDefinition> games,
                ExitWatchdog& watchdog)
      : settings_(settings),
        environment_(environment),
        games_(games),
        watchdog_(watchdog),
        log_(open_stderr_log(settings.log_format, settings.log_level)) {}

  ~RunningServer() {
    if (control_) control_->close();
  }

  CommandOutcome run() {
    CommandOutcome outcome = start_and_serve();
    watchdog_.settle(outcome ? outcome->exit_status : 0);
    return outcome;
  }

 private:
  CommandOutcome start_and_serve() {
    if (CommandOutcome failure = failure_of(prepare_folders(), exit_bad_usage)) return failure;
    if (CommandOutcome failure = failure_of(find_page(), exit_bad_usage)) return failure;
    if (CommandOutcome failure = listen()) return failure;
    if (CommandOutcome failure = failure_of(start_http(), exit_failed)) return failure;
    if (CommandOutcome failure = failure_of(start_web(), exit_failed)) return failure;
    if (CommandOutcome failure = failure_of(open_rooms(), exit_bad_usage)) return failure;
    if (CommandOutcome failure = failure_of(start_agones(), exit_bad_usage)) return failure;

    // Until here a signal ends the process at once, even if a game never finishes setting up.
    stop_requests_.emplace([this] {
      watchdog_.arm(exit_limit);
      loop_.post([this] { shut_down(EndReason::restarting, "signal"); });
    });
    loop_.on_wake([this] {
      hall_->send_mail();
      if (notice_) stop_if_failed();
      stop_if_done();
    });
    loop_.every(tidy_period, [this] { tidy(); });
    if (settings_.duration) {
      loop_.after(std::chrono::duration_cast<Duration>(*settings_.duration),
                  [this] { shut_down(EndReason::room_closed, "duration"); });
    }
    if (!settings_.room.watched.empty()) notice_.emplace(settings_.room.watched);
    advertise();
    announce_start();
    loop_.run();
    return failure_of(finish(), exit_failed);
  }

  Status prepare_folders() const {
    Status status = settings_.state.empty() ? Status() : StateFolder::prepare(settings_.state);
    if (status && !settings_.record.empty()) status = prepare_folder(settings_.record);
    return status && !settings_.report.empty() ? check_writable(settings_.report) : status;
  }

  Status find_page() {
    if (!settings_.web) return {};
    Result<std::filesystem::path> folder = find_page_folder(settings_.web_files);
    if (!folder) return folder.error();
    site_.emplace(settings_, *std::move(folder), loop_, log_);
    return {};
  }

  CommandOutcome listen() {
    GatewayOptions options{.limits = settings_.limits, .on_events = [this] { hall_->receive(); }};
    options.limits.max_connections = settings_.room.max_clients + spare_connections;
    if (!settings_.state.empty()) {
      if (const Status claimed = state_.emplace(settings_.state, log_).claim(); !claimed)
        return job_failed(claimed.error());
      const Result<ServerIdentity> identity = ServerIdentity::load_or_create(settings_.state / identity_file);
      if (!identity) return CommandFailure{identity.error(), exit_bad_usage};
      if (const Result<std::string> kept = state_->read(identity_file, Readers::owner_only); !kept)
        return job_failed(kept.error());
      options.identity = *identity;
    }
    identity_ = {.name = settings_.name, .key = options.identity.key().to_string()};
    Result<std::unique_ptr<ListeningTransport>> transport = listen_on_udp(loop_.context(), settings_.bind);
    if (transport && site_) transport = site_->extend(*std::move(transport));
    if (!transport) return job_failed(transport.error());
    gateway_ = Gateway::open(loop_.context(), *std::move(transport), std::move(options));
    identity_.address = gateway_->local_address().to_string();

    factory_.emplace(settings_, games_, disk_, log_);
    hall_.emplace(settings_, *factory_, *gateway_, log_, [this] { loop_.wake(); });
    control_.emplace([this](EventLoop::Action action) { loop_.post(std::move(action)); }, *hall_, *gateway_, identity_);
    admin_.emplace(settings_, *control_, *factory_, state_ ? &*state_ : nullptr, log_);
    return failure_of(admin_->restore_bans(*gateway_), exit_bad_usage);
  }

  Status start_http() {
    if (!settings_.http) return {};
    Result<std::unique_ptr<HttpServer>> http = HttpServer::start(
        *settings_.http, [this](const HttpRequest& request) { return route_request(*control_, *admin_, request); });
    if (!http) return Error{http.error().message + "; choose another with --http"};
    http_ = *std::move(http);
    return {};
  }

  Status start_web() {
    if (!site_) return {};
    Result<std::unique_ptr<HttpServer>> web = site_->serve(*control_);
    if (!web) return Error{web.error().message + "; choose another with --web"};
    web_ = *std::move(web);
    return {};
  }

  /// The games are set up side by side, and all of them before the server calls itself ready.
  Status open_rooms() {
    Hall::Rooms rooms;
    std::vector<std::future<Status>> openings;
    for (const HostedRoomSettings& wanted : settings_.rooms) {
      const Result<std::shared_ptr<HostedRoom>> room = hall_->open_room(wanted, RoomOrigin::config);
      if (!room) return room.error();
      openings.push_back(rooms.emplace_back(*room)->refresh());
    }
    for (std::size_t index = 0; index < openings.size(); ++index) {
      Status status = openings[index].get();
      if (status || rooms[index]->pulse().set_aside) continue;
      if (openings.size() == 1) return status;
      return Error{fmt::format("room {}: {}", settings_.rooms[index].name, status.error().message)};
    }
    admin_->restore_rooms(*hall_);
    hall_->reopen_on_demand_rooms();
    return {};
  }

  Status start_agones() {
    if (!settings_.agones) return {};
    const Result<HostAndPort> sidecar = agones_sidecar(environment_);
    if (!sidecar) return sidecar.error();
    agones_.emplace(*sidecar, settings_, *control_, log_, [this](const HostAndPort& address) {
      if (site_) site_->suggest_public_address(address);
    });
    return {};
  }

  void announce_start() const {
    for (const std::string& line : settings_.warnings) log_.warning(line);
    if (!settings_.admin_token.empty() && !http_) log_.warning("the admin API needs --http, so it is off");
    log_.info("server started", {{"version", version()},
                                 {"game", settings_.rooms.front().game},
                                 {"rooms", hall_->rooms().size()},
                                 {"key", identity_.key}});
    std::string lines = fmt::format("listening on {}\n", identity_.address);
    if (http_) {
      const HostAndPort address{settings_.http->host, static_cast<std::uint16_t>(http_->port())};
      lines += fmt::format("status page at http://{}/\n", address.to_string());
    }
    if (site_) lines += fmt::format("play at {}\n", site_->link());
    std::fputs(lines.c_str(), stdout);
    std::fflush(stdout);
  }

  void advertise() {
    if (!settings_.discovery) return;
    const HostedRoomSettings& main_room = settings_.rooms.front();
    gateway_->advertise({.name = settings_.name,
                         .game = main_room.game,
                         .players = static_cast<std::uint16_t>(hall_->players()),
                         .max_players = static_cast<std::uint16_t>(settings_.room.max_clients),
                         .needs_password = !main_room.password.empty()});
  }

  void tidy() {
    hall_->tidy(Clock::now());
    if (state_) state_->audit(Clock::now());
    if (notice_) notice_->show(*hall_, Clock::now());
    advertise();
    // Under Agones it is the sidecar that ends a drained server, with SIGTERM.
    if (hall_->draining() && hall_->vacant() && !agones_) shut_down(EndReason::room_closed, "drained");
    stop_if_done();
  }

  void shut_down(EndReason reason, std::string_view cause) {
    if (hall_->shutting_down()) return;
    log_.info("shutting down", {{"cause", cause}});
    watchdog_.arm(exit_limit);
    stopping_since_ = Clock::now();
    // Whoever left just before must not be saved as absent.
    gateway_->catch_up();
    hall_->shut_down(reason);
    stop_if_done();
  }

  void stop_if_failed() {
    if (!check_rooms(*hall_)) shut_down(EndReason::restarting, "failure");
  }

  void stop_if_done() {
    if (hall_->shutting_down() && (hall_->all_ended() || Clock::now() > stopping_since_ + rooms_limit)) loop_.stop();
  }

  Status finish() {
    hall_->send_mail();
    gateway_->shut_down("the server is shutting down");
    const Status ended = hall_->check_ended();
    Status written = factory_->finish_writing(stopping_since_ + disk_limit);
    if (const Status kept = state_ ? state_->finish(stopping_since_ + disk_limit) : Status(); written) written = kept;
    const ServerReport report = control_->report_here();
    log_.info("server stopped", {{"ticks", report.all_ticks().times.count()}, {"peak_clients", report.peak_clients}});
    if (!settings_.report.empty()) {
      if (Status status = write_file(settings_.report, bytes_of(report_json(report))); !status) return status;
    }
    if (!ended || !written) return ended ? written : ended;
    if (notice_) return check_rooms(*hall_);
    const auto failed = [](const RoomReport& room) { return room.pulse.state == RoomState::failed; };
    if (report.rooms.empty() || !std::ranges::all_of(report.rooms, failed)) return {};
    return Error{fmt::format("room {} failed: {}", report.rooms.front().name, report.rooms.front().failure)};
  }

  const Settings& settings_;
  const Environment& environment_;
  std::span<const GameDefinition> games_;
  ExitWatchdog& watchdog_;
  ServerReport identity_;
  Instant stopping_since_;
  std::optional<WatchNotice> notice_;

  // Each of these uses only those above it.
  Log log_;
  Disk disk_;
  std::optional<StateFolder> state_;
  EventLoop loop_;
  std::optional<StopRequests> stop_requests_;
  std::optional<WebSite> site_;
  std::unique_ptr<Gateway> gateway_;
  std::optional<RoomFactory> factory_;
  std::optional<Hall> hall_;
  std::optional<ServerControl> control_;
  std::optional<AdminApi> admin_;
  std::unique_ptr<HttpServer> http_;
  std::unique_ptr<HttpServer> web_;
  std::optional<Agones> agones_;
};

}  // namespace

CommandOutcome serve(const Settings& settings, const Environment& environment, std::span<const GameDefinition> games,
                     ExitWatchdog& watchdog) {
  return RunningServer(settings, environment, games, watchdog).run();
}

}  // namespace tickhall::detail
