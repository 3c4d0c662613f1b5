// Draws any number of shapes of one kind in one instanced call.
#pragma once

#include "render/gl.hpp"
#include "render/scene.hpp"

namespace tickhall::detail {

using ShapeLists = std::array<std::vector<ShapeInstance>, shape_kinds>;

class ShapeBatch {
 public:
  /// `fine` is as for make_mesh.
  explicit ShapeBatch(bool fine);

  /// With `program` in use.
  void draw(const GlProgram& program, ShapeKind kind, std::span<const ShapeInstance> shapes);

 private:
  struct Range {
    std::size_t first_index = 0;
    GLsizei indices = 0;
    Vec2 rounding;
  };

  GlObject array_{GlObject::Kind::vertex_array};
  GlObject vertices_{GlObject::Kind::buffer};
  GlObject indices_{GlObject::Kind::buffer};
  GlObject instances_{GlObject::Kind::buffer};
  std::array<Range, shape_kinds> ranges_;
};

}  // namespace tickhall::detail
