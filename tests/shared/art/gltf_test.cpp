#include <gmock/gmock.h>

#include "art/pose.hpp"
#include "import/imported.hpp"
#include "support/art/sample_art.hpp"
#include "support/sample_assets.hpp"

namespace tickhall::detail {
namespace {

using test::Gltf;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class GltfFile : public testing::Test {
 protected:
  std::string write(const std::string& content, const std::string& ending = ".glb") {
    return folder_.write("model" + std::to_string(++written_) + ending, content).string();
  }
  const art::Model& model(const ModelOptions& options = {}, std::optional<float> height = {}) {
    return *(*import_model(store_, write(gltf_.glb()), options, height))->main->as<art::Model>();
  }
  std::string fault_in(const std::string& file) { return import_model(store_, file, {}).error().message; }
  std::string fault() { return fault_in(write(gltf_.glb())); }

  static glm::mat4 last_node_at(const art::Model& model, std::size_t clip, float seconds) {
    art::Pose pose;
    set_to_rest(model, pose);
    sample_clip(model, clip, seconds, pose);
    return pose.back().matrix();
  }

  test::ScratchFolder folder_;
  AssetStore store_;
  Gltf gltf_;
  int written_ = 0;
};

TEST_F(GltfFile, PlacesMeshesByTheTreeOfNodesAndTheOptions) {
  gltf_.json["nodes"] = Gltf::Json::parse(R"([{"children": [1], "matrix": [2,0,0,0, 0,2,0,0, 0,0,2,0, 10,0,0,1]},
                                              {"mesh": 0, "translation": [0, 1, 0]}])");
  EXPECT_EQ(mesh_at_rest(model()).points[0], Vec3(8, 4, 0));
  EXPECT_EQ(mesh_at_rest(model({.scale = 0.5F, .offset = {0, 0, 3}})).points[0], Vec3(4, 2, 3));
  EXPECT_EQ(mesh_at_rest(model({}, 2)).points[0], Vec3(-4, 1, 0)) << "a character is turned, sized and centred";
}

TEST_F(GltfFile, TurnsStripsAndFansIntoTrianglesThatAllFaceOneWay) {
  gltf_.primitive().erase("indices");
  gltf_.primitive()["mode"] = 5;
  EXPECT_THAT(model().indices, ElementsAre(0, 1, 2, 1, 3, 2));
  gltf_.primitive()["mode"] = 6;
  EXPECT_THAT(model().indices, ElementsAre(0, 1, 2, 0, 2, 3));
  gltf_.primitive()["mode"] = 1;
  EXPECT_THAT(fault(), HasSubstr("no triangles"));
}

TEST_F(GltfFile, ReadsIntegerStridedAndSparseAccessors) {
  const std::size_t shorts = gltf_.accessor(
      "VEC3", 5122, 4, test::raw<std::int16_t>({-32768, 32767, 0, 9, 0, 0, 0, 9, 1, 1, 1, 9, 2, 2, 2, 9}));
  gltf_.json["bufferViews"].back()["byteStride"] = 8;
  gltf_.json["accessors"][shorts]["normalized"] = true;
  gltf_.primitive()["attributes"]["POSITION"] = shorts;
  EXPECT_EQ(model().vertices[0].position, Vec3(-1, 1, 0));
  EXPECT_EQ(model().vertices[1].position, Vec3(0));

  const std::size_t places = gltf_.view(std::string{2});
  const std::size_t values = gltf_.view(test::raw<float>({7, 8, 9}));
  gltf_.json["accessors"][0].erase("bufferView");
  gltf_.json["accessors"][0]["sparse"] = {{"count", 1},
                                          {"indices", {{"bufferView", places}, {"componentType", 5121}}},
                                          {"values", {{"bufferView", values}}}};
  gltf_.primitive()["attributes"]["POSITION"] = 0;
  EXPECT_EQ(model().vertices[2].position, Vec3(7, 8, 9));
  EXPECT_EQ(model().vertices[3].position, Vec3(0));
}

TEST_F(GltfFile, PlaysAllThreeInterpolations) {
  gltf_.clip("linear", 0, "translation", {0, 0, 0, 8, 0, 0});
  gltf_.clip("step", 0, "translation", {1, 0, 0, 8, 0, 0}, "STEP");
  gltf_.clip("cubic", 0, "translation", {0, 0, 0, 0, 0, 0, 16, 0, 0, 0, 0, 0, 8, 0, 0, 0, 0, 0}, "CUBICSPLINE");
  gltf_.clip("turn", 0, "rotation", {0, 0, 0, 1, 0, 0, -0.8660254F, -0.5F});
  const art::Model& made = model();
  EXPECT_FLOAT_EQ(last_node_at(made, 0, 0.25F)[3].x, 2);
  EXPECT_FLOAT_EQ(last_node_at(made, 0, 5)[3].x, 8);
  EXPECT_FLOAT_EQ(last_node_at(made, 1, 0.99F)[3].x, 1);
  EXPECT_FLOAT_EQ(last_node_at(made, 2, 0.25F)[3].x, 8 * 0.15625F + 16 * 0.140625F);
  EXPECT_NEAR(last_node_at(made, 3, 0.25F)[0].y, 0.5, 1e-5) << "a quarter of 120 degrees, the shorter way";
}

TEST_F(GltfFile, FindsFilesBesideItAndIsReadAgainOnlyWhenOneChanges) {
  std::filesystem::create_directory(folder_ / "my maps");
  folder_.write("my maps/a.png", test::quarters_png());
  folder_.write("mesh.bin", gltf_.binary);
  gltf_.json["images"] = {{{"uri", "my%20maps\\a.png"}}};
  gltf_.json["textures"] = {{{"source", 0}}};
  gltf_.material()["pbrMetallicRoughness"]["baseColorTexture"] = {{"index", 0}};
  const std::string file = write("\xEF\xBB\xBF" + gltf_.text("mesh.bin"), ".gltf");
  const SharedImport first = *import_model(store_, file, {});
  EXPECT_EQ(first->assets.at(0).art->as<art::PictureFile>()->width, 2);
  EXPECT_EQ(*import_model(store_, file, {}), first);
  folder_.write("my maps/a.png", test::png_of(30, std::vector(30, rgb(1))));
  EXPECT_EQ((*import_model(store_, file, {}))->assets.at(0).art->as<art::PictureFile>()->width, 30);
}

TEST_F(GltfFile, FindsAFileWhoseNameHasAPlusAPercentOrOtherCapitals) {
  std::filesystem::create_directory(folder_ / "Maps");
  gltf_.json["textures"] = {{{"source", 0}}};
  gltf_.material()["pbrMetallicRoughness"]["baseColorTexture"] = {{"index", 0}};
  folder_.write("a+b.bin", gltf_.binary);
  std::uint32_t width = 0;
  for (const auto& [name, uri] : {std::pair("a+b.png", "a+b.png"),
                                  {"100%.png", "100%.png"},
                                  {"5%.png", "5%25.png"},
                                  {"Maps/Wood.PNG", "maps/wood.png"}}) {
    ++width;
    folder_.write(name, test::png_of(width, std::vector(width, rgb(1))));
    gltf_.json["images"] = {{{"uri", uri}}};
    for (const std::string& file : {write(gltf_.glb()), write(gltf_.text("a+b.bin"), ".gltf")}) {
      const Result<SharedImport> imported = import_model(store_, file, {});
      ASSERT_TRUE(imported) << imported.error().message;
      EXPECT_EQ((*imported)->assets.at(0).art->as<art::PictureFile>()->width, width) << uri;
    }
  }
}

TEST_F(GltfFile, WithADamagedPngIsRefused) {
  std::string png = test::quarters_png();
  png[png.find("IDAT") + 8] ^= 1;
  gltf_.material()["emissiveTexture"] = gltf_.texture(png);
  EXPECT_THAT(fault(), AllOf(HasSubstr("image 0"), HasSubstr("the PNG file is damaged")));
}

TEST_F(GltfFile, AWavIsRefusedIfCutShortButNotIfWrittenToAPipe) {
  std::string wav(text_of(test::sample_wav(1, 1, 16, Bytes(4000))));
  EXPECT_THAT(import_sound(store_, write(wav.substr(0, 2000), ".wav")).error().message,
              HasSubstr(".wav: it is cut short"));
  wav.replace(4, 4, "\xff\xff\xff\xff");
  EXPECT_EQ((*import_sound(store_, write(wav, ".wav")))->main->as<SampledSound>()->frames(), 2000U);
}

TEST_F(GltfFile, CutShortAnywhereIsRefusedByName) {
  const std::string whole = gltf_.glb();
  for (std::size_t size = 4; size < whole.size(); size += 37)
    EXPECT_THAT(fault_in(write(whole.substr(0, size))), AllOf(HasSubstr(".glb: "), HasSubstr("cut short"))) << size;
  EXPECT_THAT(fault_in(write(gltf_.text("a.bin").substr(0, 90), ".gltf")), HasSubstr("cut short"));
  folder_.write("a.bin", gltf_.binary.substr(4));
  EXPECT_THAT(fault_in(write(gltf_.text("a.bin"), ".gltf")), HasSubstr("it names \"a.bin\", which is cut short"));
  gltf_.material()["emissiveTexture"] = gltf_.texture(test::quarters_png().substr(0, 50));
  EXPECT_THAT(fault(), AllOf(HasSubstr("image 0"), HasSubstr("cut short")));
}

TEST_F(GltfFile, MayNameOnlyFilesThatAreInItsFolder) {
  const auto naming = [&](const std::string& uri) {
    gltf_.json["images"] = {{{"uri", uri}}};
    return fault();
  };
  EXPECT_THAT(naming("gone.png"), AllOf(HasSubstr("gone.png"), HasSubstr("is missing")));
  for (const char* uri :
       {"../a.png", "x/../../a.png", "%2E%2E/a.png", "..\\a.png", "/a.png", "C:/a.png", "file:///a.png"})
    EXPECT_THAT(naming(uri), HasSubstr("outside its folder")) << uri;
}

TEST_F(GltfFile, WithAnIndexOutOfRangeIsRefused) {
  gltf_.rig();
  const Gltf good = gltf_;
  for (const char* place : {"/nodes/0/mesh", "/nodes/1/children/0", "/skins/0/joints/1",
                            "/meshes/0/primitives/0/material", "/accessors/0/bufferView", "/accessors/0/count",
                            "/bufferViews/0/byteOffset", "/animations/0/channels/0/sampler", "/scene"}) {
    gltf_ = good;
    gltf_.json[Gltf::Json::json_pointer(place)] = 9999;
    EXPECT_THAT(fault(), HasSubstr("out of range")) << place;
  }
  gltf_ = good;
  gltf_.json["skins"][0]["joints"] = {1};
  EXPECT_THAT(fault(), HasSubstr("joint that is out of range"));
  gltf_.primitive()["indices"] = gltf_.accessor("SCALAR", 5121, 3, std::string{0, 1, 4});
  EXPECT_THAT(fault(), HasSubstr("the index 4, which is out of range: there are 4 vertices"));
}

TEST_F(GltfFile, WithACycleOfNodesIsRefused) {
  for (const char* nodes : {R"([{"children": [0]}])", R"([{"children": [1]}, {"children": [0]}])",
                            R"([{"children": [1]}, {"children": [2]}, {"children": [1]}])"}) {
    gltf_.json["nodes"] = Gltf::Json::parse(nodes);
    EXPECT_THAT(fault(), HasSubstr("cycle of nodes")) << nodes;
  }
}

TEST_F(GltfFile, ThatRequiresAnExtensionIsToldHowToDoWithout) {
  gltf_.json["extensionsUsed"] = {"KHR_draco_mesh_compression"};
  EXPECT_EQ(model().pieces.size(), 1U);
  gltf_.json["extensionsRequired"] = {"KHR_draco_mesh_compression"};
  EXPECT_THAT(fault(), AllOf(HasSubstr("KHR_draco_mesh_compression"), HasSubstr("turn off Compression")));
}

TEST_F(GltfFile, WithAnyByteChangedIsReadOrRefused) {
  gltf_.rig();
  const std::string whole = gltf_.glb();
  int refused = 0;
  for (std::size_t at = 0; at < whole.size(); at += 7) {
    std::string changed = whole;
    changed[at] = at % 2 == 0 ? '9' : '\xff';
    refused += import_model(store_, write(changed), {}) ? 0 : 1;
  }
  EXPECT_GT(refused, 100);
}

TEST_F(GltfFile, LoadedByAGameStaysOutOfTheBlobAndThrowsWithItsName) {
  Assets assets;
  EXPECT_TRUE(assets.contains(assets.load_model("door", write(gltf_.glb()))));
  EXPECT_TRUE(assets.pack().empty());
  EXPECT_THAT([&] { assets.add_synth("door", {{}}); }, testing::ThrowsMessage<UsageError>(HasSubstr("in use")));
  EXPECT_THAT(
      [&] { assets.load_sound("song", write(test::left_ogg().substr(0, 5000), ".ogg")); },
      testing::ThrowsMessage<UsageError>(AllOf(HasSubstr("song"), HasSubstr(".ogg: the Ogg file is cut short"))));
}

}  // namespace
}  // namespace tickhall::detail
