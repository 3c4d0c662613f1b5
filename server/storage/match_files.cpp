#include "storage/match_files.hpp"

#include <algorithm>
#include <ctime>

#include <fmt/format.h>
#include <xxhash.h>

#include <tickhall/version.hpp>

#include "assets/pack.hpp"
#include "base/calendar.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "platform/platform.hpp"

namespace tickhall::detail {

Status prepare_folder(const std::filesystem::path& folder) {
  std::error_code code;
  std::filesystem::create_directories(folder, code);
  if (!code && !may_write(folder)) code = {errno, std::generic_category()};
  if (!code) return {};
  return Error{
      fmt::format("cannot write to {} as {}: {}", quote(folder.generic_string()), describe_user(), code.message())};
}

std::string file_name_part(std::string_view text) {
  std::string part;
  for (const unsigned char byte : text) {
    const bool plain = (byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9') || byte == '-' || byte == '_';
    part += plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return part;
}

std::string time_for_file_name(std::int64_t seconds) {
  const CalendarTime time = calendar_time(std::chrono::sys_seconds(std::chrono::seconds(seconds)));
  return fmt::format("{:04}{:02}{:02}-{:02}{:02}{:02}", time.year, time.month, time.day, time.hour, time.minute,
                     time.second);
}

std::int64_t seconds_since_1970() { return std::time(nullptr); }

const std::string& this_build() {
  static const std::string build = [] {
    const Result<Bytes> program = read_file(program_path(), std::size_t{1} << 30);
    return fmt::format("{}+{:016x}", version(), program ? XXH3_64bits(program->data(), program->size()) : 0);
  }();
  return build;
}

RecordingHeader describe_match(const Simulation& simulation, std::string room) {
  const MatchSettings& settings = simulation.settings();
  return {.game = std::string(simulation.definition().name),
          .room = std::move(room),
          .started = seconds_since_1970(),
          .tick_rate = settings.tick_rate,
          .seed = settings.seed,
          .options = settings.options,
          .level = settings.level ? std::optional(settings.level->text) : std::nullopt,
          .level_name = settings.level ? settings.level->name : ""};
}

RecordingHeader describe_recording(Simulation& simulation, std::string room, ByteView descriptors,
                                   const FieldDigests& digests, std::vector<SharedParcel>& parcels) {
  RecordingHeader header = describe_match(simulation, std::move(room));
  header.descriptors.assign(descriptors.begin(), descriptors.end());
  header.digested = digests.keys();
  header.arranged = simulation.tick() == Tick{} && !simulation.untouched();
  const AssetStore& assets = store_of(simulation.assets());
  if (assets.blob()) header.assets = assets.blob()->bytes;
  Shipment loaded = assets.pack().shipment();
  header.catalogue = std::move(loaded.catalogue);
  parcels = std::move(loaded.parcels);
  std::ranges::sort(parcels, {}, &Parcel::hash);
  parcels.erase(std::ranges::unique(parcels).begin(), parcels.end());
  return header;
}

MatchSettings settings_of(const RecordingHeader& header) {
  return {header.options, header.level ? std::optional(LevelFile{header.level_name, *header.level}) : std::nullopt,
          header.seed, header.tick_rate};
}

}  // namespace tickhall::detail
