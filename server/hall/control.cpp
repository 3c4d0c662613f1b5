#include "hall/control.hpp"

#include <fmt/format.h>

#include "platform/platform.hpp"

namespace tickhall::detail {
namespace {

constexpr std::chrono::milliseconds survey_patience{250};

void add_rooms_and_usage(ServerReport& report, const Hall::Rooms& rooms) {
  for (const auto& room : rooms) report.rooms.push_back(room->report());
  report.time = Clock::now();
  report.cpu = process_cpu_time();
  report.memory_bytes = resident_bytes();
  report.peak_memory_bytes = peak_resident_bytes();
}

}  // namespace

Status ServerControl::await(std::future<Status> asked, Duration patience) const {
  return wait(asked, Clock::now() + patience) ? asked.get() : Error{"the room is not responding"};
}

Result<Hall::Rooms> ServerControl::rooms() const {
  return on_loop([](Hall& hall, Gateway&) -> Result<Hall::Rooms> { return hall.rooms(); });
}

ServerReport ServerControl::describe_server() const {
  ServerReport report = identity_;
  report.uptime = Clock::now() - started_;
  report.network = gateway_.counters();
  report.links = gateway_.link_summary();
  hall_.describe(report);
  return report;
}

Result<ServerReport> ServerControl::survey() const {
  const Result<Hall::Rooms> all = rooms();
  if (!all) return all.error();
  std::vector<std::future<Status>> answers;
  for (const auto& room : *all) answers.push_back(room->refresh());
  const Instant deadline = Clock::now() + survey_patience;
  for (const std::future<Status>& answer : answers) wait(answer, deadline);

  // The rooms are listed again together with the totals of former ones, so that none is counted twice.
  using Both = std::pair<ServerReport, Hall::Rooms>;
  Result<Both> both =
      on_loop([this](Hall& hall, Gateway&) -> Result<Both> { return Both(describe_server(), hall.rooms()); });
  if (!both) return both.error();
  add_rooms_and_usage(both->first, both->second);
  return std::move(both->first);
}

ServerReport ServerControl::report_here() const {
  ServerReport report = describe_server();
  add_rooms_and_usage(report, hall_.rooms());
  return report;
}

Status ServerControl::healthy() const {
  const auto all = on_loop([](Hall& hall, Gateway&) { return Result(hall.working_rooms()); });
  if (!all) return all.error();
  for (const auto& room : *all) {
    const RoomPulse pulse = room->pulse();
    const Duration silence = Clock::now() - pulse.progress;
    if (pulse.busy && silence > (pulse.state == RoomState::starting ? opening_stall : room_stall)) {
      return Error{
          fmt::format("room {} has stalled for {} s", room->settings().name, silence / std::chrono::seconds(1))};
    }
  }
  return {};
}

Status ServerControl::ready() const {
  if (Status status = healthy(); !status) return status;
  return on_loop([](Hall& hall, Gateway&) -> Status {
    if (hall.shutting_down()) return Error{"the server is shutting down"};
    return hall.draining() ? Error{"the server is draining"} : Status();
  });
}

}  // namespace tickhall::detail
