// Where a client keeps parcels between visits. It is only a help: what it gives is checked, and what it fails to keep
// is fetched again.
#pragma once

#include <optional>

#include "parcels/catalogue.hpp"

namespace tickhall::detail {

class ParcelCache {
 public:
  virtual ~ParcelCache() = default;

  /// Nothing while it is still looking, so ask again. No bytes if it has none.
  virtual std::optional<Bytes> find(const CatalogueEntry& entry) = 0;
  virtual void keep(const Parcel& parcel) = 0;
};

std::filesystem::path parcel_file(const std::filesystem::path& folder, const Digest& hash);

/// One file for each parcel. Past `cap` bytes, those that were used longest ago go. Several clients may share it.
std::shared_ptr<ParcelCache> make_folder_cache(std::filesystem::path folder, std::uint64_t cap);

}  // namespace tickhall::detail
