#include "storage/saver.hpp"

#include <algorithm>
#include <array>
#include <atomic>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "recording/chunk_file.hpp"
#include "recording/save_file.hpp"
#include "storage/match_files.hpp"
#include "room/room.hpp"

namespace tickhall::detail {
namespace {

using std::filesystem::path;

/// The newest first.
std::array<path, 2> save_paths(const SaveSettings& settings) {
  const std::string name = file_name_part(settings.room);
  return {settings.folder / (name + ".save"), settings.folder / (name + ".previous.save")};
}

Status write_save(const SaveSettings& settings, SaveFile& save) {
  save.match.build = this_build();
  const Result<Bytes> bytes = encode_save(save);
  if (!bytes) return bytes.error();
  const auto [newest, previous] = save_paths(settings);
  // Until the new one is whole, the previous one is what a start finds.
  std::error_code ignored;
  std::filesystem::rename(newest, previous, ignored);
  return replace_file(newest, *bytes, Readers::owner_only);
}

Result<path> set_aside(const path& save, std::string_view why) {
  std::error_code code;
  path kept;
  for (std::int64_t time = seconds_since_1970(); kept.empty() || std::filesystem::exists(kept, code); ++time) {
    kept = fmt::format("{}.{}-{}", save.string(), why, time_for_file_name(time));
  }
  std::filesystem::rename(save, kept, code);
  if (code) return Error{fmt::format("cannot set {} aside: {}", quote(save.generic_string()), code.message())};
  return kept;
}

/// Options count as the game understands them, so spelling out a default changes nothing.
bool has_same_options(const RecordingHeader& saved, const Simulation& asked) {
  if (saved.options == asked.settings().options) return true;
  const Result<std::unique_ptr<Simulation>> before = Simulation::create(asked.definition(), settings_of(saved));
  return before && (*before)->options_in_force() == asked.options_in_force();
}

/// In what the saved match differs from the one asked for, or null.
const char* other_setting(const RecordingHeader& saved, const Simulation& asked) {
  const MatchSettings& match = asked.settings();
  if (saved.game != asked.definition().name) return "another game";
  if (saved.level != (match.level ? std::optional(match.level->text) : std::nullopt)) return "another level";
  if (saved.tick_rate != match.tick_rate) return "another tick rate";
  return has_same_options(saved, asked) ? nullptr : "other options";
}

std::vector<SeatClaim> claims_of(const SaveFile& save) {
  std::vector<SeatClaim> claims;
  for (const SaveFile::Claim& saved : save.claims) {
    SeatClaim& claim = claims.emplace_back();
    std::copy_n(saved.token_hash.begin(), std::min(saved.token_hash.size(), claim.token_hash.size()),
                claim.token_hash.begin());
    std::ranges::transform(saved.seats, claim.seats.begin(), [](std::uint32_t seat) { return SeatId{seat}; });
  }
  return claims;
}

class RoomSaver final : public Saver {
 public:
  RoomSaver(SaveSettings settings, std::shared_ptr<DiskWorker> worker)
      : worker_(std::move(worker)), shared_(std::make_shared<Shared>()) {
    shared_->settings = std::move(settings);
  }

  const SaverStatus& status() const override { return shared_->status; }

  void after_step(Room& room, const TickInput& /*input*/) override {
    const std::int64_t interval = shared_->settings.interval.count() * room.simulation().settings().tick_rate;
    // A slow disk makes saves rarer, and never makes them pile up.
    if (++unsaved_ticks_ >= interval && shared_->waiting == 0) save_now(room, {});
  }

  void on_shut_down(Room& room) override { save_now(room, {}); }

  void save_now(Room& room, std::function<void(const Status&)> done) override {
    unsaved_ticks_ = 0;
    const Simulation& simulation = room.simulation();
    SaveFile save{describe_match(simulation, shared_->settings.room), simulation.tick(), {}, simulation.save()};
    for (const SeatClaim& claim : room.claims()) {
      SaveFile::Claim& saved = save.claims.emplace_back();
      saved.token_hash.assign(claim.token_hash.begin(), claim.token_hash.end());
      for (const SeatId seat : claim.seats) saved.seats.push_back(static_cast<std::uint32_t>(seat));
    }
    ++shared_->waiting;
    worker_->post([shared = shared_, worker = worker_.get(), save = std::move(save), done = std::move(done)]() mutable {
      const Status written = write_save(shared->settings, save);
      // One line when saving starts to fail, and one when it works again.
      if (std::exchange(shared->failing, !written) != !written) {
        worker->log(written ? DiskWorker::Severity::note : DiskWorker::Severity::problem,
                    written ? "saving works again" : "the world is not being saved: " + written.error().message);
      }
      ++(written ? shared->status.saves : shared->status.failures);
      --shared->waiting;
      if (done) done(written);
    });
  }

 private:
  struct Shared {
    SaveSettings settings;
    SaverStatus status;
    std::atomic<int> waiting = 0;
    bool failing = false;
  };

  std::shared_ptr<DiskWorker> worker_;
  std::shared_ptr<Shared> shared_;
  std::int64_t unsaved_ticks_ = 0;
};

}  // namespace

Result<ResumedMatch> resume_match(const GameDefinition& game, const MatchSettings& match, const SaveSettings& settings,
                                  const DiskWorker::Log& log) {
  using enum DiskWorker::Severity;
  if (const Status ready = prepare_folder(settings.folder); !ready) return ready.error();
  // First, so that a mistyped option is refused before any save is set aside for it.
  Result<std::unique_ptr<Simulation>> fresh = Simulation::create(game, match);
  if (!fresh) return fresh.error();

  for (const path& file : save_paths(settings)) {
    if (std::error_code ignored; !std::filesystem::exists(file, ignored)) continue;
    const std::string name = quote(file.generic_string());
    // One that cannot even be opened may be whole, and to start afresh would lose its match.
    if (const Result<ChunkFile> opened = ChunkFile::open(file); !opened) return opened.error();
    const Result<SaveFile> save = read_save(file);
    if (!save && has_later_format(file))
      return Error{fmt::format("cannot resume from {}: {}", name, save.error().message)};
    const char* other = save ? other_setting(save->match, **fresh) : nullptr;
    std::string fault = !save              ? "is damaged: " + save.error().message
                        : other != nullptr ? fmt::format("was saved with {}", other)
                                           : "";
    if (fault.empty()) {
      Result<std::unique_ptr<Simulation>> simulation = Simulation::create(game, settings_of(save->match));
      if (!simulation) return simulation.error();
      const Result<LoadReport> loaded = (*simulation)->load(save->checkpoint);
      if (loaded) {
        for (const std::string& lost : loaded->dropped)
          log(problem, fmt::format("{} holds {}, which this game no longer has", name, lost));
        log(note, fmt::format("resumed from {} at tick {}", name, save->tick.value));
        return ResumedMatch{*std::move(simulation), claims_of(*save), true};
      }
      fault = "does not load: " + loaded.error().message;
    }
    const Result<path> kept = set_aside(file, other != nullptr ? "other" : "damaged");
    if (!kept) return kept.error();
    log(problem, fmt::format("{} {}; it is kept as {}", name, fault, quote(kept->generic_string())));
  }
  return ResumedMatch{*std::move(fresh)};
}

void remove_saves(const SaveSettings& settings) {
  std::error_code ignored;
  for (const path& file : save_paths(settings)) std::filesystem::remove(file, ignored);
}

std::shared_ptr<Saver> Saver::create(SaveSettings settings, std::shared_ptr<DiskWorker> worker) {
  return std::make_shared<RoomSaver>(std::move(settings), std::move(worker));
}

}  // namespace tickhall::detail
