// Starts the real server and client, and reads what the client writes.
#pragma once

#include <functional>
#include <string>
#include <thread>
#include <vector>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/text.hpp"
#include "support/process.hpp"

namespace tickhall::test {

using Json = nlohmann::json;

inline Arguments joined(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

struct LocalServer {
  explicit LocalServer(const Arguments& arguments = {}, const std::string& game = "balls",
                       const std::string& port = "0")
      : process("tickhall-server", joined({"--game", game, "--bind", "127.0.0.1", "--port", port}, arguments)) {}

  Process process;
  std::string address = process.wait_for_address();
};

/// A headless client that runs until it is stopped. Tests wait on what its trace shows, never on the clock.
class TracedClient {
 public:
  TracedClient(const Arguments& arguments, std::string_view pad_script)
      : process("tickhall-client", joined({"--headless", "--pad-script", folder_.write("moves.pad", pad_script),
                                           "--trace", folder_ / "trace", "--dump", folder_ / "dump"},
                                          arguments)) {}

  /// Reads on until a frame satisfies `wanted`.
  testing::AssertionResult shows(const std::function<bool(const Json&)>& wanted) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    for (bool running = true; running && std::chrono::steady_clock::now() < deadline;) {
      running = process.running();
      const std::string text = text_in(folder_ / "trace");
      const std::vector<std::string_view> lines = detail::split(text, '\n');
      while (frames.size() + 1 < lines.size()) {
        if (wanted(frames.emplace_back(Json::parse(lines[frames.size()])))) return testing::AssertionSuccess();
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    return testing::AssertionFailure() << (frames.empty() ? "no frame" : frames.back().dump()) << process.errors();
  }

  Json dump() const { return Json::parse(text_in(folder_ / "dump")); }

 private:
  ScratchFolder folder_;

 public:
  Process process;
  std::vector<Json> frames;
};

/// Null if the frame does not show that player.
inline Json player_in(const Json& frame, std::string_view name) {
  for (const Json& player : frame["players"]) {
    if (player["name"] == name) return player;
  }
  return nullptr;
}

inline bool any_frame(const Json& /*frame*/) { return true; }

inline constexpr std::string_view join_with_one_pad = "0 0 plug\n0 0 a 1\n0 0 a 0\n";

/// Lines of a pad script that tap pad 0's buttons in turn, far enough apart for a screen to see each.
inline std::string taps(const Arguments& buttons, double from = 0.1) {
  std::string script;
  for (const std::string& button : buttons) {
    const std::string line = std::to_string(from += 0.1) + " 0 " + button;
    script.append(line).append(" 1\n").append(line).append(" 0\n");
  }
  return script;
}

}  // namespace tickhall::test
