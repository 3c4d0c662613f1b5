#include "import/gltf/file.hpp"

#include <cctype>
#include <cstring>

namespace tickhall::detail::gltf {
namespace {

constexpr int deepest_node = 1000;

/// That of a .glb file and of its first chunk.
struct GlbHeader {
  std::uint32_t magic, version, length, json_length, json_type;
};

GlbHeader glb_header(ByteView file) {
  GlbHeader header{};
  if (file.size() < sizeof header) refuse_file("it is cut short");
  std::memcpy(&header, file.data(), sizeof header);
  if (header.version != 2) refuse_file("it is glTF {}; export it as glTF 2.0", header.version);
  if (header.length > file.size() || header.json_length > file.size() - sizeof header)
    refuse_file("it is cut short: it has {} of {} bytes", file.size(), header.length);
  return header;
}

std::string_view json_chunk(ByteView file) {
  return text_of(file.subspan(sizeof(GlbHeader), glb_header(file).json_length));
}

void check_extensions(const Json& json) {
  const std::set<std::string_view> known{"KHR_texture_transform", "KHR_materials_unlit", "KHR_mesh_quantization",
                                         "KHR_materials_emissive_strength", "KHR_lights_punctual"};
  const std::map<std::string_view, std::string_view> advice{
      {"KHR_draco_mesh_compression", "in Blender's glTF export, turn off Compression"},
      {"EXT_meshopt_compression", "export it without compression; for gltfpack, leave out -c"},
      {"KHR_texture_basisu", "export its textures as PNG or JPEG; for gltfpack, leave out -tc"},
      {"EXT_texture_webp", "in Blender's glTF export, set Images to Automatic or JPEG"},
      {"EXT_mesh_gpu_instancing", "in Blender's glTF export, turn off GPU Instances"},
      {"KHR_materials_pbrSpecularGlossiness", "export its materials as metallic-roughness, with a Principled BSDF"}};
  for (const Json& required : member_of(json, "extensionsRequired")) {
    const std::string name = required;
    if (known.contains(name)) continue;
    refuse_file(
        "it requires the extension {}, which Tickhall lacks; {}", quote(name),
        advice.contains(name) ? advice.at(name) : "import it into Blender, and export it with the default settings");
  }
}

/// `path` leads to the indices, and has a star for each member of an array or object.
void check_indices(const Json& at, std::span<const std::string_view> path, const std::string& where,
                   std::string_view list, std::size_t count) {
  if (at.is_null()) return;
  if (path.empty()) {
    if (at.is_number_unsigned() && at.get<std::uint64_t>() < count) return;
    refuse_file("{} is the index {}, which is out of range: the list of {} has {}", where.substr(1),
                utf8_prefix(property_text(at), 20), list, count);
  }
  if (path[0] != "*") {
    const std::string key(path[0]);
    return check_indices(member_of(at, key), path.subspan(1), where + "." + key, list, count);
  }
  for (const auto& [key, item] : at.items())
    check_indices(item, path.subspan(1), fmt::format("{}[{}]", where, key), list, count);
}

void check_references(const Json& json) {
  constexpr auto references = std::to_array<std::pair<std::string_view, const char*>>({
      {"scene", "scenes"},
      {"scenes.*.nodes.*", "nodes"},
      {"nodes.*.children.*", "nodes"},
      {"nodes.*.mesh", "meshes"},
      {"nodes.*.skin", "skins"},
      {"skins.*.joints.*", "nodes"},
      {"skins.*.inverseBindMatrices", "accessors"},
      {"meshes.*.primitives.*.attributes.*", "accessors"},
      {"meshes.*.primitives.*.targets.*.*", "accessors"},
      {"meshes.*.primitives.*.indices", "accessors"},
      {"meshes.*.primitives.*.material", "materials"},
      {"materials.*.*.index", "textures"},
      {"materials.*.pbrMetallicRoughness.*.index", "textures"},
      {"textures.*.source", "images"},
      {"textures.*.sampler", "samplers"},
      {"images.*.bufferView", "bufferViews"},
      {"accessors.*.bufferView", "bufferViews"},
      {"accessors.*.sparse.*.bufferView", "bufferViews"},
      {"bufferViews.*.buffer", "buffers"},
      {"animations.*.channels.*.target.node", "nodes"},
      {"animations.*.samplers.*.input", "accessors"},
      {"animations.*.samplers.*.output", "accessors"},
  });
  for (const auto& [path, list] : references) {
    const Json& items = member_of(json, list);
    check_indices(json, split(path, '.'), "", list, items.is_array() ? items.size() : 0);
  }
  for (const auto& [index, view] : member_of(json, "bufferViews").items()) {
    const double size = json.at("buffers").at(view.at("buffer").get<std::size_t>()).at("byteLength");
    const double offset = view.value("byteOffset", 0.0);
    if (offset >= size || offset + view.at("byteLength").get<double>() > size)
      refuse_file("bufferViews[{}] is out of range: it ends past its buffer", index);
  }
}

/// tinygltf reads a + in a URI as a space, and garbles a % that starts no escape. True if there was one to escape.
bool escape_uris(Json& json) {
  const auto is_hex = [](char letter) { return std::isxdigit(static_cast<unsigned char>(letter)) != 0; };
  bool changed = false;
  for (const char* list : {"buffers", "images"}) {
    if (!json.contains(list)) continue;
    for (Json& item : json[list]) {
      if (!member_of(item, "uri").is_string()) continue;
      auto& uri = item["uri"].get_ref<std::string&>();
      if (uri.starts_with("data:")) continue;
      std::string escaped;
      for (std::size_t at = 0; at < uri.size(); ++at) {
        const bool stray = uri[at] == '%' && !(is_hex(uri[at + 1]) && is_hex(uri[at + 2]));
        escaped += stray ? "%25" : uri[at] == '+' ? "%2B" : std::string{uri[at]};
      }
      changed |= std::exchange(uri, escaped) != escaped;
    }
  }
  return changed;
}

/// The .glb file with another first chunk.
Bytes with_json_chunk(ByteView file, std::string json) {
  GlbHeader header = glb_header(file);
  const ByteView rest = file.subspan(sizeof header + header.json_length);
  json.resize((json.size() + 3) / 4 * 4, ' ');
  header.length += static_cast<std::uint32_t>(json.size()) - header.json_length;
  header.json_length = static_cast<std::uint32_t>(json.size());
  Bytes made(sizeof header);
  std::memcpy(made.data(), &header, sizeof header);
  made.insert(made.end(), json.begin(), json.end());
  made.insert(made.end(), rest.begin(), rest.end());
  return made;
}

/// Takes tinygltf's requests for files. Its callbacks give no cause that reaches us, so they throw.
template <class Callbacks>
Callbacks reading_through(ArtFiles& files) {
  Callbacks calls{};
  calls.user_data = &files;
  calls.FileExists = [](const std::string&, void*) { return true; };
  calls.ExpandFilePath = [](const std::string& uri, void*) { return uri; };
  calls.WriteWholeFile = [](std::string*, const std::string&, const Bytes&, void*) { return false; };
  calls.ReadWholeFile = [](Bytes* out, std::string*, const std::string& uri, void* self) {
    ArtFiles& from = *static_cast<ArtFiles*>(self);
    *out = from.read(from.named_by(from.main(), uri));
    return true;
  };
  // Later versions ask this first, for a limit that ArtFiles keeps anyway.
  if constexpr (requires { calls.GetFileSizeInBytes; }) {
    calls.GetFileSizeInBytes = [](std::size_t* size, std::string*, const std::string&, void*) {
      *size = 1;
      return true;
    };
  }
  return calls;
}

}  // namespace

File::File(ArtFiles& files, Imported& imported) : files_(files), imported_(imported) {
  Bytes bytes = files.read(files.main());
  const bool binary = text_of(bytes).starts_with("glTF");
  std::string text = binary ? std::string(json_chunk(bytes)) : normalise_text(text_of(bytes));
  if (text.starts_with("version https://git-lfs")) refuse_file("it is only a Git LFS pointer; run git lfs pull");
  if (!trim(text).starts_with('{')) refuse_file("it is not a glTF file; export it from Blender as glTF 2.0");
  json_ = parse_json(text);
  if (!member_of(json_, "asset").is_object() || !json_["asset"].value("version", "").starts_with('2'))
    refuse_file("it is not glTF 2.0; export it as that");
  check_extensions(json_);
  check_references(json_);
  if (escape_uris(json_)) {
    text = json_.dump();
    if (binary) bytes = with_json_chunk(bytes, text);
  }
  parse(binary ? ByteView(bytes) : bytes_of(text), binary);
  find_roots();
}

void File::parse(ByteView bytes, bool binary) {
  tinygltf::TinyGLTF reader;
  reader.SetFsCallbacks(reading_through<tinygltf::FsCallbacks>(files_));
  reader.SetImageLoader(
      [](tinygltf::Image* image, int index, std::string*, std::string*, int, int, const std::uint8_t* data, int size,
         void* self) {
        if (image->bufferView < 0) static_cast<File*>(self)->image_files_[index].assign(data, data + size);
        return true;
      },
      this);
  std::string fault;
  std::string warning;
  const auto size = static_cast<unsigned>(bytes.size());
  if (binary ? reader.LoadBinaryFromMemory(&model_, &fault, &warning, bytes.data(), size)
             : reader.LoadASCIIFromString(&model_, &fault, &warning, text_of(bytes).data(), size, ""))
    return;
  const std::string_view cause = utf8_prefix(trim(split(fault, '\n').front()), 160);
  constexpr std::string_view mismatch = "File size mismatch : ";
  if (!cause.starts_with(mismatch)) refuse_file("it is damaged: {}", cause);
  refuse_file("it names {}, which is cut short, or is of another export",
              quote(cause.substr(mismatch.size(), cause.rfind(", requestedBytes") - mismatch.size())));
}

void File::find_roots() {
  const auto count = static_cast<int>(model_.nodes.size());
  std::vector<int> parents(count, art::none);
  const auto name = [&](int node) { return fmt::format("node {} ({})", node, quote(model_.nodes[node].name)); };
  for (int node = 0; node < count; ++node) {
    for (const int child : model_.nodes[node].children) {
      if (std::exchange(parents.at(child), node) != art::none)
        refuse_file("{} has two parents, or is in a cycle of nodes", name(child));
    }
  }
  for (int node = 0; node < count; ++node) {
    int depth = 0;
    for (int above = parents[node]; above != art::none; above = parents[above]) {
      if (above == node || ++depth > deepest_node)
        refuse_file("{} is in a cycle of nodes{}", name(node), above == node ? "" : ", or is nested over 1000 deep");
    }
    if (model_.scenes.empty() && depth == 0) roots_.push_back(node);
  }
  if (model_.scenes.empty()) return;
  const std::vector<int>& listed = model_.scenes.at(std::max(model_.defaultScene, 0)).nodes;
  for (const int node : std::set(listed.begin(), listed.end())) {
    if (parents.at(node) == art::none) roots_.push_back(node);
  }
}

art::Transform File::transform_of(int index) const {
  const tinygltf::Node& node = model_.nodes[index];
  if (node.matrix.size() == 16) return art::Transform::of(glm::make_mat4(node.matrix.data()));
  return {Numbers{node.translation.size(), node.translation}.at(0),
          [](glm::vec4 xyzw) {
            return glm::normalize(Quat(xyzw.w, xyzw.x, xyzw.y, xyzw.z));
          }(Numbers{node.rotation.size(), node.rotation}.at(0, {0, 0, 0, 1})),
          Numbers{node.scale.size(), node.scale}.at(0, glm::vec4(1))};
}

std::map<std::string, std::string> File::properties_of(int node) const {
  std::map<std::string, std::string> properties;
  if (const Json& extras = member_of(item("nodes", node), "extras"); extras.is_object()) {
    for (const auto& [key, value] : extras.items()) properties[key] = property_text(value);
  }
  return properties;
}

ByteView File::view(int index) const {
  const tinygltf::BufferView& part = model_.bufferViews.at(index);
  const Bytes& buffer = model_.buffers.at(part.buffer).data;
  if (part.byteOffset > buffer.size() || part.byteLength > buffer.size() - part.byteOffset)
    refuse_file("it is cut short: bufferViews[{}] ends past its buffer", index);
  return ByteView(buffer).subspan(part.byteOffset, part.byteLength);
}

Digest File::picture(int index) {
  if (!pictures_.contains(index)) {
    const tinygltf::Image& image = model_.images.at(index);
    const std::string part = fmt::format("image {} ({})", index, quote(image.uri.empty() ? image.name : image.uri));
    const ByteView bytes = image.bufferView >= 0 ? view(image.bufferView) : image_files_[index];
    pictures_[index] = add_picture(bytes, part, imported_)->parcel->hash;
  }
  return pictures_[index];
}

}  // namespace tickhall::detail::gltf
