#include "render/shape_batch.hpp"

#include <cstddef>

#include "render/meshes.hpp"

namespace tickhall::detail {

ShapeBatch::ShapeBatch(bool fine) {
  Mesh all;
  for (std::size_t kind = 0; kind < shape_kinds; ++kind) {
    const Mesh mesh = make_mesh(static_cast<ShapeKind>(kind), fine);
    ranges_[kind] = {all.indices.size(), static_cast<GLsizei>(mesh.indices.size()), mesh.rounding};
    for (const std::uint16_t index : mesh.indices) all.indices.push_back(index + all.vertices.size());
    all.vertices.insert(all.vertices.end(), mesh.vertices.begin(), mesh.vertices.end());
  }
  glBindVertexArray(array_.name());
  upload<std::uint16_t>(indices_, all.indices, GL_ELEMENT_ARRAY_BUFFER);
  upload<MeshVertex>(vertices_, all.vertices);
  set_attributes(0, GlStep::vertex, sizeof(MeshVertex),
                 {{offsetof(MeshVertex, base), 3}, {offsetof(MeshVertex, normal), 3}});

  constexpr std::size_t axes = offsetof(ShapeInstance, axes);
  glBindBuffer(GL_ARRAY_BUFFER, instances_.name());
  set_attributes(2, GlStep::instance, sizeof(ShapeInstance),
                 {{offsetof(ShapeInstance, position), 3},
                  {axes, 3},
                  {axes + sizeof(Vec3), 3},
                  {axes + 2 * sizeof(Vec3), 3},
                  colour_attribute(offsetof(ShapeInstance, colour)),
                  colour_attribute(offsetof(ShapeInstance, flash)),
                  {offsetof(ShapeInstance, finish), 3, GL_UNSIGNED_BYTE}});
}

void ShapeBatch::draw(const GlProgram& program, ShapeKind kind, std::span<const ShapeInstance> shapes) {
  const Range& range = ranges_[static_cast<std::size_t>(kind)];
  glBindVertexArray(array_.name());
  upload(instances_, shapes);
  program.set("rounding", range.rounding);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes offsets as pointers.
  const auto* first = reinterpret_cast<const GLvoid*>(range.first_index * sizeof(std::uint16_t));
  glDrawElementsInstanced(GL_TRIANGLES, range.indices, GL_UNSIGNED_SHORT, first, static_cast<GLsizei>(shapes.size()));
}

}  // namespace tickhall::detail
