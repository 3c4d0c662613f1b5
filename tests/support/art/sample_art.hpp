// Small glTF files, pictures and Tiled maps, made in memory.
#pragma once

#include <cstring>

#include <nlohmann/json.hpp>
#include <zlib.h>

#include <tickhall/bytes.hpp>
#include <tickhall/fields.hpp>

#include "support/files.hpp"

namespace tickhall::test {

template <class T>
std::string raw(const std::vector<T>& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)};
}

inline std::string deflated(const std::string& bytes) {
  uLongf size = compressBound(bytes.size());
  std::string out(size, 0);
  compress2(reinterpret_cast<Bytef*>(out.data()), &size, bytes_of(bytes).data(), bytes.size(), 1);
  return out.substr(0, size);
}

inline std::string png_of(std::uint32_t width, const std::vector<Colour>& pixels) {
  const auto word = [](std::uint32_t value) { return raw(std::vector{__builtin_bswap32(value)}); };
  const auto chunk = [&](const std::string& body) {
    return word(body.size() - 4) + body + word(crc32(0, bytes_of(body).data(), body.size()));
  };
  std::string rows;
  const std::string all = raw(pixels);
  for (std::size_t at = 0; at < all.size(); at += std::size_t{4} * width)
    rows += '\0' + all.substr(at, std::size_t{4} * width);
  return "\x89PNG\r\n\x1a\n" + chunk("IHDR" + word(width) + word(pixels.size() / width) + std::string{8, 6, 0, 0, 0}) +
         chunk("IDAT" + deflated(rows)) + chunk("IEND");
}

/// Red and green above blue and clear.
inline std::string quarters_png() { return png_of(2, {rgb(0xff0000), rgb(0x00ff00), rgb(0x0000ff), rgb(0xffffff, 0)}); }

/// Six seconds of 440 Hz at half volume on the left, and silence on the right.
inline std::string left_ogg() { return text_in(source_path("tests/support/art/left.ogg")); }

/// At first, node 0 is an unlit square 2 m wide that faces +z.
struct Gltf {
  using Json = nlohmann::json;

  Gltf() {
    primitive() = {{"attributes",
                    {{"POSITION", floats("VEC3", {-1, 1, 0, -1, -1, 0, 1, 1, 0, 1, -1, 0})},
                     {"TEXCOORD_0", floats("VEC2", {0, 0, 0, 1, 1, 0, 1, 1})}}},
                   {"indices", accessor("SCALAR", 5121, 6, std::string{0, 1, 2, 2, 1, 3})},
                   {"material", 0}};
  }

  Json& primitive() { return json["meshes"][0]["primitives"][0]; }
  Json& material() { return json["materials"][0]; }

  std::size_t view(const std::string& bytes) {
    json["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", binary.size()}, {"byteLength", bytes.size()}});
    binary += bytes + std::string((4 - bytes.size() % 4) % 4, 0);
    return json["bufferViews"].size() - 1;
  }

  std::size_t accessor(const std::string& type, int component, std::size_t count, const std::string& bytes) {
    const std::size_t in = view(bytes);
    json["accessors"].push_back({{"bufferView", in}, {"type", type}, {"componentType", component}, {"count", count}});
    return json["accessors"].size() - 1;
  }

  std::size_t floats(const std::string& type, const std::vector<float>& values) {
    return accessor(type, 5126,
                    values.size() / (type == "SCALAR" ? 1
                                     : type == "MAT4" ? 16
                                                      : type.back() - '0'),
                    raw(values));
  }

  Json texture(const std::string& file) {
    const std::size_t in = view(file);
    json["images"].push_back({{"bufferView", in}, {"mimeType", "image/png"}});
    json["textures"].push_back({{"source", json["images"].size() - 1}, {"sampler", 0}});
    return {{"index", json["textures"].size() - 1}};
  }

  /// It has keys at 0 s and 1 s. One name may be given again, for a further channel.
  void clip(const std::string& name, int node, const std::string& path, const std::vector<float>& values,
            const std::string& interpolation = "LINEAR") {
    const Json sampler{{"input", floats("SCALAR", {0, 1})},
                       {"output", floats(path == "rotation" ? "VEC4" : "VEC3", values)},
                       {"interpolation", interpolation}};
    Json& all = json["animations"];
    if (all.empty() || all.back()["name"] != name) all.push_back({{"name", name}});
    all.back()["samplers"].push_back(sampler);
    all.back()["channels"].push_back(
        {{"sampler", all.back()["samplers"].size() - 1}, {"target", {{"node", node}, {"path", path}}}});
  }

  /// The square's lower edge follows "hips" and its upper edge "chest", which is 1 m above.
  void rig() {
    json["nodes"] = Json::parse(R"([{"mesh": 0, "skin": 0}, {"name": "hips", "children": [2]},
                                    {"name": "chest", "translation": [0, 1, 0]}])");
    json["scenes"][0]["nodes"] = {0, 1};
    const std::size_t binds = floats(
        "MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1});
    json["skins"] = {{{"joints", {1, 2}}, {"inverseBindMatrices", binds}}};
    const std::size_t joints = accessor("VEC4", 5121, 4, raw<std::uint32_t>({1, 0, 1, 0}));
    const std::size_t weights = floats("VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
    primitive()["attributes"].update({{"JOINTS_0", joints}, {"WEIGHTS_0", weights}});
    clip("idle", 1, "translation", {0, 0, 1, 0, 0, 1});
    clip("run", 1, "translation", {0, 0, 2, 0, 0, 2});
    clip("jump", 1, "translation", {0, 0, 3, 0, 0, 3});
    clip("lean", 2, "translation", {0, 1, 0, 4, 1, 0});
    clip("lean", 1, "translation", {0, -2, 0, 0, -2, 0});
  }

  /// As a .gltf file, whose buffer is the file `uri`.
  std::string text(const std::string& uri = "") const {
    Json all = json;
    all["buffers"] = {{{"byteLength", binary.size()}}};
    if (!uri.empty()) all["buffers"][0]["uri"] = uri;
    return all.dump();
  }

  std::string glb() const {
    std::string head = text();
    head.resize((head.size() + 3) / 4 * 4, ' ');
    const auto word = [](std::size_t value) { return raw(std::vector{static_cast<std::uint32_t>(value)}); };
    return "glTF" + word(2) + word(28 + head.size() + binary.size()) + word(head.size()) + "JSON" + head +
           word(binary.size()) + std::string("BIN\0", 4) + binary;
  }

  Json json = Json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "samplers": [{"magFilter": 9728}], "materials": [{"extensions": {"KHR_materials_unlit": {}}}]})");
  std::string binary;
};

/// A map of 4 by 2 tiles, each 2 pixels wide. Tile 1 is quarters_png, tile 2 is white, and tile 3 is each in turn.
inline std::string write_map(const ScratchFolder& folder, const std::string& layers,
                             const std::string& name = "map.tmx") {
  const Colour white = rgb(0xffffff);
  folder.write("tiles.png", png_of(6, {rgb(0xff0000), rgb(0x00ff00), white, white, white, white, rgb(0x0000ff),
                                       rgb(0, 0), white, white, white, white}));
  folder.write("tiles.tsx", R"(<tileset name="tiles" tilewidth="2" tileheight="2"><image source="tiles.png"/>
    <tile id="2"><animation><frame tileid="0" duration="100"/><frame tileid="1" duration="100"/></animation></tile></tileset>)");
  return folder
      .write(name, R"(<map orientation="orthogonal" width="4" height="2" tilewidth="2" tileheight="2">
    <tileset firstgid="1" source="tiles.tsx"/>)" +
                       layers + "</map>")
      .string();
}

inline std::string csv_layer(const std::string& cells, const std::string& attributes = "") {
  return "<layer width='4' height='2' " + attributes + "><data encoding='csv'>" + cells + "</data></layer>";
}

}  // namespace tickhall::test
