#include "watch/served_game.hpp"

#include <thread>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/text.hpp"

namespace tickhall::detail {
namespace {

constexpr std::chrono::seconds longest_set_up{60};
constexpr std::size_t longest_notice = 200;

void discard(std::filesystem::path& file) {
  if (std::error_code ignored; !file.empty()) std::filesystem::remove(std::exchange(file, {}), ignored);
}

void mirror_folder(const std::filesystem::path& from, const std::filesystem::path& to) {
  std::error_code ignored;
  std::filesystem::remove_all(to, ignored);
  std::filesystem::copy(from, to, std::filesystem::copy_options::recursive, ignored);
}

/// A server's last line on stderr, without its own name or the log's time.
std::string cause_in(std::string_view errors, const std::filesystem::path& program, int status) {
  std::string_view line = split(trim(errors), '\n').back();
  if (const std::size_t crash = line.find("the server crashed"); crash != std::string_view::npos)
    line.remove_prefix(crash);
  if (const std::size_t name = line.find(": ");
      line.starts_with(program.stem().string()) && name != std::string_view::npos)
    line.remove_prefix(name + 2);
  return line.empty() ? fmt::format("it ended with status {}", status) : std::string(line);
}

/// Waits until it has ended, or `done` holds. False if that takes too long.
bool await(Tool& tool, const std::function<bool()>& done) {
  for (const Instant deadline = Clock::now() + longest_set_up; Clock::now() < deadline;) {
    if (tool.exit_status() || done()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return false;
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
  const std::string shown =
      plain.size() <= longest_notice ? plain : fmt::format("{}...", utf8_prefix(plain, longest_notice - 3));
  static_cast<void>(replace_file(notice_file(), bytes_of(shown), Readers::anyone, Outlast::crash));
}

Status ServedGame::try_set_up(const std::filesystem::path& copy) const {
  std::vector<std::string> arguments = arguments_;
  arguments.insert(arguments.end(),
                   {"--bind", "127.0.0.1", "--port", "0", "--discovery=false", "--agones=false", "--web", "off",
                    "--http", "off", "--state", "", "--record", "", "--report", "", "--duration", "0"});
  Result<Tool> trial = Tool::start(copy, std::move(arguments), scratch_ / "trial");
  if (!trial) return trial.error();
  if (!await(*trial, [] { return false; }))
    return Error{fmt::format("the set-up did not end in {} s", longest_set_up.count())};
  return trial->exit_status() == 0 ? Status() : Error{cause_in(trial->take_errors(), copy, *trial->exit_status())};
}

Status ServedGame::reload(const std::filesystem::path& program) {
  // Beside the original, where a server looks for its assets and its page.
  std::filesystem::path copy;
  for (int number = 1; copy.empty() || copy == current_ || copy == previous_; ++number)
    copy = program.parent_path() / fmt::format("{}-watched-{}{}", program.stem().string(), number, program_suffix());
  std::error_code code;
  std::filesystem::remove(copy, code);
  std::filesystem::copy_file(program, copy, code);
  if (Status fit = code ? file_error("copy", program, code) : try_set_up(copy); !fit) {
    discard(copy);
    return fit;
  }

  if (server_) server_->stop();
  pass_log_on();
  if (!std::exchange(current_has_failed_, false)) std::swap(previous_, current_);
  discard(current_);
  current_ = copy;
  show({});
  return start();
}

Status ServedGame::start() {
  mirror_folder(settings_.state / "saves", scratch_ / "saves");
  std::vector<std::string> arguments = arguments_;
  arguments.insert(arguments.end(), {"--watched", notice_file().string()});
  server_.reset();
  last_line_.clear();
  Result<Tool> server = Tool::start(current_, std::move(arguments), scratch_ / "server");
  if (!server) return server.error();
  server_ = *std::move(server);
  std::string output;
  await(*server_, [&] { return (output += server_->take_output()).find("listening on ") != std::string::npos; });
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
    if (line.starts_with("listening on ")) {
      arguments_.insert(arguments_.end(), {"--port", std::string(port)});
      const std::string_view bound = line.substr(line.rfind(' ') + 1);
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
  current_has_failed_ = true;
  if (Clock::now() - started_ >= probation) return "The match goes on from its last save.";
  // What it saved may be spoiled too.
  mirror_folder(scratch_ / "saves", settings_.state / "saves");
  if (previous_.empty()) return {};
  discard(current_);
  std::swap(current_, previous_);
  current_has_failed_ = false;
  return "The previous build plays on.";
}

std::optional<ServedGame::Upset> ServedGame::tend() {
  const std::optional<int> status = server_ ? server_->exit_status() : std::nullopt;
  pass_log_on();
  if (!status) return std::nullopt;
  server_.reset();
  finished_ = *status == 0;
  if (finished_) return std::nullopt;
  Upset upset{cause_in(last_line_, current_, *status)};
  upset.remedy = recover();
  if (upset.remedy.empty() || !start()) upset.remedy = "The match is kept until the next change.";
  return upset;
}

}  // namespace tickhall::detail
