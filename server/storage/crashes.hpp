// What is kept when a game brings the whole process down, and the rule that stops it from doing so for ever.
//
// The crashing thread adds a line to STATE/crashes/ROOM.txt:
//   time=1798520400 build=0.1.0+5f0c4a1e77d2b903 tick=5400 seed=42 cause=SIGSEGV system=open doors
#pragma once

#include <optional>

#include "log/log.hpp"
#include "storage/disk.hpp"
#include "storage/save_place.hpp"

namespace tickhall::detail {

inline constexpr std::string_view crashes_folder = "crashes";
/// Crashes further apart than this are not a loop, and the room is worth another try.
inline constexpr std::chrono::seconds crash_loop_span = std::chrono::hours(24);

/// From now on, a crash is written to stderr in the log's format, and noted for the room that was running.
void report_room_crashes(LogFormat format);

/// All that a report says of a room, gathered beforehand.
struct CrashScene {
  /// While it lasts, a crash on this thread is that room's.
  class Entered {
   public:
    explicit Entered(const CrashScene& scene);
    ~Entered();
    Entered(const Entered&) = delete;
    Entered& operator=(const Entered&) = delete;
  };

  std::string room;
  std::filesystem::path notes;  ///< Empty if nothing is kept.
  std::string build;
  std::uint64_t seed = 0;
  Tick tick;  ///< The one that is being computed.
};

struct CrashNote {
  std::int64_t time = 0;  ///< Seconds since 1970.
  std::string build;
  Tick tick;
  std::uint64_t seed = 0;
  std::string cause;
  std::string system;  ///< Empty if none was running.
};

/// Lines that are cut short or make no sense are left out.
std::vector<CrashNote> parse_crash_notes(std::string_view text);

/// One room's files in the folder of crashes. Each call waits for the disk.
class CrashRecord {
 public:
  CrashRecord(Disk& disk, const std::filesystem::path& state, SavePlace place)
      : disk_(disk), folder_(state / crashes_folder), place_(std::move(place)) {}

  std::filesystem::path notes() const { return folder_ / (file_name_part(place_.room) + ".txt"); }

  /// Before a room opens. It keeps a copy of the save that led to the last crash, and says why the room must stay shut
  /// if this build has crashed in it twice within a day.
  std::optional<Error> review(const Log& log) const;
  /// Sets the notes aside, so that the room may open again.
  Status forgive() const;

 private:
  void keep_save(const CrashNote& crash, const Log& log) const;

  Disk& disk_;
  std::filesystem::path folder_;
  SavePlace place_;
};

}  // namespace tickhall::detail
