// Writes and reads the format of schemas/parcel.fbs.
#include <bit>
#include <tuple>

#include <zstd.h>

#include "art/art.hpp"
#include "base/shared_cache.hpp"
#include "base/text.hpp"
#include "wire/parcel_generated.h"

namespace tickhall::detail {
namespace {

using Builder = flatbuffers::FlatBufferBuilder;

template <class Wire, class Item>
auto put(Builder& builder, const std::vector<Item>& items) {
  static_assert(sizeof(Wire) == sizeof(Item) && std::is_trivially_copyable_v<Item>);
  return builder.CreateVectorOfStructs(reinterpret_cast<const Wire*>(items.data()), items.size());
}

template <class Wire, class Item>
void get(const flatbuffers::Vector<Wire>* from, std::vector<Item>& items) {
  static_assert(sizeof(std::remove_pointer_t<Wire>) == sizeof(Item) && std::is_trivially_copyable_v<Item>);
  items.resize(from->size());
  std::copy_n(from->Data(), items.size() * sizeof(Item), reinterpret_cast<std::uint8_t*>(items.data()));
}

/// Many of them could share one long string.
void get(const flatbuffers::Vector<flatbuffers::Offset<flatbuffers::String>>* from, std::vector<std::string>& names) {
  for (std::size_t index = 0; index < std::min<std::size_t>(from->size(), art::max_nodes + 1); ++index)
    names.emplace_back(utf8_prefix(from->Get(index)->string_view(), art::max_part_name));
}

template <class Table>
Bytes finish_parcel(Builder& builder, flatbuffers::Offset<Table> table) {
  wire::FinishArtParcelBuffer(builder,
                              wire::CreateArtParcel(builder, wire::ArtContentTraits<Table>::enum_value, table.Union()));
  return {builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()};
}

Bytes packed(const Bytes& parcel) {
  constexpr int level = 3;
  Bytes frame(ZSTD_compressBound(parcel.size()));
  const std::size_t size = ZSTD_compress(frame.data(), frame.size(), parcel.data(), parcel.size(), level);
  invariant(ZSTD_isError(size) == 0, "zstd has memory");
  Builder builder;
  return finish_parcel(builder, wire::CreateArtPacked(builder, builder.CreateVector(frame.data(), size)));
}

Bytes encode(Builder& builder, const art::PictureFile& picture) {
  return finish_parcel(
      builder, wire::CreateArtPicture(builder, builder.CreateVector(picture.bytes.data(), picture.bytes.size())));
}

Bytes encode(Builder& builder, const art::OggFile& ogg) {
  return finish_parcel(builder, wire::CreateArtOgg(builder, builder.CreateVector(ogg.bytes.data(), ogg.bytes.size())));
}

Bytes encode(Builder& builder, const SampledSound& sound) {
  return finish_parcel(builder, wire::CreateArtSamplesDirect(builder, sound.rate, sound.channels, &sound.samples));
}

Bytes encode(Builder& builder, const MeshAsset& mesh) {
  const auto points = put<wire::ArtTriple>(builder, mesh.points);
  return packed(finish_parcel(builder, wire::CreateArtMesh(builder, points, builder.CreateVector(mesh.indices))));
}

Bytes encode(Builder& builder, const art::Model& model) {
  // Braces fix the order, so that every compiler gives the same bytes.
  const std::tuple lists{put<wire::ArtHash>(builder, model.pictures),
                         put<wire::ArtMaterial>(builder, model.materials),
                         put<wire::ArtVertex>(builder, model.vertices),
                         builder.CreateVector(model.indices),
                         put<wire::ArtSurface>(builder, model.surfaces),
                         put<wire::ArtNode>(builder, model.nodes),
                         builder.CreateVectorOfStrings(model.node_names),
                         put<wire::ArtPiece>(builder, model.pieces),
                         builder.CreateVector(model.skins),
                         put<wire::ArtJoint>(builder, model.joints),
                         put<wire::ArtClip>(builder, model.clips),
                         builder.CreateVectorOfStrings(model.clip_names),
                         put<wire::ArtChannel>(builder, model.channels),
                         builder.CreateVector(model.times),
                         put<wire::ArtQuadruple>(builder, model.values)};
  return packed(
      finish_parcel(builder, std::apply([&](auto... list) { return wire::CreateArtModel(builder, list...); }, lists)));
}

Bytes encode(Builder& builder, const art::TileLayer& tiles) {
  const auto layer = std::bit_cast<wire::ArtLayer>(tiles.layer);
  const std::tuple lists{put<wire::ArtTileset>(builder, tiles.tilesets), put<wire::ArtTile>(builder, tiles.tiles),
                         put<wire::ArtTileFrame>(builder, tiles.frames), put<wire::ArtStamp>(builder, tiles.stamps)};
  return packed(finish_parcel(
      builder, std::apply([&](auto... list) { return wire::CreateArtTiles(builder, &layer, list...); }, lists)));
}

template <class Kind>
Result<Art::Content> content_if(const Status& checked, Kind& content) {
  return checked ? Result(Art::Content(std::move(content))) : checked.error();
}

template <class Kind>
Result<Art::Content> content_of(const Result<Kind>& content) {
  return content ? Result(Art::Content(*content)) : content.error();
}

Result<Art::Content> decode(const wire::ArtModel& table) {
  art::Model model;
  get(table.pictures(), model.pictures);
  get(table.materials(), model.materials);
  get(table.vertices(), model.vertices);
  get(table.indices(), model.indices);
  get(table.surfaces(), model.surfaces);
  get(table.nodes(), model.nodes);
  get(table.node_names(), model.node_names);
  get(table.pieces(), model.pieces);
  get(table.skins(), model.skins);
  get(table.joints(), model.joints);
  get(table.clips(), model.clips);
  get(table.clip_names(), model.clip_names);
  get(table.channels(), model.channels);
  get(table.times(), model.times);
  get(table.values(), model.values);
  return content_if(model.complete(), model);
}

Result<Art::Content> decode(const wire::ArtTiles& table) {
  art::TileLayer tiles{std::bit_cast<art::Layer>(*table.layer())};
  get(table.tilesets(), tiles.tilesets);
  get(table.tiles(), tiles.tiles);
  get(table.frames(), tiles.frames);
  get(table.stamps(), tiles.stamps);
  return content_if(tiles.complete(), tiles);
}

const wire::ArtParcel* verified_parcel(const Bytes& bytes) {
  flatbuffers::Verifier verifier(bytes.data(), bytes.size());
  return wire::VerifyArtParcelBuffer(verifier) ? wire::GetArtParcel(bytes.data()) : nullptr;
}

Error damaged_parcel() { return {"it is damaged, or is of a kind that only a later Tickhall knows"}; }

Result<Art::Content> unpack(const wire::ArtPacked& table, std::size_t& unpacked_bytes) {
  const ByteView frame(table.frame()->data(), table.frame()->size());
  const std::uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  // A zstd block takes at least 3 bytes and gives at most 128 KiB, so a small parcel cannot claim a large size.
  if (size > frame.size() / 3 * (std::uint64_t{128} << 10)) return damaged_parcel();
  if (size > max_unpacked_bytes / 2) return Error{"it unpacks to more than 512 MiB"};
  Bytes bytes(unpacked_bytes = size);
  if (ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size()) != size) return damaged_parcel();
  const wire::ArtParcel* root = verified_parcel(bytes);
  if (root == nullptr) return damaged_parcel();
  if (const auto* model = root->content_as_ArtModel()) return decode(*model);
  if (const auto* tiles = root->content_as_ArtTiles()) return decode(*tiles);
  const auto* triangles = root->content_as_ArtMesh();
  if (triangles == nullptr) return damaged_parcel();
  MeshAsset mesh;
  get(triangles->points(), mesh.points);
  get(triangles->indices(), mesh.indices);
  return content_if(mesh.check(), mesh);
}

Result<Art::Content> decode(const Bytes& bytes, std::size_t& unpacked_bytes) {
  const wire::ArtParcel* root = verified_parcel(bytes);
  if (root == nullptr) return damaged_parcel();
  const auto file = [](const auto* table) { return ByteView(table->file()->data(), table->file()->size()); };
  if (const auto* picture = root->content_as_ArtPicture()) return content_of(art::outline_picture(file(picture)));
  if (const auto* ogg = root->content_as_ArtOgg()) return content_of(art::outline_ogg(file(ogg)));
  if (const auto* frame = root->content_as_ArtPacked()) return unpack(*frame, unpacked_bytes);
  const auto* samples = root->content_as_ArtSamples();
  if (samples == nullptr) return damaged_parcel();
  SampledSound sound{static_cast<int>(samples->rate()), {}, samples->channels()};
  get(samples->samples(), sound.samples);
  return content_if(sound.check(), sound);
}

}  // namespace

Result<SharedArt> open_art(SharedParcel parcel) {
  static SharedCache<Digest, const Art> held;
  // A catalogue may list one parcel under thousands of names.
  if (SharedArt known = held.find(parcel->hash)) return known;
  const auto art = std::make_shared<Art>();
  Result<Art::Content> content = decode(parcel->bytes, art->unpacked_bytes);
  if (!content) return content.error();
  art->content = *std::move(content);
  art->parcel = std::move(parcel);
  return held.share(art->parcel->hash, art);
}

Result<SharedArt> make_art(const Art::Content& content) {
  Builder builder;
  return open_art(make_parcel(std::visit([&](const auto& kind) { return encode(builder, kind); }, content)));
}

}  // namespace tickhall::detail
