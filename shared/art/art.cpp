#include "art/art.hpp"

#include <fmt/format.h>

#include "art/pose.hpp"

namespace tickhall::detail {

Status SampledSound::check() const {
  if (rate < 4000 || rate > 192000) return Error{"its sample rate must be from 4000 to 192000"};
  if (channels < 1 || channels > 2 || frames() == 0) return Error{"it has no samples"};
  return {};
}

Status MeshAsset::check() const {
  if (indices.empty() || indices.size() % 3 != 0) return Error{"it needs three indices for each triangle"};
  if (indices.size() / 3 > art::max_triangles)
    return Error{fmt::format("it has over {} triangles", art::max_triangles)};
  if (const std::uint32_t highest = std::ranges::max(indices); highest >= points.size())
    return Error{fmt::format("it has the index {}, but only {} points", highest, points.size())};
  if (!std::ranges::all_of(points, [](Vec3 point) { return art::moderate(point * 100.0F); }))
    return Error{"a point has a number that is not finite, or is beyond 100000"};
  return {};
}

MeshAsset mesh_at_rest(const art::Model& model) {
  MeshAsset mesh;
  for (const art::Piece& piece : model.pieces) {
    const art::Surface& surface = model.surfaces[piece.surface];
    const art::Model::SurfacePlace& place = model.surface_places[piece.surface];
    const auto shift = static_cast<std::uint32_t>(mesh.points.size()) - place.first_vertex;
    for (const art::Vertex& vertex : std::span(model.vertices).subspan(place.first_vertex, surface.vertices))
      mesh.points.push_back(glm::clamp(place_vertex(model, piece, vertex, model.at_rest), -1e5F, 1e5F));
    for (std::size_t first = place.first_index; first < place.first_index + surface.indices; first += 3) {
      const std::array corners{model.indices[first] + shift, model.indices[first + 1] + shift,
                               model.indices[first + 2] + shift};
      const auto edge = [&](std::size_t to) { return mesh.points[corners[to]] - mesh.points[corners[0]]; };
      if (glm::cross(edge(1), edge(2)) != Vec3(0))
        mesh.indices.insert(mesh.indices.end(), corners.begin(), corners.end());
    }
  }
  return mesh;
}

}  // namespace tickhall::detail
