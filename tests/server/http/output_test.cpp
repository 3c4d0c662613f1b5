// What users type stays text in logs, JSON and metrics.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hall/report.hpp"
#include "http/metrics.hpp"
#include "http/status_json.hpp"
#include "log/log.hpp"

namespace tickhall::detail {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::string_view awkward_name = "<script>\"\\";

ServerReport sample_report() {
  const auto connection = static_cast<ConnectionId>(7);
  RoomReport room{.name = "main", .game = "balls", .failure = "a secret path"};
  room.details.players.push_back({.name = std::string(awkward_name), .score = 3, .connection = connection});
  room.details.systems.push_back({.name = "say \"hi\"\n", .total = std::chrono::milliseconds(500)});
  room.ticks.times.add(std::chrono::microseconds(900));
  room.ticks.times.add(std::chrono::microseconds(1100));
  ServerReport report{.rooms = {room}};
  report.clients[connection].address = {IpAddress::v4(192, 0, 2, 7), 5000};
  report.refusals["full"] = 2;
  report.network.refused_full = 3;
  return report;
}

TEST(LogLine, StaysOneLineWhateverAFieldHolds) {
  const std::vector<LogField> fields{{"name", awkward_name}, {"room", "main"}, {"note", "a\nb\xff"}, {"client", 7}};
  const LogEntry entry{LogLevel::warning, "joined", fields};
  EXPECT_EQ(format_log_line(LogFormat::text, "T", entry),
            R"(T warning joined name="<script>\"\\" room=main note="a\x0ab\xff" client=7)");
  EXPECT_EQ(
      format_log_line(LogFormat::json, "T", entry),
      R"({"time":"T","level":"warning","message":"joined","name":"<script>\"\\","room":"main","note":"a\nb\ufffd","client":7})");
}

TEST(StatusJson, ShowsAddressesAndFailuresOnlyToTheAdmin) {
  const std::string open = status_json(sample_report(), StatusReader::anyone);
  EXPECT_THAT(open, HasSubstr(R"("name":"<script>\"\\")"));
  EXPECT_THAT(open, Not(HasSubstr("192.0.2.7")));
  EXPECT_THAT(open, Not(HasSubstr("secret")));
  EXPECT_THAT(status_json(sample_report(), StatusReader::admin),
              testing::AllOf(HasSubstr("192.0.2.7:5000"), HasSubstr("secret")));
}

TEST(Metrics, EscapeLabelsAndAddUpBuckets) {
  const std::string text = metrics_text(sample_report());
  EXPECT_THAT(text, HasSubstr(R"(tickhall_system_seconds_total{room="main",system="say \"hi\"\n"} 0.5)"
                              "\n"));
  EXPECT_THAT(text, HasSubstr("tickhall_tick_duration_seconds_bucket{room=\"main\",le=\"0.0005\"} 0\n"
                              "tickhall_tick_duration_seconds_bucket{room=\"main\",le=\"0.001\"} 1\n"
                              "tickhall_tick_duration_seconds_bucket{room=\"main\",le=\"0.002\"} 2\n"));
  EXPECT_THAT(text, HasSubstr("tickhall_refusals_total{reason=\"full\"} 5\n"));
  EXPECT_THAT(text, Not(HasSubstr("script")));
}

}  // namespace
}  // namespace tickhall::detail
