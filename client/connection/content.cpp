#include "connection/content.hpp"

#include <set>

#include "schema/descriptor_codec.hpp"

namespace tickhall::detail {

MatchContent::MatchContent(Catalogue catalogue, ArtWanted wanted, const MatchContent* earlier)
    : catalogue_(std::move(catalogue)), unpacks_(wanted != ArtWanted::none) {
  const ParcelRole last = wanted == ArtWanted::all      ? ParcelRole::music
                          : wanted == ArtWanted::shapes ? ParcelRole::shapes
                                                        : ParcelRole::blob;
  for (std::size_t index = 0; index < catalogue_.size(); ++index) {
    const CatalogueEntry& entry = catalogue_[index];
    if (entry.role > last) continue;
    unopened_.push_back(static_cast<std::uint16_t>(index));
    bytes_needed_ += entry.role != ParcelRole::music ? entry.size : 0;
    if (earlier != nullptr && earlier->held_.contains(entry.hash)) held_.insert(*earlier->held_.find(entry.hash));
  }
  std::ranges::stable_sort(unopened_, {}, [&](std::uint16_t index) { return catalogue_[index].role; });
}

std::vector<std::uint16_t> MatchContent::lacking() const {
  std::vector<std::uint16_t> places;
  std::set<Digest> listed;
  for (const std::uint16_t index : unopened_) {
    if (!held_.contains(catalogue_[index].hash) && listed.insert(catalogue_[index].hash).second)
      places.push_back(index);
  }
  return places;
}

Status MatchContent::open(const CatalogueEntry& entry, const SharedParcel& parcel) {
  if (parcel->bytes.size() != entry.size) return Error{"an asset does not have the size that was announced"};
  bytes_held_ += entry.role != ParcelRole::music ? entry.size : 0;
  if (entry.role > ParcelRole::blob) return load_parcel(*assets.pack, entry, parcel);
  if (entry.role == ParcelRole::blob ? blob_ != nullptr : &entry != catalogue_.data())
    return Error{"the list of the game's assets is damaged"};
  if (entry.role == ParcelRole::blob) {
    blob_ = parcel;
    if (unpacks_) assets.unpack(blob());
    return {};
  }
  Result<std::vector<Descriptor>> descriptors = decode_descriptors(parcel->bytes);
  if (!descriptors) return descriptors.error();
  std::vector<Descriptor> replicated;
  for (Descriptor& one : *descriptors) (one.duty == Duty::command ? commands : replicated).push_back(std::move(one));
  schema = FrameSchema::adopt(std::move(replicated));
  return {};
}

Status MatchContent::take(std::span<const SharedParcel> parcels) {
  for (const SharedParcel& parcel : parcels) held_[parcel->hash] = parcel;
  Status status;
  std::erase_if(unopened_, [&](std::uint16_t index) {
    const auto found = held_.find(catalogue_[index].hash);
    if (found != held_.end() && status) status = open(catalogue_[index], found->second);
    return found != held_.end();
  });
  return status;
}

float MatchContent::share_held(std::uint64_t more) const {
  return std::min(static_cast<float>(bytes_held_ + more) / static_cast<float>(bytes_needed_), 1.0F);
}

}  // namespace tickhall::detail
