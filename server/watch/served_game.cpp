#include "watch/served_game.hpp"

#include <random>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "room/settings.hpp"

namespace tickhall::detail {
namespace {

constexpr std::size_t max_save_bytes = std::size_t{1} << 31;
/// Well within the minute for which clients wait.
constexpr std::chrono::seconds longest_restart_pause{16};

void discard(std::filesystem::path& file) {
  if (std::error_code ignored; !file.empty()) std::filesystem::remove(std::exchange(file, {}), ignored);
}

/// A server's last line on stderr, without its own name or the log's time.
std::string cause_in(std::string_view errors, const std::filesystem::path& program, int status) {
  const std::string words = last_words(errors, status);
  std::string_view line = words;
  if (const std::size_t crash = line.find("the server crashed"); crash != std::string_view::npos)
    line.remove_prefix(crash);
  if (const std::size_t name = line.find(": ");
      line.starts_with(program.stem().string()) && name != std::string_view::npos)
    line.remove_prefix(name + 2);
  return std::string(line);
}

}  // namespace

ServedGame::ServedGame(Settings settings, std::vector<std::string> arguments, std::filesystem::path scratch)
    : settings_(std::move(settings)), arguments_(std::move(arguments)), scratch_(std::move(scratch)) {}

ServedGame::~ServedGame() {
  if (server_) server_->stop();
  pass_log_on();
  discard(current_);
  discard(previous_);
}

void ServedGame::show(std::string_view line) const {
  const std::string plain = one_line(line);
  const std::string shown = plain.size() <= max_announcement_size
                                ? plain
                                : fmt::format("{}...", utf8_prefix(plain, max_announcement_size - 3));
  static_cast<void>(replace_file(notice_file(), bytes_of(shown), Readers::anyone, Outlast::crash));
}

Status ServedGame::try_set_up(const std::filesystem::path& copy) const {
  std::vector<std::string> arguments = arguments_;
  arguments.insert(arguments.end(),
                   {"--bind", "127.0.0.1", "--port", "0", "--discovery=false", "--agones=false", "--web", "off",
                    "--http", "off", "--state", "", "--record", "", "--report", "", "--duration", "0"});
  Result<Tool> trial = Tool::start(copy, std::move(arguments), scratch_ / "trial");
  if (!trial) return trial.error();
  if (!trial->await([] { return false; }))
    return Error{fmt::format("the set-up did not end in {} s", Tool::patience.count())};
  return trial->exit_status() == 0 ? Status() : Error{cause_in(trial->take_errors(), copy, *trial->exit_status())};
}

Status ServedGame::reload(const std::filesystem::path& program, bool rebuilt) {
  // Beside the original, where a server looks for its assets and its page.
  std::filesystem::path copy = program.parent_path() / fmt::format("{}-watched-{:08x}{}", program.stem().string(),
                                                                   std::random_device()(), program_suffix());
  std::error_code code;
  std::filesystem::copy_file(program, copy, code);
  if (Status fit = code ? file_error("copy", program, code) : try_set_up(copy); !fit) {
    discard(copy);
    return fit;
  }

  if (server_) server_->stop();
  pass_log_on();
  if (rebuilt && !std::exchange(current_has_failed_, false)) std::swap(previous_, current_);
  discard(current_);
  current_ = copy;
  show({});
  kept_saves_.clear();
  if (rebuilt) keep_saves();
  restart_pause_ = {};
  Status started = start();
  probation_ends_ = rebuilt ? Clock::now() + probation : Instant();
  return started;
}

void ServedGame::keep_saves() {
  for (const char* folder : {"saves", "saves/on-demand"}) {
    for (const std::filesystem::path& file : list_files(settings_.state / folder, ".save")) {
      if (Result<Bytes> bytes = read_file(file, max_save_bytes)) kept_saves_[file] = *std::move(bytes);
    }
  }
}

Status ServedGame::start() {
  restart_at_.reset();
  std::vector<std::string> arguments = arguments_;
  arguments.insert(arguments.end(), {"--watched", notice_file().string()});
  server_.reset();
  last_line_.clear();
  Result<Tool> server = Tool::start(current_, std::move(arguments), scratch_ / "server");
  if (!server) return server.error();
  server_ = *std::move(server);
  const std::string output = server_->await_listening();
  started_ = Clock::now();
  if (address_.empty()) pin_ports(output);
  return {};
}

/// Those that the first server chose must stay, or nobody would find the next.
void ServedGame::pin_ports(std::string_view output) {
  for (const std::string_view line : split(output, '\n')) {
    std::string_view port = line.substr(line.rfind(':') + 1);
    if (port.ends_with('/')) port.remove_suffix(1);
    const auto pin = [&](const char* flag, const HostAndPort& asked) {
      const std::string text = asked.to_string();
      arguments_.insert(arguments_.end(), {flag, fmt::format("{}:{}", text.substr(0, text.rfind(':')), port)});
    };
    if (line.starts_with("play at ") && settings_.web && settings_.web->port == 0) pin("--web", *settings_.web);
    if (line.starts_with("status page at ") && settings_.http && settings_.http->port == 0)
      pin("--http", *settings_.http);
    if (const std::string_view bound = listening_address(line); !bound.empty()) {
      arguments_.insert(arguments_.end(), {"--port", std::string(port)});
      address_ = bound.starts_with("0.0.0.0:") || bound.starts_with("[::]:") ? fmt::format("127.0.0.1:{}", port)
                                                                             : std::string(bound);
    }
  }
  fmt::print("{}", output);
  std::fflush(stdout);
}

void ServedGame::pass_log_on() {
  if (!server_) return;
  fmt::print("{}", server_->take_output());
  std::fflush(stdout);
  const std::string errors = server_->take_errors();
  fmt::print(stderr, "{}", errors);
  if (!errors.empty()) last_line_ = errors;
}

std::string ServedGame::recover() {
  const Instant now = Clock::now();
  restart_at_ = now;
  if (std::exchange(probation_ends_, {}) > now && !previous_.empty()) {
    for (const auto& [file, bytes] : kept_saves_) static_cast<void>(replace_file(file, bytes, Readers::owner_only));
    discard(current_);
    std::swap(current_, previous_);
    return "The previous build plays on.";
  }
  current_has_failed_ = true;
  // One that fails again and again is tried less and less often.
  if (now - started_ > probation) restart_pause_ = {};
  restart_at_ = now + restart_pause_;
  restart_pause_ = std::clamp<Duration>(2 * restart_pause_, std::chrono::milliseconds(500), longest_restart_pause);
  return "The match goes on from its last save.";
}

std::optional<ServedGame::Upset> ServedGame::tend() {
  if (const Status started = restart_at_ && Clock::now() >= *restart_at_ ? start() : Status(); !started)
    return Upset{started.error().message, "The match is kept until the next change."};
  const std::optional<int> status = server_ ? server_->exit_status() : std::nullopt;
  pass_log_on();
  if (!status) return std::nullopt;
  server_.reset();
  finished_ = *status == 0;
  if (finished_) return std::nullopt;
  Upset upset{cause_in(last_line_, current_, *status)};
  // One that never listened may have been refused the state, which is then another server's.
  if (!address_.empty()) upset.remedy = recover();
  return upset;
}

}  // namespace tickhall::detail
