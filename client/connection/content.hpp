// What a client has made of a room's parcels.
#pragma once

#include "assets/pack.hpp"
#include "frame/frame_schema.hpp"

namespace tickhall::detail {

/// Which loaded assets a client has a use for.
enum class ArtWanted : std::uint8_t { none, shapes, all };

class MatchContent {
 public:
  /// It takes what it can from `earlier`, which may be null.
  MatchContent(Catalogue catalogue, ArtWanted wanted, const MatchContent* earlier);

  const Catalogue& catalogue() const { return catalogue_; }
  /// Places in the catalogue, one for each hash, with music last.
  std::vector<std::uint16_t> lacking() const;
  /// Opens these, and any that it has taken over.
  Status take(std::span<const SharedParcel> parcels);

  /// Whether play can start, which is with all but music.
  bool ready() const { return bytes_held_ == bytes_needed_ && schema; }
  /// From 0 to 1, with so many more bytes on their way.
  float share_held(std::uint64_t more) const;
  ByteView blob() const { return blob_ ? ByteView(blob_->bytes) : ByteView(); }

  SharedSchema schema;
  std::vector<Descriptor> commands;
  ShownAssets assets;

 private:
  Status open(const CatalogueEntry& entry, const SharedParcel& parcel);

  Catalogue catalogue_;
  bool unpacks_;
  std::vector<std::uint16_t> unopened_;
  std::map<Digest, SharedParcel> held_;
  SharedParcel blob_;
  std::uint64_t bytes_needed_ = 0;
  std::uint64_t bytes_held_ = 0;
};

}  // namespace tickhall::detail
