// The loaded assets of a recording, which lie in its own chunks or in a folder beside it that many recordings share.
#pragma once

#include <map>

#include "parcels/parcel_cache.hpp"

namespace tickhall::detail {

/// Up to so many bytes of them are put into each recording.
inline constexpr std::uint64_t max_parcel_bytes_in_recording = std::uint64_t{512} << 10;

inline std::filesystem::path parcel_folder_of(const std::filesystem::path& recordings) { return recordings / "assets"; }

/// Those of the catalogue that can be found, each checked against its hash. `cache` may be null.
std::map<Digest, SharedParcel> find_recorded_parcels(const std::filesystem::path& recording, const Catalogue& catalogue,
                                                     ParcelCache* cache);

/// False also for a file that is no recording.
bool needs_parcel_folder(const std::filesystem::path& recording);

/// Copies it, as far as its chunks are whole, and adds the parcels that it lacks. The copy plays anywhere.
Status pack_recording(const std::filesystem::path& recording, const std::filesystem::path& copy);

}  // namespace tickhall::detail
