// Turns a glTF primitive into a list of triangles.
#include <numeric>

#include "import/gltf/model_builder.hpp"

namespace tickhall::detail::gltf {
namespace {

std::vector<std::uint32_t> corners_of(const tinygltf::Primitive& primitive, File& file, std::size_t vertices,
                                      const std::string& mesh) {
  std::vector<std::uint32_t> listed;
  if (primitive.indices < 0) {
    listed.resize(vertices);
    std::iota(listed.begin(), listed.end(), 0U);
  } else {
    for (const double index : file.numbers(primitive.indices).values) {
      if (!(index >= 0 && index < static_cast<double>(vertices)))
        refuse_file("{} has the index {}, which is out of range: there are {} vertices", mesh, index, vertices);
      listed.push_back(static_cast<std::uint32_t>(index));
    }
  }
  const bool fan = primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN;
  if (!fan && primitive.mode != TINYGLTF_MODE_TRIANGLE_STRIP) {
    listed.resize(listed.size() / 3 * 3);
    return listed;
  }
  std::vector<std::uint32_t> corners;
  for (std::size_t first = 0; first + 2 < listed.size(); ++first) {
    const std::size_t odd = fan ? 0 : first % 2;
    corners.insert(corners.end(), {listed[fan ? 0 : first], listed[first + 1 + odd], listed[first + 2 - odd]});
  }
  return corners;
}

std::uint16_t to_word(float share) {
  return share > 0 ? static_cast<std::uint16_t>(std::floor(std::min(share, 1.0F) * 65535 + 0.5F)) : 0;
}

struct Attributes {
  Numbers position, normal, colour;
  std::array<Numbers, 2> uv, joints, weights;

  /// Keeps the four that weigh most.
  void bind(std::size_t index, art::Vertex& vertex) const {
    std::array<std::pair<float, float>, 8> pulls{};
    for (int slot = 0; slot < 8; ++slot) {
      const float weight = weights[slot / 4].at(index)[slot % 4];
      if (weight > 0) pulls[slot] = {weight, joints[slot / 4].at(index)[slot % 4]};
    }
    std::ranges::stable_sort(pulls, std::greater{}, &std::pair<float, float>::first);
    const float sum = pulls[0].first + pulls[1].first + pulls[2].first + pulls[3].first;
    for (std::size_t slot = 0; slot < vertex.joints.size(); ++slot) {
      vertex.joints[slot] = to_word(pulls[slot].second / 65535);
      vertex.weights[slot] = to_word(sum > 0 ? pulls[slot].first / sum : static_cast<float>(slot == 0));
    }
  }

  art::Vertex vertex(std::size_t index) const {
    art::Vertex made{position.at(index), normal.at(index), {uv[0].at(index), uv[1].at(index)}};
    if (!art::moderate(made.normal)) made.normal = Vec3(0);
    for (int part = 0; part < 4; ++part) made.colour[part] = to_word(colour.at(index, glm::vec4(1))[part]);
    if (joints[0].width != 0) bind(index, made);
    return made;
  }
};

Attributes attributes_of(const tinygltf::Primitive& primitive, File& file, const std::string& mesh) {
  Attributes all{file.numbers(primitive.attributes.at("POSITION"))};
  const auto read = [&](const std::string& name) {
    if (!primitive.attributes.contains(name)) return Numbers{};
    Numbers numbers = file.numbers(primitive.attributes.at(name));
    if (numbers.size() < all.position.size()) refuse_file("{} has fewer of {} than it has vertices", mesh, name);
    return numbers;
  };
  all.normal = read("NORMAL");
  all.colour = read("COLOR_0");
  all.uv = {read("TEXCOORD_0"), read("TEXCOORD_1")};
  all.joints = {read("JOINTS_0"), read("JOINTS_1")};
  all.weights = {read("WEIGHTS_0"), read("WEIGHTS_1")};
  return all;
}

}  // namespace

int ModelBuilder::add_surface(const tinygltf::Primitive& primitive, const std::string& mesh) {
  if (primitive.mode < TINYGLTF_MODE_TRIANGLES || !primitive.attributes.contains("POSITION")) return art::none;
  const Attributes attributes = attributes_of(primitive, file_, mesh);
  const std::vector<std::uint32_t> corners = corners_of(primitive, file_, attributes.position.size(), mesh);
  if (corners.empty()) return art::none;
  if ((model_.indices.size() + corners.size()) / 3 > art::max_triangles)
    refuse_file("it has more than {} triangles", art::max_triangles);

  // Primitives may share one list of vertices, so each keeps only its own.
  constexpr std::uint32_t unused = UINT32_MAX;
  std::vector<std::uint32_t> places(attributes.position.size(), unused);
  const std::size_t before = model_.vertices.size();
  for (const std::uint32_t corner : corners) {
    if (places[corner] == unused) {
      places[corner] = static_cast<std::uint32_t>(model_.vertices.size());
      model_.vertices.push_back(attributes.vertex(corner));
    }
    model_.indices.push_back(places[corner]);
  }
  model_.surfaces.push_back({static_cast<std::uint32_t>(model_.vertices.size() - before),
                             static_cast<std::uint32_t>(corners.size()), add_material(primitive.material)});
  return static_cast<int>(model_.surfaces.size()) - 1;
}

}  // namespace tickhall::detail::gltf
