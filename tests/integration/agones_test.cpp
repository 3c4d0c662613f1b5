// The server against a stand-in for the Agones sidecar's REST API.
#include <atomic>
#include <mutex>

#include <gtest/gtest.h>

#include "integration/web_hosting.hpp"

namespace tickhall::test {
namespace {

constexpr const char* ready_server = R"({"status": {"state": "Ready", "address": "192.0.2.5",
    "ports": [{"name": "web", "port": 7301}, {"name": "game", "port": 7302}]}})";

class SidecarStandIn {
 public:
  std::string variable() const { return "AGONES_SDK_HTTP_PORT=" + std::to_string(server_->port()); }

  int calls(const std::string& line) {
    const std::scoped_lock lock(mutex_);
    return calls_[line];
  }

  std::atomic<bool> started = true;
  std::atomic<bool> allocated = false;

 private:
  detail::HttpResponse answer(const detail::HttpRequest& request) {
    const std::scoped_lock lock(mutex_);
    ++calls_[request.method + " " + request.path + " " + request.body];
    if (!started) return {503};
    if (request.body == R"({"count":"2"})") return {400, R"({"message": "out of range: capacity 1"})"};
    if (request.path != "/gameserver") return {200, "{}"};
    return {200, allocated ? R"({"status": {"state": "Allocated"}})" : ready_server};
  }

  std::mutex mutex_;
  std::map<std::string, int> calls_;
  std::unique_ptr<detail::HttpServer> server_ = *detail::HttpServer::start(
      {"127.0.0.1", 0}, [this](const detail::HttpRequest& request) { return answer(request); });
};

const std::string ready_call = "POST /ready {}";
const std::string health_call = "POST /health {}";
const std::string shutdown_call = "POST /shutdown {}";

std::string count_call(int players) {
  return R"(PATCH /v1beta1/counters/players {"count":")" + std::to_string(players) + "\"}";
}

TEST(Agones, RetriesUntilTheSidecarIsUpAndEndsOnceAnAllocatedServerEmpties) {
  SidecarStandIn sidecar;
  sidecar.started = false;
  Hosted server({"--agones"}, {sidecar.variable()});
  ASSERT_TRUE(server.until([&] { return sidecar.calls(ready_call) > 0; }));
  EXPECT_EQ(sidecar.calls(health_call), 0);
  sidecar.started = sidecar.allocated = true;
  ASSERT_TRUE(server.until([&] { return sidecar.calls(count_call(0)) == 1; }));

  Client& ann = server.join("ann");
  ASSERT_TRUE(server.until([&] { return sidecar.calls(count_call(1)) == 1; }));
  EXPECT_EQ(sidecar.calls(shutdown_call), 0);
  ann.leave();
  ASSERT_TRUE(server.until([&] { return sidecar.calls(shutdown_call) == 1; }));
  EXPECT_EQ(sidecar.calls(count_call(0)), 2);
  EXPECT_GE(sidecar.calls(health_call), 3);
  EXPECT_TRUE(server.process.running());
  EXPECT_EQ(server.process.stop(), 0);
}

TEST(Agones, ARefusedCountIsLogged) {
  SidecarStandIn sidecar;
  Hosted server({"--agones"}, {sidecar.variable()});
  server.join("ann");
  server.join("bob");
  EXPECT_TRUE(server.until([&] { return server.process.errors().find("capacity 1") != std::string::npos; }));
}

TEST(Agones, BrowsersAreSentToThePortThatTheClusterChose) {
  SidecarStandIn sidecar;
  WebHosted server({"--agones"}, sidecar.variable());
  EXPECT_TRUE(
      server.until([&] { return server.candidates("192.0.2.1") == std::vector<std::string>{"192.0.2.5 7302"}; }));
}

TEST(Agones, TheFleetLeavesTheSidecarsPortsAlone) {
  const std::string fleet = text_in(source_path("deploy/agones/fleet.yaml"));
  const std::string setting = R"(TICKHALL_HTTP, value: "0.0.0.0:)";
  ASSERT_NE(fleet.find(setting), std::string::npos);
  const int port = std::stoi(fleet.substr(fleet.find(setting) + setting.size()));
  EXPECT_TRUE(port != 8080 && port != 9357 && port != 9358);
}

TEST(Agones, AnEmptyServerStaysUntilItIsAllocatedAndNobodyComes) {
  SidecarStandIn sidecar;
  Hosted server({"--agones", "--room-timeout", "0.1"}, {sidecar.variable()});
  ASSERT_TRUE(server.until([&] { return sidecar.calls(health_call) >= 3; }));
  EXPECT_EQ(sidecar.calls(shutdown_call), 0);
  sidecar.allocated = true;
  EXPECT_TRUE(server.until([&] { return sidecar.calls(shutdown_call) == 1; }));
  EXPECT_EQ(sidecar.calls(ready_call), 1);
}

}  // namespace
}  // namespace tickhall::test
