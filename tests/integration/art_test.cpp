// A game with large assets, on the real server: its recordings share them, and can still be made to stand alone.
#include <gmock/gmock.h>

#include "assets/pack.hpp"
#include "base/files.hpp"
#include "hosting.hpp"
#include "recording/reader.hpp"
#include "recording/recorded_parcels.hpp"

namespace tickhall::test {
namespace {

using namespace detail;
using testing::HasSubstr;

/// How many of its loaded assets cannot be found.
std::ptrdiff_t missing_from(const std::filesystem::path& file) {
  const Catalogue catalogue = RecordingReader::open(file)->header().catalogue;
  const auto found = find_recorded_parcels(file, catalogue, nullptr);
  EXPECT_FALSE(catalogue.empty());
  return std::ranges::count_if(catalogue, [&](const CatalogueEntry& entry) { return !found.contains(entry.hash); });
}

class LargeArt : public testing::Test {
 protected:
  /// What follows an Ogg file's last page is kept, and never played.
  Arguments recording_with(std::size_t megabytes) const {
    const std::string music = text_in(source_path("tests/support/art/left.ogg")) + std::string(megabytes << 20, 'x');
    return {"--record", folder_ / "kept", "--record-cap",
            "100",      "--level",        folder_.write("level", folder_.write("music.ogg", music).string())};
  }
  std::vector<std::filesystem::path> recordings() const { return list_files(folder_ / "kept", ".tickhall"); }
  std::size_t shared_files() const { return list_files(folder_ / "kept/assets", ".parcel").size(); }

  void record(std::size_t megabytes, const std::function<void(Hosted&)>& meanwhile = [](Hosted&) {}) {
    const std::size_t before = recordings().size();
    Hosted server(recording_with(megabytes), {"TICKHALL_ADMIN_TOKEN=" + admin_token}, TICKHALL_PARTY_SERVER);
    server.join("ann");
    ASSERT_TRUE(server.until([&] { return recordings().size() > before; }));
    meanwhile(server);
    ASSERT_EQ(server.process.stop(), 0);
  }

  ScratchFolder folder_;
};

TEST_F(LargeArt, IsKeptOnceAndPackedIntoACopyOnRequest) {
  record(1, [&](Hosted& server) {
    const HttpResponse answer = server.get("/admin/recordings/" + recordings()[0].filename().string());
    EXPECT_EQ(answer.status, 401);
    folder_.write(
        "fetched.tickhall",
        server.call({.path = "/admin/recordings/" + recordings()[0].filename().string(), .token = admin_token}).body);
    EXPECT_TRUE(server.until([&] { return list_files(folder_ / "kept", ".packed").empty(); }));
  });
  record(1);
  EXPECT_EQ(shared_files(), 1U);
  EXPECT_EQ(missing_from(recordings()[1]), 0);
  EXPECT_EQ(missing_from(folder_ / "fetched.tickhall"), 0);

  ASSERT_EQ(run("tickhall-server", {"replay", "pack", recordings()[0], "--out", folder_ / "packed.tickhall"}).status,
            0);
  EXPECT_EQ(missing_from(folder_ / "packed.tickhall"), 0);
  EXPECT_TRUE(RecordingReader::open(folder_ / "packed.tickhall")->complete());
  EXPECT_EQ(run(TICKHALL_PARTY_SERVER, {"replay", "verify", folder_ / "packed.tickhall"}).status, 0);

  copy_file(recordings()[0], folder_ / "moved.tickhall");
  EXPECT_EQ(missing_from(folder_ / "moved.tickhall"), 1);
  EXPECT_THAT(
      run("tickhall-server", {"replay", "pack", folder_ / "moved.tickhall", "--out", folder_ / "no.tickhall"}).errors,
      HasSubstr(".parcel\", which is missing"));
  EXPECT_FALSE(exists(folder_ / "no.tickhall"));
}

TEST_F(LargeArt, GoesUnderACapOnlyWhenNoRecordingNeedsIt) {
  record(1);
  record(2);
  EXPECT_EQ(shared_files(), 2U);
  remove(recordings()[0]);
  record(3);
  EXPECT_EQ(shared_files(), 2U);
  for (const auto& file : recordings()) EXPECT_EQ(missing_from(file), 0);
}

TEST(SmallArt, IsInsideTheGoldenRecordingAndOpens) {
  const auto file = source_path("tests/golden/recording-2-art.tickhall");
  const Catalogue catalogue = RecordingReader::open(file)->header().catalogue;
  const auto parcels = find_recorded_parcels(file, catalogue, nullptr);
  AssetPack pack;
  for (const CatalogueEntry& entry : catalogue) EXPECT_TRUE(load_parcel(pack, entry, parcels.at(entry.hash)));
  EXPECT_EQ(pack.find_loaded<art::OggFile>(AssetId("music"))->frames, 48'000U);
  EXPECT_EQ(pack.find_loaded<art::Model>(AssetId("statue"))->joints.size(), 13U);
  EXPECT_EQ(pack.find_loaded<art::TileLayer>(AssetId("map.tmx#solid"))->stamps.size(), 5U);
  EXPECT_EQ(pack.find_loaded<MeshAsset>(AssetId("map.tmx#walls"))->indices.size(), 36U);
  EXPECT_EQ(pack.totals.texels, 256U);
}

}  // namespace
}  // namespace tickhall::test
