#include "assets/pack.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "assets/png.hpp"
#include "base/text.hpp"

namespace tickhall::detail {
namespace {

using Totals = AssetPack::Totals;

/// More than the tables and padding around one asset take in the blob.
constexpr std::size_t entry_overhead = 192;

/// False for NaN.
bool within(float value, float low, float high) { return value >= low && value <= high; }

bool is_moderate(Vec3 vector) {
  constexpr float most = 1e5F;
  return within(vector.x, -most, most) && within(vector.y, -most, most) && within(vector.z, -most, most);
}

Status admit(ImageAsset& image, Totals& totals) {
  if (image.width < 1 || image.height < 1 || image.width > max_image_side || image.height > max_image_side) {
    return Error{fmt::format("it is {} by {} pixels, and each side must be from 1 to {}", image.width, image.height,
                             max_image_side)};
  }
  const auto [columns, rows, smooth] = image.options;
  if (columns < 1 || rows < 1 || image.width % columns != 0 || image.height % rows != 0) {
    return Error{fmt::format("its {} by {} pixels do not divide into {} columns and {} rows", image.width, image.height,
                             columns, rows)};
  }
  const std::size_t pixels = static_cast<std::size_t>(image.width) * image.height;
  if (image.png) {
    auto outline = outline_png(image.data, max_image_side);
    if (!outline) return outline.error();
    if (outline->width != image.width || outline->height != image.height) return Error{"its PNG has another size"};
    image.data = std::move(outline->essentials);
  } else if (image.data.size() != pixels * 4) {
    return Error{"its pixels do not match its size"};
  }
  totals.pixels += pixels;
  totals.frames += static_cast<std::size_t>(columns) * rows;
  totals.bytes += image.data.size();
  return {};
}

Status admit(const SampledSound& sound, Totals& totals) {
  if (sound.rate < 4000 || sound.rate > 192000) return Error{"its sample rate must be from 4000 to 192000"};
  if (sound.samples.empty()) return Error{"it has no samples"};
  totals.sound_seconds += static_cast<double>(sound.samples.size()) / sound.rate;
  totals.bytes += sound.samples.size() * sizeof(std::int16_t);
  return {};
}

Status admit(const SynthSound& sound, Totals& totals) {
  constexpr auto longest = static_cast<float>(max_total_sound_seconds);
  if (sound.notes.empty() || sound.notes.size() > max_notes) {
    return Error{fmt::format("it must have from 1 to {} notes", max_notes)};
  }
  for (const Note& note : sound.notes) {
    if (note.wave > Wave::noise || !within(note.hertz, 1, 20000) || !within(note.end_hertz, 0, 20000)) {
      return Error{"a note needs a known wave and a pitch from 1 to 20000 hertz"};
    }
    if (!within(note.seconds, 0.001F, longest) || !within(note.start, 0, longest) || !within(note.attack, 0, longest) ||
        !within(note.volume, 0, 1)) {
      return Error{"a note needs a length above 0, no negative start or attack, and a volume from 0 to 1"};
    }
    totals.sound_seconds += note.seconds;
  }
  if (!within(sound.seconds, 0.001F, longest)) return Error{fmt::format("it must last up to {} seconds", longest)};
  totals.sound_seconds += sound.seconds;
  totals.bytes += sound.notes.size() * sizeof(Note);
  return {};
}

Status admit(const ModelAsset& model, Totals& totals) {
  if (model.parts.empty() || model.parts.size() > max_model_parts) {
    return Error{fmt::format("it must have from 1 to {} parts", max_model_parts)};
  }
  for (const Part& part : model.parts) {
    if (part.kind > ShapeKind::terrain || part.finish > Finish::neon) return Error{"a part is of an unknown kind"};
    if (!is_moderate(part.size) || !is_moderate(part.position) || !is_moderate(part.rotation)) {
      return Error{"a part has a number that is not finite, or is beyond 100000"};
    }
  }
  totals.bytes += model.parts.size() * sizeof(Part);
  return {};
}

Status admit(const Clip& clip, Totals& totals) {
  if (clip.frames.empty() && clip.keys.empty()) return Error{"it needs frames or keys"};
  if (clip.frames.size() > max_clip_steps || clip.keys.size() > max_clip_steps) {
    return Error{fmt::format("it may have at most {} frames and as many keys", max_clip_steps)};
  }
  if (!within(clip.frames_per_second, 0.01F, 1000)) return Error{"frames_per_second must be from 0.01 to 1000"};
  float earliest = 0;
  for (const Keyframe& key : clip.keys) {
    if (!within(key.seconds, earliest, 1e5F)) return Error{"its keys must be in order of time, from 0"};
    if (!is_moderate(key.scale) || !is_moderate(key.rotation) || !is_moderate(key.offset)) {
      return Error{"a key has a number that is not finite, or is beyond 100000"};
    }
    earliest = key.seconds;
  }
  totals.bytes += clip.frames.size() * sizeof(std::uint16_t) + clip.keys.size() * sizeof(Keyframe);
  return {};
}

Status admit(const MeshAsset& mesh, Totals& totals) {
  if (mesh.indices.empty() || mesh.indices.size() % 3 != 0) return Error{"it needs three indices for each triangle"};
  if (const std::uint32_t highest = std::ranges::max(mesh.indices); highest >= mesh.points.size())
    return Error{fmt::format("it has the index {}, but only {} points", highest, mesh.points.size())};
  if (!std::ranges::all_of(mesh.points, is_moderate))
    return Error{"a point has a number that is not finite, or is beyond 100000"};
  totals.bytes += mesh.points.size() * sizeof(Vec3) + mesh.indices.size() * sizeof(std::uint32_t);
  return {};
}

Status check_totals(const Totals& totals) {
  const auto too_much = [](auto limit, std::string_view what) {
    return Error{fmt::format("with it the game has more than {} {}", limit, what)};
  };
  if (totals.bytes > Assets::max_bytes) return too_much(Assets::max_bytes >> 20, "MiB of assets");
  if (totals.pixels > max_total_pixels) return too_much(max_total_pixels, "pixels of images");
  if (totals.frames > max_total_frames) return too_much(max_total_frames, "frames of images");
  if (totals.sound_seconds > max_total_sound_seconds) return too_much(max_total_sound_seconds, "seconds of sound");
  return {};
}

}  // namespace

Status AssetPack::add(Asset asset) {
  const auto refuse = [&](const std::string& cause) { return Error{"asset " + quote(asset.name) + ": " + cause}; };
  if (asset.name.empty() || asset.name.size() > max_asset_name) {
    return refuse(fmt::format("a name must have from 1 to {} bytes", max_asset_name));
  }
  if (assets.size() == max_assets) return refuse(fmt::format("a game may have at most {} assets", max_assets));
  const std::uint32_t hash = AssetId(asset.name).hash;
  if (const auto other = assets.find(hash); other != assets.end()) {
    if (other->second.name == asset.name) return refuse("that name is in use");
    return refuse("its name has the same hash as " + quote(other->second.name) + "; rename one");
  }

  Totals grown = totals;
  grown.bytes += entry_overhead;
  Status status = std::visit([&](auto& content) { return admit(content, grown); }, asset.content);
  if (status) status = check_totals(grown);
  if (!status) return refuse(status.error().message);
  totals = grown;
  assets.emplace(hash, std::move(asset));
  return {};
}

}  // namespace tickhall::detail
