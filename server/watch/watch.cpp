#include "watch/watch.hpp"

#include <algorithm>
#include <atomic>
#include <thread>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "watch/build.hpp"
#include "watch/project_files.hpp"
#include "watch/served_game.hpp"

namespace tickhall::detail {
namespace {

constexpr std::chrono::milliseconds watch_period{5};

void tell_user(const std::string& line) {
  fmt::print("{}\n", line);
  std::fflush(stdout);
}

bool has_display() {
  const Environment environment = process_environment();
  const auto is_set = [&](const char* name) { return environment.contains(name) && !environment.at(name).empty(); };
  return !program_suffix().empty() || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
}

/// Those that the server reads whatever their names.
std::vector<std::filesystem::path> named_files(const WatchPlan& plan) {
  std::vector<std::filesystem::path> files{plan.config};
  for (const HostedRoomSettings& room : plan.settings.rooms) files.push_back(room.level);
  return files;
}

ProjectFiles files_of(const WatchPlan& plan) {
  std::vector<std::filesystem::path> roots = named_files(plan);
  roots.emplace_back(".");
  return {std::move(roots), {plan.build, plan.settings.state, plan.settings.record, plan.settings.report}};
}

class Watcher {
 public:
  Watcher(WatchPlan plan, std::filesystem::path cmake, const std::filesystem::path& scratch)
      : plan_(std::move(plan)),
        cmake_(std::move(cmake)),
        scratch_(scratch),
        files_(files_of(plan_)),
        game_(plan_.settings, plan_.arguments, scratch) {}

  ~Watcher() {
    // Asked and not killed: CMake then ends its compilers, and the client says goodbye.
    if (builder_) builder_->stop();
    if (client_) client_->stop();
  }
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;

  CommandOutcome run() {
    const StopRequests stop_requests([this] { stopping_ = true; });
    tell_user("Building. From now on the match is reloaded whenever a file changes; Ctrl+C stops.");
    for (; !stopping_ && !game_.finished(); std::this_thread::sleep_for(watch_period)) {
      Status status = note_changes();
      if (status) status = builder_ ? follow_build() : start_build();
      if (!status) return job_failed(status.error());
      if (const std::optional<ServedGame::Upset> upset = stopping_ ? std::nullopt : game_.tend()) {
        // Such as for a port that is in use, which no edit would mend.
        if (game_.address().empty()) return job_failed({"the server cannot start: " + upset->cause});
        complain(fmt::format("The game failed. {} {}", upset->remedy, upset->cause));
      }
      follow_client();
    }
    return {};
  }

 private:
  void complain(const std::string& line) {
    game_.show(line);
    fmt::print(stderr, "{}\n", one_line(line));
    complaint_ = line;
  }

  Status note_changes() {
    const Result<std::vector<std::filesystem::path>> changed = files_.poll(Clock::now());
    if (!changed) return changed.error();
    bool told = false;
    for (const std::filesystem::path& file : *changed) {
      std::error_code ignored;
      const auto is_it = [&](const std::filesystem::path& named) {
        return std::filesystem::equivalent(named, file, ignored);
      };
      const bool data = is_game_data(file) || std::ranges::any_of(named_files(plan_), is_it);
      // Any other file matters only if the build says so. It may well be where this program's own output goes.
      if (data || is_source(file)) {
        if (!std::exchange(told, true))
          tell_user(one_line(std::filesystem::proximate(file, ignored).generic_string()) + " has changed");
        if (!wants_news_) changed_at_ = Clock::now();
        wants_news_ = true;
      }
      data_changed_ |= data;
      wants_build_ = true;
    }
    return {};
  }

  Status start_build() {
    if (!std::exchange(wants_build_, false)) return {};
    if (!wants_news_) changed_at_ = Clock::now();
    configuring_ = !is_configured(plan_.build);
    if (!configuring_ && plan_.program.empty()) plan_.program = usual_server(plan_.build);
    return assign(
        Tool::start(cmake_,
                    configuring_ ? configure_arguments(plan_.build) : build_arguments(plan_.build, plan_.program),
                    scratch_ / "build"),
        builder_);
  }

  Status follow_build() {
    const std::optional<int> status = builder_->exit_status();
    if (!status || stopping_) return {};
    const std::string output = builder_->take_output() + builder_->take_errors();
    builder_.reset();
    if (*status == 0 && (configuring_ || wants_build_)) {
      wants_build_ = true;
      return {};
    }
    const bool asked = std::exchange(wants_news_, false);
    std::error_code code;
    if (*status != 0) {
      // Ctrl+C reaches the build too, and maybe sooner.
      std::this_thread::sleep_for(10 * watch_period);
      const std::string line = "The build failed. " + first_error_in(output, std::filesystem::current_path(code));
      if (stopping_ || (!asked && line == complaint_)) return {};
      fmt::print(stderr, "{}", output);
      complain(line);
      return {};
    }
    if (output.find("warning") != std::string::npos) fmt::print(stderr, "{}", output);
    const auto built = std::filesystem::last_write_time(plan_.program, code);
    if (code)
      return Error{fmt::format("the build has made no {}; name the server with --program",
                               quote(plan_.program.generic_string()))};
    const bool is_new = std::exchange(built_, built) != built;
    rebuilt_ |= is_new;
    if (is_new || data_changed_ || (asked && !complaint_.empty())) {
      reload();
    } else if (asked) {
      tell_user("The server is as it was.");
    }
    return {};
  }

  void reload() {
    const Instant built_at = Clock::now();
    const bool first = game_.address().empty();
    data_changed_ = false;
    if (const Status reloaded = game_.reload(plan_.program, rebuilt_); !reloaded)
      return complain("The game cannot start. " + reloaded.error().message);
    rebuilt_ = false;
    complaint_.clear();
    if (first) return open_client();
    tell_user(fmt::format("Reloaded in {:.2f} s, of which the build took {:.2f} s",
                          Seconds(Clock::now() - changed_at_).count(), Seconds(built_at - changed_at_).count()));
  }

  void open_client() {
    if (!plan_.opens_client || game_.address().empty()) return;
    const std::filesystem::path program = find_program("tickhall-client");
    std::vector<std::string> arguments{game_.address()};
    if (const std::string& password = plan_.settings.rooms.front().password; !password.empty())
      arguments.push_back("--password=" + password);
    const Status opened = !has_display() ? Error{"there is no display"}
                          : program.empty()
                              ? Error{"tickhall-client is not installed"}
                              : assign(Tool::start(program, std::move(arguments), scratch_ / "client"), client_);
    if (!opened) tell_user("No client is opened, since " + opened.error().message);
  }

  void follow_client() {
    const std::optional<int> status = client_ ? client_->exit_status() : std::nullopt;
    if (!status) return;
    fmt::print(stderr, "{}", client_->take_errors());
    client_.reset();
    if (*status == 0) stopping_ = true;
  }

  WatchPlan plan_;
  std::filesystem::path cmake_;
  std::filesystem::path scratch_;
  ProjectFiles files_;
  ServedGame game_;
  std::optional<Tool> builder_;
  std::optional<Tool> client_;
  std::atomic<bool> stopping_ = false;

  bool wants_build_ = true;
  bool configuring_ = false;
  /// Somebody has saved a file and is waiting to hear.
  bool wants_news_ = true;
  bool data_changed_ = false;
  /// The built program is not the one that is served.
  bool rebuilt_ = false;
  /// What players are being shown.
  std::string complaint_;
  Instant changed_at_;
  std::optional<std::filesystem::file_time_type> built_;
};

}  // namespace

CommandOutcome watch_project(WatchPlan plan) {
  if (std::error_code ignored; !std::filesystem::exists("CMakeLists.txt", ignored))
    return bad_input({"there is no CMakeLists.txt here; run watch in a project's folder, which `new` makes"});
  std::filesystem::path cmake = find_program("cmake");
  if (cmake.empty()) return job_failed({"cmake is not installed, or not on the PATH"});
  TemporaryFolder scratch;
  if (const Status made = scratch.make(); !made) return job_failed(made.error());
  if (plan.settings.state.empty()) {
    plan.settings.state = scratch.path() / "state";
    plan.arguments.insert(plan.arguments.end(), {"--state", plan.settings.state.string()});
  }
  return Watcher(std::move(plan), std::move(cmake), scratch.path()).run();
}

}  // namespace tickhall::detail
