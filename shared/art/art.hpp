// A loaded asset: a parcel in the format of schemas/parcel.fbs, checked and opened. It never changes, so rooms share
// it.
#pragma once

#include <mutex>
#include <variant>

#include "art/model.hpp"
#include "art/ogg.hpp"
#include "art/picture_file.hpp"
#include "art/tiles.hpp"

namespace tickhall::detail {

namespace motion {
struct TriangleMesh;
}

struct SampledSound {
  int rate = 0;
  /// With two channels, left and right in turn.
  std::vector<std::int16_t> samples;
  int channels = 1;

  std::size_t frames() const { return samples.size() / channels; }
  Status check() const;
};

struct MeshAsset {
  std::vector<Vec3> points;
  std::vector<std::uint32_t> indices;

  Status check() const;
};

/// Of one asset, and of all of a game's, once their meshes and tiles are unpacked.
inline constexpr std::size_t max_unpacked_bytes = std::size_t{1} << 30;

struct Art {
  using Content = std::variant<art::PictureFile, art::OggFile, SampledSound, MeshAsset, art::Model, art::TileLayer>;

  SharedParcel parcel;
  Content content;
  std::size_t unpacked_bytes = 0;

  template <class Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&content);
  }

  /// For triangles_of, in collision/forms.hpp, which works them out when they are first wanted.
  mutable std::once_flag indexed;
  mutable std::shared_ptr<const motion::TriangleMesh> triangles;
};

using SharedArt = std::shared_ptr<const Art>;

/// Safe on any bytes.
Result<SharedArt> open_art(SharedParcel parcel);

/// Makes its parcel and opens that, so it is checked as a client will check it.
Result<SharedArt> make_art(const Art::Content& content);

/// A model's triangles while no clip plays.
MeshAsset mesh_at_rest(const art::Model& model);

}  // namespace tickhall::detail
