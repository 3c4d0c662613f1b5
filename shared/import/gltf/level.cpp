// Reads a glTF scene as a level. A node with a prefab or a component is an object, and all the rest is one model.
#include "import/gltf/gltf.hpp"
#include "import/gltf/model_builder.hpp"

namespace tickhall::detail::gltf {
namespace {

/// KHR_lights_punctual gives candelas. Blender's 100 W lamp is 5435 of them, and lights a room.
Json light_fields(const Json& light) {
  const double brightness = light.value("intensity", 1.0) / 5435;
  std::string colour = "#";
  for (const double linear : light.value("color", std::array{1.0, 1.0, 1.0}))
    colour += fmt::format("{:02x}", std::lround(std::pow(std::clamp(linear, 0.0, 1.0), 1 / 2.2) * 255));
  const double root = std::sqrt(std::max(brightness, 0.0));
  return {{"colour", colour},
          {"strength", std::clamp(1.5 * root, 0.25, 8.0)},
          {"range", light.value("range", std::clamp(9 * root, 4.0, 40.0))}};
}

class LevelBuilder {
 public:
  LevelBuilder(ArtFiles& files, const LevelTerms& terms) : files_(files), terms_(terms), file_(files, imported_) {
    for (const tinygltf::Skin& skin : file_.model().skins) joints_.insert(skin.joints.begin(), skin.joints.end());
  }

  Imported build() && {
    for (const int root : file_.roots()) find_objects(root, {});
    for (const auto& [node, index] : objects_) {
      ModelBuilder builder(file_, options_, apart_);
      builder.add_tree(node, true);
      give_look(imported_.objects[index], std::move(builder).finish());
    }
    ModelBuilder builder(file_, options_, apart_);
    for (const int root : file_.roots()) {
      if (!apart_.contains(root)) builder.add_tree(root);
    }
    EditorObject scenery{.name = "scenery", .solid = true};
    give_look(scenery, std::move(builder).finish());
    if (!scenery.asset.empty()) imported_.objects.insert(imported_.objects.begin(), std::move(scenery));
    return std::move(imported_);
  }

 private:
  /// What a node has from those above it.
  struct Above {
    glm::mat4 matrix{1};
    /// That of an empty, such as Blender makes for an instance of a collection.
    std::string bare_prefab;
    bool solid = true;
  };

  Vec3 size_of_mesh(int mesh) const {
    art::Bounds bounds;
    for (const tinygltf::Primitive& primitive : file_.model().meshes.at(mesh).primitives) {
      const auto points = primitive.attributes.find("POSITION");
      if (points == primitive.attributes.end()) continue;
      const tinygltf::Accessor& accessor = file_.model().accessors.at(points->second);
      for (const std::vector<double>& corner : {accessor.minValues, accessor.maxValues}) {
        if (corner.size() == 3) bounds.take(Vec3(corner[0], corner[1], corner[2]));
      }
    }
    return bounds.empty() ? Vec3(0) : bounds.size();
  }

  void find_objects(int node, Above above) {
    const tinygltf::Node& source = file_.model().nodes[node];
    const Json& json = file_.item("nodes", node);
    const glm::mat4 matrix = above.matrix * file_.transform_of(node).matrix();
    if (!art::moderate(matrix)) refuse_file("node {} ({}) {}", node, quote(source.name), art::number_fault);
    EditorObject object{.name = source.name, .place = art::Transform::of(matrix)};
    // Blender draws an empty as a cube that reaches 1 each way.
    object.size = (source.mesh < 0 ? Vec3(2) : size_of_mesh(source.mesh)) * glm::abs(object.place.scale);
    object.properties = file_.properties_of(node);
    const Json& lamp = member_of(member_of(member_of(json, "extensions"), "KHR_lights_punctual"), "light");
    if (!lamp.is_null()) {
      const Json& light =
          file_.root().at("extensions").at("KHR_lights_punctual").at("lights").at(lamp.get<std::size_t>());
      if (light.at("type") != "directional") object.properties.try_emplace("Light", light_fields(light).dump());
    }
    if (!joints_.contains(node)) object.prefab = terms_.prefab_of(object);
    if (equal_ignoring_case(object.prefab, above.bare_prefab)) object.prefab.clear();
    if (!object.prefab.empty()) above.bare_prefab = source.mesh < 0 ? object.prefab : "";
    const auto collider = object.properties.find("Collider");
    if (collider != object.properties.end()) above.solid = !means_off(collider->second);
    object.solid = above.solid;
    above.matrix = matrix;

    const bool alone = terms_.stands_alone(object);
    if (alone) {
      apart_.insert(node);
      objects_.emplace_back(node, imported_.objects.size());
    }
    if (alone || !joints_.contains(node)) {
      if (alone || (source.mesh < 0 && source.children.empty())) imported_.bounds.take(object.place.position);
      imported_.objects.push_back(std::move(object));
    }
    for (const int child : source.children) find_objects(child, above);
  }

  void give_look(EditorObject& object, art::Model model) {
    if (model.pieces.empty()) return;
    // A Scale is replicated too coarsely for what is modelled in centimetres.
    model.nodes[0].rest.scale = glm::round(object.place.scale * 65536.0F) / 65536.0F;
    object.asset = add_part(files_, object.name, std::move(model), imported_);
    object.look = EditorObject::Look::model;

    const Art& art = *std::ranges::find(imported_.assets, object.asset, &LoadedAsset::name)->art;
    art::Bounds own;
    for (const Vec3 point : mesh_at_rest(*art.as<art::Model>()).points) {
      own.take(point);
      imported_.bounds.take(object.place.position + object.place.rotation * point);
    }
    object.size = own.size();
  }

  ArtFiles& files_;
  const LevelTerms& terms_;
  Imported imported_;
  File file_;
  ModelOptions options_;
  std::set<int> joints_;
  std::set<int> apart_;
  /// Those nodes again, each with its place among the objects.
  std::vector<std::pair<int, std::size_t>> objects_;
};

}  // namespace

Imported read_level(ArtFiles& files, const LevelTerms& terms) { return LevelBuilder(files, terms).build(); }

}  // namespace tickhall::detail::gltf
