#include "storage/resume.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "storage/set_up/edits.hpp"

namespace tickhall::detail {
namespace {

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
    claim.player_id = saved.player_id;
    claim.commands_taken = saved.commands_taken;
  }
  return claims;
}

void report_resume(const Log& log, const std::string& name, const SaveFile& save, const EditedMatch& match) {
  for (const std::string& lost : match.loaded.dropped)
    log.warning(fmt::format("{} holds {}, which this game no longer has", name, lost));
  log.info(fmt::format("resumed from {} at tick {}", name, save.tick.value));
  if (const auto [spawned, removed, changed] = match.edits; spawned + removed + changed > 0)
    log.info("applied edits of the set-up", {{"spawned", spawned}, {"removed", removed}, {"changed", changed}});
  if (!match.origin)
    log.info(fmt::format("a set-up of over {} entities is not checked for edits", max_origin_entities));
}

}  // namespace

Result<std::filesystem::path> set_aside(Disk& disk, const std::filesystem::path& file, std::string_view why) {
  for (std::int64_t time = seconds_since_1970();; ++time) {
    std::filesystem::path kept = fmt::format("{}.{}-{}", file.string(), why, time_for_file_name(time));
    const Result<bool> taken = disk.exists(kept);
    if (taken && *taken) continue;
    const Result<bool> renamed = taken ? disk.rename(file, kept) : taken;
    if (!renamed) return renamed.error();
    return kept;
  }
}

Result<ResumedMatch> resume_match(const GameDefinition& game, const MatchSettings& match, const SavePlace& place,
                                  Disk& disk, const Log& log, OtherLevel other_level) {
  // First, so that a mistyped option is refused before any save is set aside for it.
  Result<std::unique_ptr<Simulation>> fresh = Simulation::create(game, match);
  if (!fresh) return fresh.error();

  for (const std::filesystem::path& file : place.both()) {
    const Result<bool> found = disk.exists(file);
    if (found && !*found) continue;
    // One that cannot even be opened may be whole, and to start afresh would lose its match.
    Result<ChunkFile> opened = found ? disk.open(file) : found.error();
    if (!opened) return opened.error();
    const std::string name = quote(file.generic_string());
    Result<SaveFile> save = read_save(*opened);
    if (!save && has_later_format(*opened))
      return Error{fmt::format("cannot resume from {}: {}", name, save.error().message)};
    // Windows renames no file that is open.
    opened = Error{};
    if (save && other_level == OtherLevel::is_an_edit) {
      const RecordingHeader asked = describe_match(**fresh, {});
      save->match.level = asked.level;
      save->match.level_name = asked.level_name;
    }
    const char* other = save ? other_setting(save->match, **fresh) : nullptr;
    std::string fault = !save              ? "is damaged: " + save.error().message
                        : other != nullptr ? fmt::format("was saved with {}", other)
                                           : "";
    if (fault.empty()) {
      Result<std::unique_ptr<Simulation>> simulation = Simulation::create(game, settings_of(save->match));
      if (!simulation) return simulation.error();
      const Result<EditedMatch> loaded = load_with_edits(**simulation, save->checkpoint, save->origin);
      if (loaded) {
        report_resume(log, name, *save, *loaded);
        const std::int64_t now = seconds_since_1970();
        const std::chrono::seconds age(now - std::clamp<std::int64_t>(save->match.started, 0, now));
        const bool up_to_date = file == place.newest() && (!save->origin || save->origin == loaded->origin);
        return ResumedMatch{*std::move(simulation), claims_of(*save), age, up_to_date, save->profiles, loaded->origin};
      }
      fault = "does not load: " + loaded.error().message;
    }
    const Result<std::filesystem::path> kept = set_aside(disk, file, other != nullptr ? "other" : "damaged");
    if (!kept) return kept.error();
    log.warning(fmt::format("{} {}; it is kept as {}", name, fault, quote(kept->generic_string())));
  }
  std::shared_ptr<const MatchOrigin> origin = origin_of(**fresh);
  return ResumedMatch{.simulation = *std::move(fresh), .origin = std::move(origin)};
}

}  // namespace tickhall::detail
