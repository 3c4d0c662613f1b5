#include "hall/room_factory.hpp"

#include <algorithm>
#include <thread>

#include "base/files.hpp"
#include "game/simulation.hpp"
#include "protocol/secrets.hpp"
#include "storage/recorder.hpp"
#include "storage/saver.hpp"

namespace tickhall::detail {
namespace {

constexpr std::size_t max_level_bytes = std::size_t{4} << 20;

Result<MatchSettings> match_settings(const HostedRoomSettings& room) {
  MatchSettings match{.options = room.options,
                      .seed = room.seed.value_or(random_number()),
                      .tick_rate = room.tick_rate,
                      .option_origins = room.option_origins};
  if (room.level.empty()) return match;
  Result<std::string> text = read_text_file(room.level, max_level_bytes);
  if (!text) return text.error();
  match.level = LevelFile{room.level.string(), *std::move(text)};
  return match;
}

/// Beyond this many, the parts of a tick that are not shared take most of its time.
constexpr unsigned most_hands = 8;

unsigned hands_for(const Settings& settings) {
  const unsigned cores = std::min(std::thread::hardware_concurrency(), most_hands);
  return settings.workers == 0 ? cores : std::min(cores, static_cast<unsigned>(settings.workers));
}

RoomSettings room_settings(const HostedRoomSettings& room, Crew& crew) {
  return {.name = room.name,
          .password = room.password,
          .max_clients = room.max_clients,
          .snapshot_rate = room.snapshot_rate,
          .budget_kilobits = room.budget,
          .grace = std::chrono::seconds(room.grace_seconds),
          .crew = &crew};
}

DiskWorker::Log disk_log(const Log& log) {
  return [log](DiskWorker::Severity severity, const std::string& line) {
    severity == DiskWorker::Severity::problem ? log.warning(line) : log.info(line);
  };
}

}  // namespace

OpenRoom::OpenRoom(std::unique_ptr<Room> room, std::shared_ptr<Recorder> recorder, std::shared_ptr<Saver> saver)
    : room_(std::move(room)), recorder_(std::move(recorder)), saver_(std::move(saver)) {
  if (recorder_) room_->add_observer(recorder_);
  if (saver_) room_->add_observer(saver_);
}

StorageStatus OpenRoom::storage() const {
  StorageStatus status;
  if (recorder_) {
    status.recording = recorder_->status().failed ? RecordingState::stopped : RecordingState::on;
    status.recorded_bytes = recorder_->status().bytes;
  }
  if (saver_) {
    status.saves = saver_->status().saves;
    status.failed_saves = saver_->status().failures;
  }
  return status;
}

void OpenRoom::save(std::function<void(const Status&)> done) {
  if (!saver_) return done(Error{"room " + room_->settings().name + " is not saved"});
  saver_->save_now(*room_, std::move(done));
}

void OpenRoom::rest() {
  if (recorder_) recorder_->flush();
  if (saver_) saver_->save_now(*room_);
}

struct RoomFactory::State {
  /// Saves of on-demand rooms expire, so they are kept apart from those of rooms that may return to the config.
  std::filesystem::path save_folder(RoomOrigin origin) const {
    return settings.state / (origin == RoomOrigin::on_demand ? "saves/on-demand" : "saves");
  }

  SaveSettings save_settings(const std::string& room, RoomOrigin origin) const {
    return {save_folder(origin), room, std::chrono::seconds(settings.save_seconds)};
  }

  Result<ResumedMatch> start_match(const HostedRoomSettings& room, RoomOrigin origin, bool saved) const {
    const auto game = std::ranges::find(games, room.game, &GameDefinition::name);
    invariant(game != games.end(), "settings name only known games");
    const Result<MatchSettings> match = match_settings(room);
    if (!match) return match.error();
    if (saved) {
      // An earlier room of this name may have left its last save, or its removal, in the queue.
      saves->drain();
      return resume_match(*game, *match, save_settings(room.name, origin), log);
    }
    Result<std::unique_ptr<Simulation>> simulation = Simulation::create(*game, *match);
    if (!simulation) return simulation.error();
    return ResumedMatch{*std::move(simulation)};
  }

  Result<std::shared_ptr<Recorder>> make_recorder(const HostedRoomSettings& room) const {
    if (!recordings || !room.recorded) return std::shared_ptr<Recorder>();
    return Recorder::create({.folder = settings.record,
                             .file_length = std::chrono::seconds(settings.record_seconds),
                             .folder_bytes = static_cast<std::uint64_t>(settings.record_cap) * 1'000'000},
                            recordings);
  }

  const Settings& settings;
  std::span<const GameDefinition> games;
  DiskWorker::Log log;
  std::unique_ptr<Crew> crew = std::make_unique<Crew>(hands_for(settings));
  std::shared_ptr<DiskWorker> recordings = settings.record.empty() ? nullptr : std::make_shared<DiskWorker>(log);
  std::shared_ptr<DiskWorker> saves = settings.state.empty() ? nullptr : std::make_shared<DiskWorker>(log);
};

RoomFactory::RoomFactory(const Settings& settings, std::span<const GameDefinition> games, const Log& log)
    : state_(std::make_unique<State>(State{settings, games, disk_log(log)})) {}

RoomFactory::~RoomFactory() = default;

Result<std::unique_ptr<OpenRoom>> RoomFactory::open(const HostedRoomSettings& room, RoomOrigin origin,
                                                    MessageSink& sink) const {
  const bool saved = state_->saves && room.saved;
  Result<ResumedMatch> match = state_->start_match(room, origin, saved);
  if (!match) return match.error();
  Result<std::unique_ptr<Room>> created =
      Room::create(std::move(match->simulation), room_settings(room, *state_->crew), sink, match->claims);
  if (!created) return created.error();
  Result<std::shared_ptr<Recorder>> recorder = state_->make_recorder(room);
  if (!recorder) return recorder.error();
  return std::make_unique<OpenRoom>(
      *std::move(created), *std::move(recorder),
      saved ? Saver::create(state_->save_settings(room.name, origin), state_->saves) : nullptr);
}

void RoomFactory::discard_save(const std::string& room, RoomOrigin origin) const {
  if (state_->saves) state_->saves->post([settings = state_->save_settings(room, origin)] { remove_saves(settings); });
}

std::vector<std::string> RoomFactory::saved_on_demand_rooms() const {
  std::vector<std::string> names;
  if (!state_->saves) return names;
  for (const std::filesystem::path& file : list_files(state_->save_folder(RoomOrigin::on_demand), ".save")) {
    // The second stem takes ".previous" off.
    const Result<std::string> name = parse_room_name(file.stem().stem().string());
    if (name && std::ranges::count(names, *name) == 0) names.push_back(*name);
  }
  return names;
}

void RoomFactory::finish_writing() const {
  if (state_->saves) state_->saves->drain();
  if (state_->recordings) state_->recordings->drain();
}

}  // namespace tickhall::detail
