// Feeds all that a client does with a loaded asset before GL. The input is tried as a parcel and as a catalogue, and
// as a list of patches to a valid parcel of each kind, or to what a packed one unpacks to.
#include <zstd.h>

#include <tickhall/art.hpp>

#include "audio/soundscape.hpp"
#include "collision/forms.hpp"
#include "import/imported.hpp"
#include "render/scene.hpp"
#include "render/stage.hpp"
#include "support/art/sample_art.hpp"
#include "wire/parcel_generated.h"

namespace tickhall::detail {
namespace {

struct Seed {
  Bytes bytes;
  bool packed = false;
};

std::vector<Seed> make_seeds() {
  const test::ScratchFolder folder;
  test::Gltf gltf;
  gltf.rig();
  gltf.clip("turn", 2, "rotation", std::vector(24, 0.5F), "CUBICSPLINE");
  gltf.material()["normalTexture"] = gltf.texture(test::quarters_png());
  gltf.material()["emissiveTexture"] = gltf.texture(test::text_in(test::source_path("tests/support/art/green.jpg")));
  Assets assets;
  assets.load_model("model", folder.write("a.glb", gltf.glb()).string());
  assets.load_music("music", folder.write("a.ogg", test::left_ogg()).string());
  const SharedImport map =
      *import_level(store_of(assets), test::write_map(folder, test::csv_layer("1,2,3,0,0,3,2,1", "name='solid'")), {});
  invariant(take_assets(store_of(assets), *map) &&
                store_of(assets).edit().load({"plain", *make_art(SampledSound{8000, {1, 2, 3, 4}, 2})}),
            "the samples load");
  std::vector<Seed> seeds;
  for (const auto& [hash, art] : pack_of(assets).by_hash) {
    const auto* packed = wire::GetArtParcel(art->parcel->bytes.data())->content_as_ArtPacked();
    Seed& seed = seeds.emplace_back(
        Seed{packed != nullptr ? Bytes(art->unpacked_bytes) : art->parcel->bytes, packed != nullptr});
    if (packed != nullptr)
      ZSTD_decompress(seed.bytes.data(), seed.bytes.size(), packed->frame()->data(), packed->frame()->size());
  }
  return seeds;
}

/// Each three bytes are a place and the byte to put there.
Bytes patched_parcel(Seed seed, ByteView patches) {
  for (; patches.size() >= 3; patches = patches.subspan(3))
    seed.bytes[(patches[0] << 8 | patches[1]) % seed.bytes.size()] = patches[2];
  if (!seed.packed) return seed.bytes;
  Bytes frame(ZSTD_compressBound(seed.bytes.size()));
  frame.resize(ZSTD_compress(frame.data(), frame.size(), seed.bytes.data(), seed.bytes.size(), 1));
  flatbuffers::FlatBufferBuilder builder;
  wire::FinishArtParcelBuffer(builder, wire::CreateArtParcel(builder, wire::ArtContent::ArtPacked,
                                                             wire::CreateArtPackedDirect(builder, &frame).Union()));
  return {builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()};
}

void use_parcel(Bytes bytes) {
  const AssetId id("art");
  const auto pack = std::make_shared<AssetPack>();
  const SharedParcel parcel = make_parcel(std::move(bytes));
  if (!load_parcel(*pack, {"art", parcel->hash, 0, ParcelRole::music}, parcel)) return;
  const Art& art = *pack->by_hash.begin()->second;
  if (const auto* picture = art.as<art::PictureFile>())
    static_cast<void>((picture->jpeg ? decode_jpeg : decode_png)(picture->bytes, 256));
  if (const auto* tiles = art.as<art::TileLayer>()) {
    for (const art::Stamp& stamp : tiles->stamps)
      invariant(tiles->shown(stamp.tile, 0.15).tileset < tiles->tilesets.size(), "a tile has its tileset");
  }

  World world;
  const Entity entity =
      world.spawn(Position{}, Model{id}, Tiles{id}, SoundLoop{.sound = id, .pitch = 8}, Gait{AssetId("idle")},
                  Animator{AssetId("turn")}, UpperBody{AssetId("chest"), AssetId("lean")});
  world.spawn(Attached{entity}, OnJoint{AssetId("chest")}, Model{id}, Light{});
  Stage stage;
  stage.set_assets(pack);
  stage.advance(world, {.tick = 5});
  for (const ShownPiece& piece : stage.compose(world).art.pieces) static_cast<void>(piece.see_through());
  static_cast<void>(stage.pick(world, {640, 360}));
  static_cast<void>(motion::FormMaker().make({.asset = id}, *pack));

  Mixer mixer;
  const Soundscape soundscape(pack);
  mixer.set_loops(soundscape.loops(world));
  std::array<float, 2048> stereo{};
  mixer.mix(stereo);
  invariant(std::ranges::all_of(stereo, [](float sample) { return std::abs(sample) <= 1; }),
            "a sample is out of range");
}

}  // namespace
}  // namespace tickhall::detail

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tickhall;
  using namespace tickhall::detail;
  static const std::vector<Seed> seeds = make_seeds();
  const ByteView input(data, size);
  static_cast<void>(decode_catalogue(input));
  if (input.empty()) return 0;
  use_parcel(Bytes(input.begin(), input.end()));
  // A few patches get further than many.
  use_parcel(patched_parcel(seeds[input[0] % seeds.size()], input.subspan(1, std::min<std::size_t>(size - 1, 24))));
  return 0;
}
