// Writes and reads the format of schemas/assets.fbs.
#include <optional>

#include <fmt/format.h>

#include "assets/pack.hpp"
#include "wire/assets_generated.h"

namespace tickhall::detail {
namespace {

constexpr std::uint16_t blob_version = 1;

using Builder = flatbuffers::FlatBufferBuilder;
using Content = decltype(Asset::content);

struct Written {
  wire::AssetContent kind;
  flatbuffers::Offset<void> table;
};

wire::AssetTriple to_wire(Vec3 vector) { return {vector.x, vector.y, vector.z}; }
Vec3 from_wire(const wire::AssetTriple& triple) { return {triple.x(), triple.y(), triple.z()}; }

std::uint32_t to_wire(Colour colour) {
  return std::uint32_t{colour.r} << 24 | std::uint32_t{colour.g} << 16 | std::uint32_t{colour.b} << 8 | colour.a;
}

Colour colour_from_wire(std::uint32_t bits) {
  const auto byte = [&](int shift) { return static_cast<std::uint8_t>(bits >> shift); };
  return {byte(24), byte(16), byte(8), byte(0)};
}

Written write_content(Builder& builder, const ImageAsset& image) {
  const auto table = wire::CreateAssetImageDirect(builder, image.width, image.height, image.options.columns,
                                                  image.options.rows, image.options.smooth, image.png, &image.data);
  return {wire::AssetContent::AssetImage, table.Union()};
}

Written write_content(Builder& builder, const SampledSound& sound) {
  return {wire::AssetContent::AssetSamples,
          wire::CreateAssetSamplesDirect(builder, sound.rate, &sound.samples).Union()};
}

Written write_content(Builder& builder, const SynthSound& sound) {
  std::vector<wire::AssetNote> notes;
  notes.reserve(sound.notes.size());
  for (const Note& note : sound.notes) {
    notes.emplace_back(static_cast<std::uint8_t>(note.wave), note.hertz, note.end_hertz, note.seconds, note.start,
                       note.volume, note.attack);
  }
  return {wire::AssetContent::AssetSynth, wire::CreateAssetSynthDirect(builder, &notes, sound.seconds).Union()};
}

Written write_content(Builder& builder, const ModelAsset& model) {
  std::vector<wire::AssetPart> parts;
  parts.reserve(model.parts.size());
  for (const Part& part : model.parts) {
    parts.emplace_back(to_wire(part.size), to_wire(part.position), to_wire(part.rotation), to_wire(part.colour),
                       static_cast<std::uint8_t>(part.kind), static_cast<std::uint8_t>(part.finish), part.painted);
  }
  return {wire::AssetContent::AssetModel, wire::CreateAssetModelDirect(builder, &parts).Union()};
}

Written write_content(Builder& builder, const Clip& clip) {
  std::vector<wire::AssetKey> keys;
  keys.reserve(clip.keys.size());
  for (const Keyframe& key : clip.keys) {
    keys.emplace_back(key.seconds, to_wire(key.scale), to_wire(key.rotation), to_wire(key.offset), to_wire(key.colour));
  }
  const auto table =
      wire::CreateAssetClipDirect(builder, &clip.frames, clip.frames_per_second, &keys, clip.loops, clip.eased);
  return {wire::AssetContent::AssetClip, table.Union()};
}

Written write_content(Builder& builder, const MeshAsset& mesh) {
  std::vector<wire::AssetTriple> points;
  points.reserve(mesh.points.size());
  for (const Vec3 point : mesh.points) points.push_back(to_wire(point));
  return {wire::AssetContent::AssetMesh, wire::CreateAssetMeshDirect(builder, &points, &mesh.indices).Union()};
}

template <class T>
std::vector<T> copy_of(const flatbuffers::Vector<T>& vector) {
  return {vector.begin(), vector.end()};
}

Content read_content(const wire::AssetImage& image) {
  return ImageAsset{image.width(),
                    image.height(),
                    {image.columns(), image.rows(), image.smooth()},
                    image.png(),
                    copy_of(*image.data())};
}

Content read_content(const wire::AssetSamples& sound) {
  return SampledSound{static_cast<int>(sound.rate()), copy_of(*sound.samples())};
}

Content read_content(const wire::AssetSynth& synth) {
  SynthSound sound{.seconds = synth.seconds()};
  for (const wire::AssetNote* note : *synth.notes()) {
    sound.notes.push_back({static_cast<Wave>(note->wave()), note->hertz(), note->end_hertz(), note->seconds(),
                           note->start(), note->volume(), note->attack()});
  }
  return sound;
}

Content read_content(const wire::AssetModel& table) {
  ModelAsset model;
  for (const wire::AssetPart* part : *table.parts()) {
    model.parts.push_back({static_cast<ShapeKind>(part->kind()), from_wire(part->size()), from_wire(part->position()),
                           from_wire(part->rotation()), colour_from_wire(part->colour()),
                           static_cast<Finish>(part->finish()), part->painted()});
  }
  return model;
}

Content read_content(const wire::AssetClip& table) {
  Clip clip{copy_of(*table.frames()), table.frames_per_second(), {}, table.loops(), table.eased()};
  for (const wire::AssetKey* key : *table.keys()) {
    clip.keys.push_back({key->seconds(), from_wire(key->scale()), from_wire(key->rotation()), from_wire(key->offset()),
                         colour_from_wire(key->colour())});
  }
  return clip;
}

Content read_content(const wire::AssetMesh& table) {
  MeshAsset mesh{.indices = copy_of(*table.indices())};
  for (const wire::AssetTriple* point : *table.points()) mesh.points.push_back(from_wire(*point));
  return mesh;
}

std::optional<Content> read_content(const wire::AssetEntry& entry) {
  if (const auto* mesh = entry.content_as_AssetMesh()) return read_content(*mesh);
  if (const auto* image = entry.content_as_AssetImage()) return read_content(*image);
  if (const auto* samples = entry.content_as_AssetSamples()) return read_content(*samples);
  if (const auto* synth = entry.content_as_AssetSynth()) return read_content(*synth);
  if (const auto* model = entry.content_as_AssetModel()) return read_content(*model);
  if (const auto* clip = entry.content_as_AssetClip()) return read_content(*clip);
  return {};
}

}  // namespace

Bytes pack_assets(const AssetPack& pack) {
  if (pack.assets.empty()) return {};
  Builder builder(pack.totals.bytes);
  std::vector<flatbuffers::Offset<wire::AssetEntry>> entries;
  for (const auto& [hash, asset] : pack.assets) {
    const Written written = std::visit([&](const auto& kind) { return write_content(builder, kind); }, asset.content);
    entries.push_back(wire::CreateAssetEntry(builder, builder.CreateString(asset.name), written.kind, written.table));
  }
  wire::FinishAssetBlobBuffer(builder, wire::CreateAssetBlobDirect(builder, blob_version, &entries));
  return {builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()};
}

Result<std::shared_ptr<AssetPack>> unpack_assets(ByteView blob) {
  auto pack = std::make_shared<AssetPack>();
  if (blob.empty()) return {std::move(pack)};
  if (blob.size() > Assets::max_bytes) {
    return Error{fmt::format("the game's assets are larger than {} MiB", Assets::max_bytes >> 20)};
  }

  // The verifier judges alignment from the buffer's start, so that must be aligned.
  const Bytes aligned(blob.begin(), blob.end());
  flatbuffers::Verifier verifier(aligned.data(), aligned.size(), 8, 2 * max_assets + 1);
  if (!wire::VerifyAssetBlobBuffer(verifier)) return Error{"the game's assets are damaged"};
  const wire::AssetBlob& root = *wire::GetAssetBlob(aligned.data());
  if (root.version() != blob_version) {
    return Error{fmt::format("the game's assets are in format {}, and this client reads {}; upgrade the older side",
                             root.version(), blob_version)};
  }

  for (const wire::AssetEntry* entry : *root.entries()) {
    std::optional<Content> content = read_content(*entry);
    if (!content) continue;
    if (const Status added = pack->add({entry->name()->str(), std::move(*content)}); !added) return added.error();
  }
  return {std::move(pack)};
}

}  // namespace tickhall::detail
