#include "hall/room_factory.hpp"

#include <algorithm>
#include <set>
#include <thread>

#include "base/files.hpp"
#include "base/text.hpp"
#include "game/simulation.hpp"
#include "import/imported.hpp"
#include "protocol/secrets.hpp"
#include "room/profile_writer.hpp"
#include "storage/recorder.hpp"
#include "storage/saver.hpp"

namespace tickhall::detail {
namespace {

/// A save that has waited for this many intervals counts as failing.
constexpr int intervals_of_patience = 3;
constexpr std::size_t max_level_bytes = std::size_t{4} << 20;

/// Saves and recordings hold it, so for an editor's file that is large or no text it is only a hash.
Result<std::string> level_text(const std::filesystem::path& file) {
  if (kind_of_file(file.string()) == FileKind::other) return read_text_file(file, max_level_bytes);
  const Result<Bytes> bytes = read_file(file, max_art_bytes);
  if (!bytes) return bytes.error();
  const bool whole = bytes->size() <= max_level_bytes && !text_of(*bytes).starts_with("glTF");
  return whole ? normalise_text(text_of(*bytes)) : hex_of(digest_of(*bytes));
}

/// Beyond this many, the parts of a tick that are not shared take most of its time.
constexpr unsigned most_hands = 8;

unsigned hands_for(const Settings& settings) {
  const unsigned cores = std::min(std::thread::hardware_concurrency(), most_hands);
  return settings.workers == 0 ? cores : std::min(cores, static_cast<unsigned>(settings.workers));
}

RoomSettings room_settings(const HostedRoomSettings& room, Crew& crew, ProfileStore& profiles,
                           const Sanctions& sanctions, DownloadRate& downloads) {
  return {.name = room.name,
          .password = room.password,
          .max_clients = room.max_clients,
          .snapshot_rate = room.snapshot_rate,
          .budget_kilobits = room.budget,
          .grace = std::chrono::seconds(room.grace_seconds),
          .crew = &crew,
          .profiles = &profiles,
          .sanctions = &sanctions,
          .downloads = &downloads,
          .failure_reason = room.failure_reason()};
}

}  // namespace

Result<MatchSettings> match_settings(const HostedRoomSettings& room) {
  MatchSettings match{.options = room.options,
                      .seed = room.seed.value_or(random_number()),
                      .tick_rate = room.tick_rate,
                      .option_origins = room.option_origins};
  if (room.level.empty()) return match;
  Result<std::string> text = level_text(room.level);
  if (!text) return text.error();
  match.level = LevelFile{room.level.string(), *std::move(text)};
  return match;
}

OpenRoom::OpenRoom(std::unique_ptr<Room> room, std::shared_ptr<Recorder> recorder, std::shared_ptr<Saver> saver)
    : room_(std::move(room)), recorder_(std::move(recorder)), saver_(std::move(saver)) {
  if (recorder_) room_->add_observer(recorder_);
  if (saver_) room_->add_observer(saver_);
}

StorageStatus OpenRoom::storage() const {
  StorageStatus status;
  if (recorder_) {
    status.recording = recorder_->status().stopped ? RecordingState::stopped : RecordingState::on;
    status.recorded_bytes = recorder_->status().bytes;
    status.recording_failures = recorder_->status().failures;
  }
  if (saver_) {
    const SaveStatus saving = saver_->status();
    status.saves = saving.saves;
    status.failed_saves = saving.failures;
    status.save_failing = saving.failing;
    status.last_good_save = saving.last_good;
  }
  return status;
}

void OpenRoom::save(std::function<void(const Status&)> done) {
  if (!saver_) return done(Error{"room " + room_->settings().name + " is not saved"});
  saver_->save_now(*room_, std::move(done));
}

void OpenRoom::rest() {
  if (recorder_) recorder_->rest();
  if (saver_) saver_->save(*room_);
}

void OpenRoom::audit() {
  if (saver_) saver_->audit(*room_);
}

struct RoomFactory::State {
  State(const Settings& all, std::span<const GameDefinition> known, Disk& files, const Log& lines)
      : settings(all), games(known), disk(files), log(lines) {
    if (!settings.record.empty())
      recordings.emplace(disk, settings.record, static_cast<std::uint64_t>(settings.record_cap) * 1'000'000, log);
    if (!settings.state.empty()) saves.emplace(disk, intervals_of_patience * save_interval(), log);
  }

  std::chrono::seconds save_interval() const { return std::chrono::seconds(settings.save_seconds); }

  /// Saves of on-demand rooms expire, so they are kept apart from those of rooms that may return to the config.
  SavePlace place_of(const std::string& room, RoomOrigin origin) const {
    return {settings.state / (origin == RoomOrigin::on_demand ? "saves/on-demand" : "saves"), room};
  }

  CrashRecord crashes_of(const std::string& room, RoomOrigin origin) const {
    return {disk, settings.state, place_of(room, origin)};
  }

  Result<ResumedMatch> start_match(const HostedRoomSettings& room, RoomOrigin origin, CrashScene& scene) {
    const auto game = std::ranges::find(games, room.game, &GameDefinition::name);
    invariant(game != games.end(), "settings name only known games");
    const Result<MatchSettings> match = match_settings(room);
    if (!match) return match.error();
    scene.seed = match->seed;
    if (saves && room.saved) {
      const SavePlace place = place_of(room.name, origin);
      if (const Status settled = saves->settle(place); !settled) return settled.error();
      return resume_match(*game, *match, place, disk, log,
                          room.watched.empty() ? OtherLevel::starts_anew : OtherLevel::is_an_edit);
    }
    Result<std::unique_ptr<Simulation>> simulation = Simulation::create(*game, *match);
    if (!simulation) return simulation.error();
    return ResumedMatch{*std::move(simulation)};
  }

  const Settings& settings;
  std::span<const GameDefinition> games;
  Disk& disk;
  Log log;
  Crew crew{hands_for(settings)};
  Sanctions sanctions;
  DownloadRate downloads{settings.download_megabits};
  ProfileStore profiles{settings.state.empty() ? settings.state : settings.state / profiles_file,
                        [this](std::function<void()> job) { profile_worker.post({}, std::move(job)); }, log};
  DiskWorker profile_worker{1, log};
  std::optional<Recordings> recordings;
  std::optional<Saves> saves;
};

RoomFactory::RoomFactory(const Settings& settings, std::span<const GameDefinition> games, Disk& disk, const Log& log)
    : state_(std::make_unique<State>(settings, games, disk, log)) {}

RoomFactory::~RoomFactory() = default;

ProfileStore& RoomFactory::profiles() const { return state_->profiles; }
Sanctions& RoomFactory::sanctions() const { return state_->sanctions; }

std::optional<Error> RoomFactory::review_crashes(const std::string& room, RoomOrigin origin) const {
  // Under `watch`, it is that which decides what to try next.
  if (!state_->saves || !state_->settings.room.watched.empty()) return std::nullopt;
  return state_->crashes_of(room, origin).review(state_->log);
}

Status RoomFactory::start_afresh(const std::string& room, RoomOrigin origin) const {
  if (!state_->saves) return {};
  const SavePlace place = state_->place_of(room, origin);
  const auto set_both_aside = [&]() -> Status {
    // The older first, so that a failure leaves the newest match in place.
    for (const std::filesystem::path& file : {place.previous(), place.newest()}) {
      if (const auto kept = set_aside(state_->disk, file, "reset"); !kept) return kept.error();
    }
    return {};
  };
  // Play that cannot be written is given up only once the reset is known to work, and may be written until then.
  if (!state_->saves->settle(place)) {
    if (Status status = set_both_aside(); !status) return status;
    state_->saves->give_up(place);
  }
  const Status status = set_both_aside();
  return status ? state_->crashes_of(room, origin).forgive() : status;
}

Result<std::unique_ptr<OpenRoom>> RoomFactory::open(const HostedRoomSettings& room, RoomOrigin origin,
                                                    MessageSink& sink, CrashScene& scene) const {
  scene = {.room = room.name};
  if (state_->saves) {
    scene.notes = state_->crashes_of(room.name, origin).notes();
    scene.build = this_build();
  }
  Result<ResumedMatch> match = state_->start_match(room, origin, scene);
  if (!match) return match.error();
  scene.seed = match->simulation->settings().seed;
  scene.tick = match->simulation->tick();

  std::shared_ptr<Saver> saver;
  if (state_->saves && room.saved) {
    saver =
        std::make_shared<Saver>(*state_->saves, state_->place_of(room.name, origin), state_->save_interval(), *match);
  }
  // This also finds a database that cannot be used, before anyone plays for nothing.
  const bool has_profiles = !match->simulation->profile_types().empty();
  Result<std::vector<HeldProfile>> held =
      has_profiles ? state_->profiles.restore(room.game, match->profiles) : std::vector<HeldProfile>();
  if (!held) return held.error();
  Result<std::unique_ptr<Room>> created =
      Room::create(std::move(match->simulation),
                   room_settings(room, state_->crew, state_->profiles, state_->sanctions, state_->downloads), sink,
                   match->claims, *std::move(held));
  if (!created) return created.error();
  if (has_profiles && !saver)
    (*created)->add_observer(std::make_shared<ProfileWriter>(state_->profiles, state_->save_interval()));
  std::shared_ptr<Recorder> recorder;
  if (state_->recordings && room.recorded) {
    recorder = Recorder::create(*state_->recordings, {std::chrono::seconds(state_->settings.record_seconds)});
  }
  return std::make_unique<OpenRoom>(*std::move(created), std::move(recorder), std::move(saver));
}

std::vector<std::string> RoomFactory::saved_on_demand_rooms() const {
  if (!state_->saves) return {};
  std::set<std::string> names;
  const Status listed = state_->disk.list(
      state_->place_of({}, RoomOrigin::on_demand).folder, ".save", [&](const auto& file, const FileFacts&) {
        // The second stem takes ".previous" off.
        if (const Result<std::string> name = parse_room_name(file.stem().stem().string())) names.insert(*name);
      });
  if (!listed) state_->log.warning("cannot list the on-demand rooms", {{"cause", listed.error().message}});
  return {names.begin(), names.end()};
}

Status RoomFactory::finish_writing(Instant deadline) const {
  Status saved = state_->saves ? state_->saves->finish(deadline) : Status();
  state_->profiles.tidy();
  state_->profile_worker.drain(deadline);
  if (saved) saved = state_->profiles.check_stored();
  if (state_->recordings && !state_->recordings->drain(deadline)) {
    state_->log.warning("the disk is too slow, so recordings lack their last moments");
  }
  return saved;
}

void RoomFactory::discard_save(const std::string& room, RoomOrigin origin) const {
  if (state_->saves) state_->saves->discard(state_->place_of(room, origin));
}

void RoomFactory::tidy(Instant now) const {
  if (state_->saves) state_->saves->tidy(now);
  state_->profiles.tidy();
}

void RoomFactory::hurry() const {
  if (state_->saves) state_->saves->hurry();
}

std::size_t RoomFactory::unwritten_saves() const { return state_->saves ? state_->saves->unwritten() : 0; }

}  // namespace tickhall::detail
