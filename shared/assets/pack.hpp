// A game's assets as plain data. Those that were added travel in one blob, and those that were loaded in a parcel each.
// A pack that was read keeps every limit below.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <tickhall/assets.hpp>
#include <tickhall/error.hpp>

#include "art/art.hpp"
#include "parcels/catalogue.hpp"

namespace tickhall::detail {

inline constexpr std::size_t max_assets = 4096;
inline constexpr std::size_t max_asset_name = 64;
inline constexpr int max_image_side = 2048;
inline constexpr std::size_t max_total_pixels = std::size_t{4} << 20;
inline constexpr std::size_t max_total_frames = 16384;
inline constexpr std::size_t max_model_parts = 128;
inline constexpr std::size_t max_clip_steps = 256;
inline constexpr std::size_t max_notes = 4096;
/// Of all sounds' lengths and all their notes' lengths together, which bounds both memory and synthesis.
inline constexpr double max_total_sound_seconds = 900;

/// Of all loaded pictures together: with mipmaps, 1.4 GB of a graphics card's memory.
inline constexpr std::size_t max_total_texels = std::size_t{256} << 20;

struct ImageAsset {
  int width = 0;
  int height = 0;
  ImageOptions options;
  /// Whether `data` is a PNG file of that size, or else four bytes a pixel in rows from the top.
  bool png = false;
  Bytes data;
};

struct SynthSound {
  std::vector<Note> notes;
  float seconds = 0;
};

/// Mirrored parts are already listed twice.
struct ModelAsset {
  std::vector<Part> parts;
};

struct Asset {
  std::string name;
  std::variant<ImageAsset, SampledSound, SynthSound, ModelAsset, Clip, MeshAsset> content;
};

struct LoadedAsset {
  /// Empty for a picture, which models and tiles name by its hash.
  std::string name;
  SharedArt art;
  bool music = false;
};

struct AssetPack {
  /// Refuses an asset that is malformed, has a name in use, or takes the pack past a limit.
  Status add(Asset asset);
  Status load(LoadedAsset asset);

  /// Null if there is none of that kind.
  template <class Kind>
  const Kind* find(AssetId id) const {
    const auto found = assets.find(id.hash);
    return found == assets.end() ? nullptr : std::get_if<Kind>(&found->second.content);
  }

  const Art* find_art(AssetId id) const {
    const auto found = loaded.find(id.hash);
    return found == loaded.end() ? nullptr : found->second.art.get();
  }
  template <class Kind>
  const Kind* find_loaded(AssetId id) const {
    const Art* art = find_art(id);
    return art != nullptr ? art->as<Kind>() : nullptr;
  }

  /// Of an asset, or of a model's clip or node. Empty if none has that id.
  std::string_view name_of(AssetId id) const;

  /// What has been loaded, for a welcome or a recording.
  Shipment shipment() const;

  /// By the hash of their names.
  std::map<std::uint32_t, Asset> assets;
  std::map<std::uint32_t, LoadedAsset> loaded;
  /// Those, and their pictures.
  std::map<Digest, SharedArt> by_hash;

  struct Totals {
    std::size_t bytes = 0;
    std::size_t pixels = 0;
    std::size_t frames = 0;
    double sound_seconds = 0;
    std::size_t art_bytes = 0;
    std::size_t unpacked_bytes = 0;
    std::size_t texels = 0;
  } totals;
};

/// What stands behind Assets.
struct AssetStore {
  /// The bytes of a file that is built into the server.
  std::function<std::optional<ByteView>(std::string_view path)> built_in;

  const AssetPack& pack() const { return own_ ? *own_ : *shared_; }
  AssetPack& edit();
  /// From now on, rooms whose assets are the same hold one copy of them.
  void share();
  /// As of the last `share`. Null if nothing has been added.
  const SharedParcel& blob() const { return blob_; }

 private:
  std::unique_ptr<AssetPack> own_ = std::make_unique<AssetPack>();
  std::shared_ptr<const AssetPack> shared_;
  SharedParcel blob_;
};

Bytes pack_assets(const AssetPack& pack);

/// Safe for any bytes. An empty blob is an empty pack.
Result<std::shared_ptr<AssetPack>> unpack_assets(ByteView blob);

/// Checks a parcel that came from a server or a recording, and puts it in the pack.
Status load_parcel(AssetPack& pack, const CatalogueEntry& entry, SharedParcel parcel);

/// The assets of a match that a client shows, live or recorded.
struct ShownAssets {
  /// Never null. Music may be added while the match is shown.
  std::shared_ptr<AssetPack> pack = std::make_shared<AssetPack>();
  /// Why some are missing. The match is shown without them.
  std::string fault;

  /// Puts the blob's assets beside any that are loaded.
  void unpack(ByteView blob);
};

inline const AssetPack& pack_of(const Assets& assets) { return store_of(assets).pack(); }

}  // namespace tickhall::detail
