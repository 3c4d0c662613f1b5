#include "art/model.hpp"

#include <fmt/format.h>

#include "art/pose.hpp"

namespace tickhall::detail::art {
namespace {

Error fault_of(std::string_view part, std::size_t index, std::string_view cause) {
  return {fmt::format("{} {} {}", part, index, cause)};
}

/// Hands out the next items of a list.
struct Share {
  std::size_t size = 0;
  std::uint32_t taken = 0;

  bool take(std::uint64_t count) {
    if (count > size - taken) return false;
    taken += static_cast<std::uint32_t>(count);
    return true;
  }
};

bool is_unit(Quat rotation) { return std::abs(glm::dot(rotation, rotation) - 1) < 0.01F; }

Status check_materials(Model& model) {
  for (std::size_t index = 0; index < model.materials.size(); ++index) {
    const Material& one = model.materials[index];
    bool known = one.alpha <= Alpha::blend;
    bool sane = all_moderate(one.colour, one.emissive, one.metallic, one.roughness, one.normal_scale, one.cutoff);
    for (const Texture& texture : one.textures) {
      known = known && texture.picture >= none && texture.picture < std::ssize(model.pictures) && texture.uv_set < 2 &&
              std::max(texture.wrap_u, texture.wrap_v) <= Wrap::mirror;
      sane = sane && moderate(texture.transform);
    }
    if (!known || !sane) return fault_of("material", index, known ? number_fault : "names something that is not there");
  }
  return {};
}

Status place_surfaces(Model& model) {
  Share vertices{model.vertices.size()};
  Share indices{model.indices.size()};
  for (const Surface& surface : model.surfaces) {
    const std::size_t index = model.surface_places.size();
    Model::SurfacePlace& place = model.surface_places.emplace_back(Model::SurfacePlace{vertices.taken, indices.taken});
    if (!vertices.take(surface.vertices) || !indices.take(surface.indices) || surface.indices == 0 ||
        surface.indices % 3 != 0 || surface.material >= model.materials.size())
      return fault_of("surface", index, "names something that is not there");
    for (const std::uint32_t corner : std::span(model.indices).subspan(place.first_index, surface.indices)) {
      if (corner < place.first_vertex || corner >= vertices.taken)
        return fault_of("surface", index, "has an index out of range");
    }
    for (const Vertex& vertex : std::span(model.vertices).subspan(place.first_vertex, surface.vertices)) {
      if (!all_moderate(vertex.position, vertex.normal, vertex.uv[0], vertex.uv[1]))
        return fault_of("surface", index, number_fault);
      place.bounds.take(vertex.position);
      place.joints_needed = std::max<std::uint32_t>(place.joints_needed, std::ranges::max(vertex.joints) + 1);
    }
  }
  return {};
}

Status place_tree(Model& model) {
  if (model.nodes.empty() || model.node_names.size() != model.nodes.size()) return Error{"its nodes are damaged"};
  for (int index = 0; index < std::ssize(model.nodes); ++index) {
    const auto& [parent, rest] = model.nodes[index];
    if (index == 0 ? parent != none : parent < 0 || parent >= index) return fault_of("node", index, "is out of order");
    if (!all_moderate(rest.position, rest.scale) || !is_unit(rest.rotation))
      return fault_of("node", index, number_fault);
    model.node_ids.emplace_back(model.node_names[index]);
  }
  Pose pose;
  set_to_rest(model, pose);
  model.at_rest.resize(pose.size());
  place_nodes(model, pose, model.at_rest);
  for (std::size_t index = 0; index < pose.size(); ++index) {
    if (!moderate(model.at_rest[index])) return fault_of("node", index, number_fault);
  }
  return {};
}

Status place_pieces(Model& model) {
  Share joints{model.joints.size()};
  for (const std::uint32_t count : model.skins) {
    model.first_joints.push_back(joints.taken);
    if (!joints.take(count)) return Error{"a skin has joints that are not there"};
  }
  for (const Joint& joint : model.joints) {
    if (joint.node >= model.nodes.size() || !moderate(joint.inverse_bind)) return Error{"a joint is damaged"};
  }
  std::uint64_t triangles = 0;
  for (const auto& [node, surface, skin] : model.pieces) {
    if (node >= model.nodes.size() || surface >= model.surfaces.size() || skin < none ||
        skin >= std::ssize(model.skins))
      return Error{"a piece names something that is not there"};
    if (skin != none && model.surface_places[surface].joints_needed > model.skins[skin])
      return fault_of("surface", surface, "follows a joint that is out of range for its skin");
    triangles += std::max(model.surfaces[surface].indices, model.surfaces[surface].vertices) / 3;
  }
  if (triangles > max_triangles)
    return Error{fmt::format("it has {} triangles, and the limit is {}", triangles, max_triangles)};
  return {};
}

Status place_clips(Model& model) {
  if (model.clip_names.size() != model.clips.size()) return Error{"its clips are damaged"};
  Share channels{model.channels.size()};
  for (const NodeClip& clip : model.clips) {
    const std::size_t index = model.first_channels.size();
    model.first_channels.push_back(channels.taken);
    model.clip_ids.emplace_back(model.clip_names[index]);
    if (!channels.take(clip.channels) || clip.channels > 3 * model.nodes.size() || !moderate(clip.seconds) ||
        clip.seconds < 0)
      return fault_of("clip", index, "is damaged");
  }
  Share times{model.times.size()};
  Share values{model.values.size()};
  for (const auto& [node, path, interpolation, keys] : model.channels) {
    const std::uint32_t first =
        model.channel_places.emplace_back(Model::ChannelPlace{times.taken, values.taken}).first_time;
    if (node >= model.nodes.size() || path > Moves::scale || interpolation > Interpolation::cubic || keys == 0 ||
        !times.take(keys) || !values.take(std::uint64_t{keys} * (interpolation == Interpolation::cubic ? 3 : 1)))
      return Error{"a clip names something that is not there"};
    if (!std::ranges::is_sorted(std::span(model.times).subspan(first, keys)))
      return Error{"a clip's keys are not in order of time"};
  }
  const auto sane = [](const auto& value) { return moderate(value); };
  if (std::ranges::all_of(model.times, sane) && std::ranges::all_of(model.values, sane)) return {};
  return Error{fmt::format("a clip {}", number_fault)};
}

std::optional<std::size_t> place_in(const std::vector<AssetId>& names, AssetId name) {
  const auto found = name ? std::ranges::find(names, name) : names.end();
  return found != names.end() ? std::optional<std::size_t>(found - names.begin()) : std::nullopt;
}

}  // namespace

glm::mat4 Transform::matrix() const {
  const glm::mat3 turn = glm::mat3_cast(rotation);
  return {{turn[0] * scale.x, 0}, {turn[1] * scale.y, 0}, {turn[2] * scale.z, 0}, {position, 1}};
}

Transform Transform::of(const glm::mat4& matrix) {
  glm::mat3 turn(matrix);
  Vec3 scale{glm::length(turn[0]), glm::length(turn[1]), glm::length(turn[2])};
  if (glm::determinant(turn) < 0) scale.x = -scale.x;
  for (int axis = 0; axis < 3; ++axis) turn[axis] = scale[axis] != 0 ? turn[axis] / scale[axis] : glm::mat3(1)[axis];
  return {matrix[3], glm::normalize(glm::quat_cast(turn)), scale};
}

Status Model::complete() {
  if (std::max({nodes.size(), pieces.size(), joints.size(), materials.size(), clips.size(), surfaces.size()}) >
      max_pieces)
    return Error{fmt::format("it has more than {} nodes, meshes, joints, materials or clips", max_pieces)};
  for (const auto stage : {check_materials, place_surfaces, place_tree, place_pieces, place_clips}) {
    if (Status status = stage(*this); !status) return status;
  }
  return {};
}

std::optional<std::size_t> Model::find_clip(AssetId name) const { return place_in(clip_ids, name); }
std::optional<std::size_t> Model::find_node(AssetId name) const { return place_in(node_ids, name); }

}  // namespace tickhall::detail::art
