// The list of a game's parcels, in the format of schemas/catalogue.fbs.
#pragma once

#include <vector>

#include <tickhall/error.hpp>

#include "parcels/parcel.hpp"

namespace tickhall::detail {

inline constexpr std::size_t max_catalogue_entries = 8192;
inline constexpr std::size_t max_parcel_name = 255;
/// Of a game's loaded assets together.
inline constexpr std::size_t max_art_bytes = std::size_t{512} << 20;

enum class ParcelRole : std::uint8_t { descriptors, blob, shapes, looks, music };

struct CatalogueEntry {
  std::string name;
  Digest hash{};
  std::uint32_t size = 0;
  ParcelRole role = ParcelRole::looks;

  friend bool operator==(const CatalogueEntry&, const CatalogueEntry&) = default;
};

/// Several entries may name one parcel.
using Catalogue = std::vector<CatalogueEntry>;

/// A catalogue, and beside each entry its parcel.
struct Shipment {
  Catalogue catalogue;
  std::vector<SharedParcel> parcels;

  void add(std::string name, SharedParcel parcel, ParcelRole role);
};

/// Counts each parcel once.
std::uint64_t bytes_of_parcels(const Catalogue& catalogue);

/// An empty catalogue takes no bytes.
Bytes encode_catalogue(const Catalogue& catalogue);
/// Safe on any bytes.
Result<Catalogue> decode_catalogue(ByteView bytes);

}  // namespace tickhall::detail
