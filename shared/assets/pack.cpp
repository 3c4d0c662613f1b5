#include "assets/pack.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "art/png.hpp"
#include "base/shared_cache.hpp"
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
  if (Status checked = sound.check(); !checked) return checked;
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
  if (Status checked = mesh.check(); !checked) return checked;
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
  if (totals.art_bytes > max_art_bytes) return too_much(max_art_bytes >> 20, "MiB of loaded assets");
  if (totals.unpacked_bytes > max_unpacked_bytes) return too_much(max_unpacked_bytes >> 20, "MiB of meshes and tiles");
  if (totals.texels > max_total_texels) return too_much(max_total_texels, "pixels of textures");
  return {};
}

Status check_name(const AssetPack& pack, const std::string& name, std::size_t longest) {
  if (name.empty() || name.size() > longest) return Error{fmt::format("a name must have from 1 to {} bytes", longest)};
  const std::uint32_t hash = AssetId(name).hash;
  if (!pack.assets.contains(hash) && !pack.loaded.contains(hash)) return {};
  const std::string_view other = pack.name_of(AssetId(name));
  return Error{other == name ? "that name is in use"
                             : "its name has the same hash as " + quote(other) + "; rename one"};
}

ParcelRole role_of(const LoadedAsset& asset) {
  if (asset.art->as<art::Model>() != nullptr || asset.art->as<MeshAsset>() != nullptr) return ParcelRole::shapes;
  return asset.music ? ParcelRole::music : ParcelRole::looks;
}

}  // namespace

Status AssetPack::add(Asset asset) {
  const auto refuse = [&](const std::string& cause) { return Error{"asset " + quote(asset.name) + ": " + cause}; };
  if (const Status named = check_name(*this, asset.name, max_asset_name); !named) return refuse(named.error().message);
  if (assets.size() == max_assets) return refuse(fmt::format("a game may have at most {} assets", max_assets));
  const std::uint32_t hash = AssetId(asset.name).hash;

  Totals grown = totals;
  grown.bytes += entry_overhead;
  Status status = std::visit([&](auto& content) { return admit(content, grown); }, asset.content);
  if (status) status = check_totals(grown);
  if (!status) return refuse(status.error().message);
  totals = grown;
  assets.emplace(hash, std::move(asset));
  return {};
}

Status AssetPack::load(LoadedAsset asset) {
  const Art& art = *asset.art;
  const auto* picture = art.as<art::PictureFile>();
  Totals grown = totals;
  if (!by_hash.contains(art.parcel->hash)) {
    grown.art_bytes += art.parcel->bytes.size();
    grown.unpacked_bytes += art.unpacked_bytes;
    grown.texels += picture != nullptr ? static_cast<std::size_t>(picture->width) * picture->height : 0;
  }
  Status status = picture != nullptr ? Status() : check_name(*this, asset.name, max_parcel_name);
  if (status) status = check_totals(grown);
  if (status && loaded.size() + by_hash.size() >= max_catalogue_entries - 2)
    status = Error{"the game has loaded too many files; the limit is about 4000"};
  if (!status) return status;
  totals = grown;
  by_hash.emplace(art.parcel->hash, asset.art);
  if (const AssetId id(asset.name); picture == nullptr) loaded.emplace(id.hash, std::move(asset));
  return {};
}

std::string_view AssetPack::name_of(AssetId id) const {
  if (const auto added = assets.find(id.hash); added != assets.end()) return added->second.name;
  if (const auto found = loaded.find(id.hash); found != loaded.end()) return found->second.name;
  for (const auto& [hash, asset] : loaded) {
    const auto* model = asset.art->as<art::Model>();
    if (model == nullptr) continue;
    if (const auto clip = model->find_clip(id)) return model->clip_names[*clip];
    if (const auto node = model->find_node(id)) return model->node_names[*node];
  }
  return {};
}

Shipment AssetPack::shipment() const {
  Shipment all;
  for (const auto& [hash, asset] : loaded) all.add(asset.name, asset.art->parcel, role_of(asset));
  for (const auto& [hash, art] : by_hash) {
    if (art->as<art::PictureFile>() != nullptr) all.add("", art->parcel, ParcelRole::looks);
  }
  return all;
}

Status load_parcel(AssetPack& pack, const CatalogueEntry& entry, SharedParcel parcel) {
  Result<SharedArt> art = open_art(std::move(parcel));
  Status status = art ? pack.load({entry.name, *std::move(art), entry.role == ParcelRole::music}) : art.error();
  if (status) return status;
  return Error{"asset " + quote(entry.name.empty() ? hex_of(entry.hash) : entry.name) + ": " + status.error().message};
}

void ShownAssets::unpack(ByteView blob) {
  Result<std::shared_ptr<AssetPack>> added = unpack_assets(blob);
  if (!added) {
    fault = added.error().message;
    return;
  }
  for (auto& [hash, asset] : (*added)->assets) {
    if (const Status taken = pack->add(std::move(asset)); !taken) fault = taken.error().message;
  }
}

AssetPack& AssetStore::edit() {
  // What was shared is kept, since colliders may point into it.
  if (!own_) own_ = std::make_unique<AssetPack>(*shared_);
  return *own_;
}

void AssetStore::share() {
  static SharedCache<std::pair<Digest, Digest>, const AssetPack> held;
  if (!own_) return;
  blob_ = own_->assets.empty() ? nullptr : make_parcel(pack_assets(*own_));
  const std::pair key(blob_ ? blob_->hash : Digest{}, digest_of(encode_catalogue(own_->shipment().catalogue)));
  shared_ = held.share(key, std::move(own_));
}

}  // namespace tickhall::detail
