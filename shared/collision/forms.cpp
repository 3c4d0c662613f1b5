#include "collision/forms.hpp"

namespace tickhall::detail::motion {
namespace {

std::shared_ptr<const TriangleMesh> index_mesh(const MeshAsset& asset, std::unique_ptr<const MeshAsset> own = {}) {
  TriangleMesh mesh{&asset, {}, std::move(own)};
  std::vector<Box> boxes(asset.indices.size() / 3);
  for (std::size_t index = 0; index < boxes.size(); ++index) boxes[index] = mesh.triangle_at(index).bounds();
  mesh.tree = BoxTree(boxes);
  return std::make_shared<const TriangleMesh>(std::move(mesh));
}

Axes axes_of_part(const Part& part) {
  return glm::mat3_cast(turn_about(up, part.rotation.y) * turn_about({1, 0, 0}, part.rotation.x) *
                        turn_about({0, 0, 1}, part.rotation.z));
}

}  // namespace

Outline Outline::of(const Collider& collider, const Shape* shape, const Model* model, const Scale* scale) {
  Outline outline{collider.kind, collider.size, collider.mesh, scale != nullptr ? scale->vec() : Vec3(1)};
  if (collider.mesh || collider.size != Vec3(0)) return outline;
  if (shape != nullptr) return {shape->kind, shape->size, {}, outline.scale};
  if (model != nullptr) outline.asset = model->asset;
  return outline;
}

Convex TriangleMesh::triangle_at(std::size_t index) const {
  const auto corner = [&](std::size_t which) { return Vector(asset->points[asset->indices[3 * index + which]]); };
  return triangle(corner(0), corner(1), corner(2));
}

const std::shared_ptr<const TriangleMesh>& triangles_of(const Art& art) {
  std::call_once(art.indexed, [&] {
    if (const auto* mesh = art.as<MeshAsset>()) art.triangles = index_mesh(*mesh);
    const auto* model = art.as<art::Model>();
    if (model == nullptr) return;
    auto own = std::make_unique<const MeshAsset>(mesh_at_rest(*model));
    if (const MeshAsset& mesh = *own; !mesh.indices.empty()) art.triangles = index_mesh(mesh, std::move(own));
  });
  return art.triangles;
}

Form FormMaker::make(const Outline& outline, const AssetPack& assets) {
  constexpr double least_scale = 1e-3;
  const Vector given = within(outline.scale, 1e4);
  Form form{.scale = glm::mix(given, Vector(least_scale), glm::lessThan(glm::abs(given), Vector(least_scale)))};
  const Axes stretch({form.scale.x, 0, 0}, {0, form.scale.y, 0}, {0, 0, form.scale.z});
  if (const auto* asset = assets.find<MeshAsset>(outline.asset)) {
    std::shared_ptr<const TriangleMesh>& mesh = meshes_[outline.asset];
    if (!mesh) mesh = index_mesh(*asset);
    form.mesh = mesh;
  } else if (const Art* art = assets.find_art(outline.asset)) {
    form.mesh = triangles_of(*art);
  } else if (const auto* model = assets.find<ModelAsset>(outline.asset)) {
    for (const Part& part : model->parts) {
      const std::optional<Convex> piece = convex_of(part.kind, part.size);
      if (!piece) continue;
      form.pieces.push_back(piece->placed(axes_of_part(part), part.position).placed(stretch, Vector(0)));
      form.pieces.back().radius *= std::abs(form.scale.x);
    }
  } else if (!outline.asset && outline.size != Vec3(0)) {
    if (const auto piece = convex_of(outline.kind, Vector(outline.size) * form.scale))
      form.pieces.push_back(piece->placed(
          Axes({glm::sign(form.scale.x), 0, 0}, {0, glm::sign(form.scale.y), 0}, {0, 0, glm::sign(form.scale.z)}),
          Vector(0)));
  }
  if (form.mesh) form.bounds = form.mesh->tree.bounds().mapped(stretch, Vector(0));
  for (const Convex& piece : form.pieces)
    form.bounds = &piece == form.pieces.data() ? piece.bounds() : form.bounds.with(piece.bounds());
  return form;
}

}  // namespace tickhall::detail::motion
