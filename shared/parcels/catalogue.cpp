#include "parcels/catalogue.hpp"

#include <algorithm>
#include <map>

#include "wire/catalogue_generated.h"

namespace tickhall::detail {

void Shipment::add(std::string name, SharedParcel parcel, ParcelRole role) {
  catalogue.push_back({std::move(name), parcel->hash, static_cast<std::uint32_t>(parcel->bytes.size()), role});
  parcels.push_back(std::move(parcel));
}

std::uint64_t bytes_of_parcels(const Catalogue& catalogue) {
  std::map<Digest, std::uint32_t> sizes;
  for (const CatalogueEntry& entry : catalogue) sizes[entry.hash] = std::max(sizes[entry.hash], entry.size);
  std::uint64_t total = 0;
  for (const auto& [hash, size] : sizes) total += size;
  return total;
}

Bytes encode_catalogue(const Catalogue& catalogue) {
  if (catalogue.empty()) return {};
  flatbuffers::FlatBufferBuilder builder;
  std::vector<flatbuffers::Offset<wire::CatalogueEntry>> entries;
  for (const auto& [name, hash, size, role] : catalogue) {
    const auto named = name.empty() ? 0 : builder.CreateString(name);
    entries.push_back(wire::CreateCatalogueEntry(builder, named, builder.CreateVector(hash.data(), hash.size()), size,
                                                 static_cast<wire::ParcelRole>(role)));
  }
  builder.Finish(wire::CreateCatalogueListDirect(builder, &entries));
  return {builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()};
}

Result<Catalogue> decode_catalogue(ByteView bytes) {
  // The descriptors and the blob have limits of their own, which together are below this.
  constexpr std::size_t beside_art = std::size_t{32} << 20;
  const Error damaged{"the list of the game's assets is damaged"};
  Catalogue catalogue;
  if (bytes.empty()) return catalogue;
  // The verifier judges alignment from the buffer's start, so that must be aligned.
  const Bytes aligned(bytes.begin(), bytes.end());
  flatbuffers::Verifier verifier(aligned.data(), aligned.size(), 8, max_catalogue_entries + 1);
  if (!wire::VerifyCatalogueListBuffer(verifier)) return damaged;
  for (const wire::CatalogueEntry* entry : *wire::GetCatalogueList(aligned.data())->entries()) {
    if (flatbuffers::VectorLength(entry->name()) > max_parcel_name || entry->hash()->size() != sizeof(Digest) ||
        entry->size() == 0 || entry->role() > wire::ParcelRole::MAX)
      return damaged;
    catalogue.push_back(
        {flatbuffers::GetString(entry->name()), {}, entry->size(), static_cast<ParcelRole>(entry->role())});
    std::ranges::copy(*entry->hash(), catalogue.back().hash.begin());
  }
  if (bytes_of_parcels(catalogue) > max_art_bytes + beside_art) return Error{"the game's assets are too large"};
  return catalogue;
}

}  // namespace tickhall::detail
