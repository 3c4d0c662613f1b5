// What a Collider comes to: convex pieces or triangles, around its entity's origin.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include <tickhall/character_data.hpp>

#include "assets/pack.hpp"
#include "collision/convex.hpp"

namespace tickhall::detail::motion {

/// All that decides an entity's form.
struct Outline {
  ShapeKind kind = ShapeKind::box;
  Vec3 size{0};
  /// A mesh or a model, in place of the two above.
  AssetId asset;
  Vec3 scale{1};

  static Outline of(const Collider& collider, const Shape* shape, const Model* model, const Scale* scale);

  friend bool operator==(const Outline&, const Outline&) = default;
};

struct TriangleMesh {
  const MeshAsset* asset = nullptr;
  BoxTree tree;
  /// What `asset` points at, if it was made from a model.
  std::unique_ptr<const MeshAsset> own;

  Convex triangle_at(std::size_t index) const;
};

/// Those of a loaded mesh or model, made once for all rooms. Null if it has none.
const std::shared_ptr<const TriangleMesh>& triangles_of(const Art& art);

struct Form {
  std::vector<Convex> pieces;
  std::shared_ptr<const TriangleMesh> mesh;
  /// Of the mesh. The pieces have it already.
  Vector scale{1};
  Box bounds;

  bool empty() const { return pieces.empty() && !mesh; }
};

/// Makes forms, and keeps one tree for each mesh.
class FormMaker {
 public:
  /// `assets` must outlive the forms.
  Form make(const Outline& outline, const AssetPack& assets);

 private:
  std::map<AssetId, std::shared_ptr<const TriangleMesh>> meshes_;
};

}  // namespace tickhall::detail::motion
