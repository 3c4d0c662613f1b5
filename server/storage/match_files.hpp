// What recordings and saves have in common on the server: their folder, their names and the match that they describe.
#pragma once

#include <filesystem>
#include <string>

#include "game/simulation.hpp"
#include "recording/contents.hpp"
#include "schema/field_digests.hpp"

namespace tickhall::detail {

/// Makes the folder and tries writing in it.
Status prepare_folder(const std::filesystem::path& folder);

/// Part of a file name that is safe anywhere and differs for each text: other than a-z, 0-9, - and _ become %XX.
std::string file_name_part(std::string_view text);

/// Such as "20261225-114900", in UTC.
std::string time_for_file_name(std::int64_t seconds);

std::int64_t seconds_since_1970();

/// The version, and a hash of the running program. The first call reads the program's file.
const std::string& this_build();

/// Without the build, descriptors and assets.
RecordingHeader describe_match(const Simulation& simulation, std::string room);
/// All of a recording's header but the build. `parcels` gets the assets that the game has loaded.
RecordingHeader describe_recording(Simulation& simulation, std::string room, ByteView descriptors,
                                   const FieldDigests& digests, std::vector<SharedParcel>& parcels);
MatchSettings settings_of(const RecordingHeader& header);

}  // namespace tickhall::detail
