#include <gmock/gmock.h>
#include <sodium.h>
#include <zstd.h>

#include "import/imported.hpp"
#include "support/art/sample_art.hpp"

namespace tickhall::detail {
namespace {

using test::csv_layer;
using testing::HasSubstr;

std::string base64(const std::string& bytes) {
  std::string text(bytes.size() * 2 + 8, 0);
  return sodium_bin2base64(text.data(), text.size(), bytes_of(bytes).data(), bytes.size(),
                           sodium_base64_VARIANT_ORIGINAL);
}

class TiledMap : public testing::Test {
 protected:
  Result<SharedImport> read(const std::string& layers) {
    return import_level(store_, test::write_map(folder_, layers, std::to_string(++maps_) + ".tmx"), {});
  }
  std::string fault_in(const std::string& name, const std::string& text) {
    return import_level(store_, folder_.write(name, text).string(), {}).error().message;
  }
  static const Art& last_of(const Result<SharedImport>& map) { return *(*map)->assets.back().art; }

  test::ScratchFolder folder_;
  AssetStore store_;
  int maps_ = 0;
};

TEST_F(TiledMap, GivesTheSameLayerInEveryEncoding) {
  const Art& wanted = last_of(read(csv_layer("1,0,0,2,\r\n0,2147483649,0,0")));
  ASSERT_EQ(wanted.as<art::TileLayer>()->stamps.size(), 3U);
  const std::string plain = test::raw<std::uint32_t>({1, 0, 0, 2, 0, 0x80000001, 0, 0});
  std::string zstd(100, 0);
  zstd.resize(ZSTD_compress(zstd.data(), zstd.size(), plain.data(), plain.size(), 1));
  const std::string zlib = test::deflated(plain);
  const std::string gzip =
      std::string("\x1f\x8b\x08\0\0\0\0\0\0\x03", 10) + zlib.substr(2, zlib.size() - 6) +
      test::raw<std::uint32_t>({static_cast<std::uint32_t>(crc32(0, bytes_of(plain).data(), 32)), 32});
  for (const std::string& data :
       {"encoding='base64'>\n " + base64(plain), "encoding='base64' compression='zlib'>" + base64(zlib),
        "encoding='base64' compression='gzip'>" + base64(gzip), "encoding='base64' compression='zstd'>" + base64(zstd),
        std::string("><tile gid='1'/><tile/><tile/><tile gid='2'/><tile/><tile gid='2147483649'/><tile/><tile/>"),
        std::string("encoding='csv'><chunk x='0' y='0' width='2' height='2'>1,0,0,2147483649</chunk>"
                    "<chunk x='2' y='0' width='2' height='1'>0,2</chunk>")})
    EXPECT_EQ(&last_of(read("<layer width='4' height='2'><data " + data + "</data></layer>")), &wanted) << data;

  const auto json = folder_.write("map.tmj", R"({"orientation": "orthogonal", "tilewidth": 2, "tileheight": 2,
    "tilesets": [{"firstgid": 1, "name": "own", "image": "tiles.png", "tilewidth": 2, "tileheight": 2}],
    "layers": [{"type": "tilelayer", "width": 4, "height": 2, "data": [1, 0, 0, 2, 0, 2147483649, 0, 0]}]})");
  EXPECT_EQ(&last_of(import_level(store_, json.string(), {})), &wanted);
}

TEST_F(TiledMap, AddsUpWhatGroupsSayOfTheirLayers) {
  const auto map = read("<group offsetx='2' parallaxx='0.5' opacity='0.5'>" +
                        csv_layer("1,0,0,0,0,0,0,0", "offsety='4' parallaxx='0.5' tintcolor='#ff0000'") + "</group>" +
                        csv_layer("1,1,1,1,1,1,1,1", "visible='0'"));
  ASSERT_EQ((*map)->objects.size(), 1U);
  const auto& tiles = *last_of(map).as<art::TileLayer>();
  EXPECT_EQ(tiles.stamps[0].corner, Vec2(1, -2));
  EXPECT_EQ(tiles.layer.parallax, Vec2(0.25F, 1));
  EXPECT_EQ(tiles.layer.tint, rgb(0xff0000, 128));
}

TEST_F(TiledMap, MakesOneOutlineOfSolidTilesThatTouch) {
  const auto map = read(csv_layer("2,2,2,2,2,2,2,2", "name='Collision' visible='0'"));
  EXPECT_EQ(last_of(map).as<MeshAsset>()->indices.size(), 4U * 6);
}

TEST_F(TiledMap, TakesAnObjectFromItsTemplate) {
  folder_.write("coin.tx",
                R"(<template><tileset firstgid="5" source="tiles.tsx"/><object type="coin" gid="6" width="2" height="2">
    <properties><property name="worth" type="int" value="1"/><property name="glint" type="color" value="#80ff0000"/></properties>
    </object></template>)");
  const auto map = read(R"(<objectgroup><object template="coin.tx" x="4" y="2">
    <properties><property name="worth" type="int" value="5"/></properties></object></objectgroup>)");
  const EditorObject& coin = (*map)->objects.at(0);
  EXPECT_EQ(coin.kind, "coin");
  EXPECT_EQ(coin.place.position, Vec3(2.5F, -0.5F, 0));
  EXPECT_EQ(coin.properties, (std::map<std::string, std::string>{{"glint", "#ff000080"}, {"worth", "5"}}));
  EXPECT_EQ(last_of(map).as<art::TileLayer>()->tiles.at(0).area[0], 2);
}

TEST_F(TiledMap, OfAnotherKindIsToldWhatItIs) {
  EXPECT_THAT(fault_in("a.tmx", "<map orientation='isometric'/>"),
              HasSubstr("a.tmx: it is a Tiled map whose orientation is \"isometric\""));
  EXPECT_THAT(fault_in("a.ldtk", R"({"__header__": {"app": "LDtk"}})"), HasSubstr("it is an LDtk file"));
}

TEST_F(TiledMap, ThatIsFaultyIsRefusedWithTheCause) {
  EXPECT_THAT(read(csv_layer("1,2", "name='ground'")).error().message, HasSubstr("layer \"ground\" is cut short"));
  EXPECT_THAT(read(csv_layer("4,0,0,0,0,0,0,0")).error().message,
              HasSubstr("tile index 3 is out of range for tileset \"tiles\""));
  EXPECT_THAT(read("<layer").error().message, HasSubstr("not valid XML, at line 2"));
  EXPECT_THAT(read("<layer width='99999' height='99999'><data>1</data></layer>").error().message, HasSubstr("cells"));
  EXPECT_THAT(read("<imagelayer><image source='sky.png'/></imagelayer>").error().message,
              HasSubstr("sky.png\", which is missing"));
}

TEST_F(TiledMap, MayNameATilesetAboveItsFolderButAPictureOnlyWithinAProject) {
  test::write_map(folder_, "");
  std::filesystem::create_directory(folder_ / "maps");
  const std::string map =
      "<map orientation='orthogonal' tilewidth='2' tileheight='2'><tileset source='../tiles.tsx'/>" +
      csv_layer("1,0,0,0,0,0,0,0") + "</map>";
  EXPECT_EQ(fault_in("maps/a.tmx", map), "");
  const std::string sky =
      "<map orientation='orthogonal' tilewidth='2' tileheight='2'><imagelayer><image "
      "source='../tiles.png'/></imagelayer></map>";
  EXPECT_THAT(fault_in("maps/b.tmx", sky), HasSubstr("outside its folder"));
  folder_.write("game.tiled-project", "{}");
  EXPECT_EQ(fault_in("maps/b.tmx", sky), "");
}

}  // namespace
}  // namespace tickhall::detail
