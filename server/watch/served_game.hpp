// The server that `watch` keeps running. It runs copies of the built program, so that the next build can replace that,
// and so that the last good one is still there to go back to.
#pragma once

#include "base/tool.hpp"
#include "config/settings.hpp"

namespace tickhall::detail {

class ServedGame {
 public:
  /// A new build that fails sooner than this is taken back.
  static constexpr std::chrono::seconds probation{5};

  /// `arguments` make a server with these settings, which have a `state`. `scratch` is a folder of its own.
  ServedGame(Settings settings, std::vector<std::string> arguments, std::filesystem::path scratch);
  ~ServedGame();
  ServedGame(const ServedGame&) = delete;
  ServedGame& operator=(const ServedGame&) = delete;

  /// Moves the match to this program. If that cannot even set its game up, the old server is left alone.
  Status reload(const std::filesystem::path& program, bool rebuilt);

  struct Upset {
    std::string cause;
    std::string remedy;
  };
  /// Call it often. It passes the server's log on, and recovers from a failure.
  std::optional<Upset> tend();

  /// Players are shown it until it is replaced. Empty for none.
  void show(std::string_view line) const;

  /// It ended by itself, and well.
  bool finished() const { return finished_; }
  /// For a client on this machine. Empty until a server has listened.
  const std::string& address() const { return address_; }

 private:
  std::filesystem::path notice_file() const { return scratch_ / "notice"; }
  Status try_set_up(const std::filesystem::path& copy) const;
  Status start();
  void pin_ports(std::string_view output);
  void pass_log_on();
  void keep_saves();
  std::string recover();

  Settings settings_;
  std::vector<std::string> arguments_;
  std::filesystem::path scratch_;
  std::optional<Tool> server_;
  std::filesystem::path current_;
  std::filesystem::path previous_;  ///< The last before it that never failed.
  bool current_has_failed_ = false;
  /// Until then the saves are kept as they were before the new build, which may drop or spoil what is in them.
  Instant probation_ends_;
  std::map<std::filesystem::path, Bytes> kept_saves_;
  Instant started_;
  std::optional<Instant> restart_at_;
  Duration restart_pause_{};
  std::string last_line_;
  std::string address_;
  bool finished_ = false;
};

}  // namespace tickhall::detail
