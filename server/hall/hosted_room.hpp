// Runs one Room on the workers: ticks it on time, lets it sleep, and carries work to it from other threads.
#pragma once

#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "config/settings.hpp"
#include "hall/mailbox.hpp"
#include "hall/report.hpp"
#include "hall/room_factory.hpp"
#include "hall/strain.hpp"
#include "hall/tick_schedule.hpp"
#include "hall/workers.hpp"
#include "storage/disk_worker.hpp"

namespace tickhall::detail {

/// What all rooms share. It must outlive them.
struct RoomServices {
  const RoomFactory& factory;
  Workers& workers;
  DiskWorker& openers;  ///< Opening a room reads the disk.
  Mailbox& mailbox;
  Log log;
};

/// Any thread may call it, and no call waits for a tick.
class HostedRoom final : public Job, public std::enable_shared_from_this<HostedRoom> {
 public:
  using Task = std::function<Status(OpenRoom&)>;

  struct Admission {
    Hello hello;
    ClientFacts facts;
  };

  /// Its ticks fall on `tick_origin` plus whole periods.
  HostedRoom(const RoomServices& services, HostedRoomSettings settings, RoomOrigin origin, Instant tick_origin);

  const HostedRoomSettings& settings() const { return settings_; }
  RoomOrigin origin() const { return origin_; }

  /// Runs `task` between two ticks, once the game is set up. If the room has ended, the result is why.
  std::future<Status> ask(Task task);
  /// Brings the report's players and systems up to date.
  std::future<Status> refresh();

  void admit(ConnectionId connection, Admission admission, Instant now);
  /// False if the room is too far behind to take a message. Disconnections are always taken.
  bool deliver(const ConnectionEvent& event);
  void set_draining(bool draining);
  /// Says goodbye to the clients, saves, and closes the recording.
  void close(EndReason reason, bool discard_save);
  /// Ends the match, even one that has failed, and opens a new one. Its clients come back by themselves. What is asked
  /// after this is answered by the new match.
  void reset();

  RoomPulse pulse() const;
  RoomReport report() const;
  std::uint64_t failures() const;

 private:
  struct Request {
    Task task;
    std::promise<Status> result;
  };
  struct Closing {
    EndReason reason;
    bool discard_save;
  };
  struct Arrivals {
    EventBatch events;  ///< Each `connected` stands for the next of `admissions`.
    std::vector<Admission> admissions;
    std::vector<Request> requests;
    std::optional<Closing> closing;
    bool resetting = false;

    bool empty() const { return events.empty() && requests.empty() && !closing && !resetting; }
  };

  void run() override;
  void wake_locked();
  Status work(bool draining);
  void end_for_reset();
  void open_on_this_thread();
  Status open_room();
  void feed_room();
  void turn_away();
  void end(RoomState state, const std::string& cause);
  void publish_details();
  void conclude(Instant began, Duration cpu_before);

  RoomServices services_;
  const HostedRoomSettings settings_;
  const RoomOrigin origin_;
  Alarm alarm_;

  mutable std::mutex mutex_;
  Arrivals inbox_;
  bool draining_ = false;
  RoomReport report_;

  // The rest belongs to whichever thread is running or opening the room.
  Arrivals taken_;
  Mail mail_;
  std::unique_ptr<OpenRoom> open_;
  std::optional<Status> opening_;  ///< How that went, until a run has taken note.
  bool afresh_ = false;
  CrashScene scene_;
  TickSchedule schedule_;
  Strain strain_;
  RoomState state_ = RoomState::starting;
  std::string failure_;
  bool stepped_ = false;
  Instant next_stall_warning_;
};

}  // namespace tickhall::detail
