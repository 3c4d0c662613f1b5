// Assets as plain data, and the blob that carries them. A pack that was read keeps every limit below.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include <tickhall/assets.hpp>
#include <tickhall/error.hpp>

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

struct ImageAsset {
  int width = 0;
  int height = 0;
  ImageOptions options;
  /// Whether `data` is a PNG file of that size, or else four bytes a pixel in rows from the top.
  bool png = false;
  Bytes data;
};

struct SampledSound {
  int rate = 0;
  std::vector<std::int16_t> samples;
};

struct SynthSound {
  std::vector<Note> notes;
  float seconds = 0;
};

/// Mirrored parts are already listed twice.
struct ModelAsset {
  std::vector<Part> parts;
};

struct MeshAsset {
  std::vector<Vec3> points;
  std::vector<std::uint32_t> indices;
};

struct Asset {
  std::string name;
  std::variant<ImageAsset, SampledSound, SynthSound, ModelAsset, Clip, MeshAsset> content;
};

struct AssetPack {
  /// Refuses an asset that is malformed, has a name in use, or takes the pack past a limit.
  Status add(Asset asset);

  /// Null if there is none of that kind.
  template <class Kind>
  const Kind* find(AssetId id) const {
    const auto found = assets.find(id.hash);
    return found == assets.end() ? nullptr : std::get_if<Kind>(&found->second.content);
  }

  /// By the hash of their names.
  std::map<std::uint32_t, Asset> assets;

  struct Totals {
    std::size_t bytes = 0;
    std::size_t pixels = 0;
    std::size_t frames = 0;
    double sound_seconds = 0;
  } totals;
};

Bytes pack_assets(const AssetPack& pack);

/// Safe for any bytes. An empty blob is an empty pack.
Result<std::shared_ptr<const AssetPack>> unpack_assets(ByteView blob);

}  // namespace tickhall::detail
