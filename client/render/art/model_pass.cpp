#include "render/art/model_pass.hpp"

#include <cstddef>

namespace tickhall::detail {
namespace {

/// As model_vertex has it.
constexpr std::size_t joints_a_row = 256;

GLint gl_wrap(art::Wrap wrap) {
  return wrap == art::Wrap::repeat ? GL_REPEAT : wrap == art::Wrap::clamp ? GL_CLAMP_TO_EDGE : GL_MIRRORED_REPEAT;
}

ShaderFeatures features_of(const ShownPiece::Batch& batch, bool depth_only) {
  const art::Material& material = batch.material();
  const bool lit = !depth_only && material.unlit == 0;
  const bool masked = material.alpha == art::Alpha::mask;
  const auto has = [&](art::TextureUse use) { return material.textures[use].picture != art::none; };
  return {.lit = lit,
          .sun_shadows = lit,
          .drop_shadows = !depth_only,
          .skinned = batch.skinned,
          .masked = masked,
          .has_colour_map = (!depth_only || masked) && has(art::colour_map),
          .has_metal_map = lit && has(art::metal_map),
          .has_normal_map = lit && has(art::normal_map),
          .has_emissive_map = lit && has(art::emissive_map)};
}

}  // namespace

Status ModelPass::check() {
  const Status built = shader_.check();
  return built ? depth_shader_.check() : built;
}

void ModelPass::prepare(const Scene& scene) {
  const std::vector<Rows>& joints = scene.art.joints;
  if (joints.empty()) return;
  const auto whole_rows = static_cast<GLsizei>(joints.size() / joints_a_row);
  const auto rest = static_cast<GLsizei>(joints.size() % joints_a_row);
  bind_texture(joint_unit, joint_texture_.name());
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, 3 * joints_a_row, whole_rows + 1, 0, GL_RGBA, GL_FLOAT, nullptr);
  if (whole_rows > 0)
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 3 * joints_a_row, whole_rows, GL_RGBA, GL_FLOAT, joints.data());
  if (rest > 0)
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, whole_rows, 3 * rest, 1, GL_RGBA, GL_FLOAT, &joints[joints.size() - rest]);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

void ModelPass::bind_mesh(const art::Model& model) {
  using art::Vertex;
  const auto [known, is_new] = meshes_.try_emplace(&model);
  const Buffers& buffers = known->second;
  glBindVertexArray(buffers.array.name());
  if (!is_new) return;
  upload<std::uint32_t>(buffers.indices, model.indices, GL_ELEMENT_ARRAY_BUFFER, GL_STATIC_DRAW);
  upload<Vertex>(buffers.vertices, model.vertices, GL_ARRAY_BUFFER, GL_STATIC_DRAW);
  set_attributes(0, GlStep::vertex, sizeof(Vertex),
                 {{offsetof(Vertex, position), 3},
                  {offsetof(Vertex, normal), 3},
                  {offsetof(Vertex, uv), 4},
                  {offsetof(Vertex, colour), 4, GL_UNSIGNED_SHORT, true},
                  {offsetof(Vertex, joints), 4, GL_UNSIGNED_SHORT},
                  {offsetof(Vertex, weights), 4, GL_UNSIGNED_SHORT, true}});
  glBindBuffer(GL_ARRAY_BUFFER, instance_buffer_.name());
  set_attributes(6, GlStep::instance, sizeof(PieceInstance),
                 {{0, 4},
                  {sizeof(glm::vec4), 4},
                  {2 * sizeof(glm::vec4), 4},
                  colour_attribute(offsetof(PieceInstance, colour)),
                  colour_attribute(offsetof(PieceInstance, flash)),
                  {offsetof(PieceInstance, first_joint), 2}});
}

void ModelPass::set_material(const GlProgram& program, const Scene& scene, const ShownPiece::Batch& batch,
                             bool depth_only) {
  constexpr std::array names{"colour_map", "metal_map", "normal_map", "emissive_map"};
  const art::Material& material = batch.material();
  material.double_sided != 0 ? glDisable(GL_CULL_FACE) : glEnable(GL_CULL_FACE);
  glFrontFace(batch.mirrored ? GL_CW : GL_CCW);
  if (depth_only && material.alpha != art::Alpha::mask) return;

  std::array<glm::vec4, 2 * names.size()> uv_rows{};
  for (std::size_t use = 0; use < names.size(); ++use) {
    const art::Texture& texture = material.textures[use];
    if (texture.picture == art::none) continue;
    const int unit = first_map_unit + static_cast<int>(use);
    const bool is_colour = use == art::colour_map || use == art::emissive_map;
    textures_.bind(unit, *scene.assets, batch.model->pictures[texture.picture],
                   is_colour ? Textures::Use::colour : Textures::Use::data);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, gl_wrap(texture.wrap_u));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, gl_wrap(texture.wrap_v));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, texture.smooth != 0 ? GL_LINEAR : GL_NEAREST);
    program.set(names[use], unit);
    const glm::mat2x3 rows = glm::transpose(texture.transform);
    uv_rows[2 * use] = {rows[0], texture.uv_set};
    uv_rows[2 * use + 1] = {rows[1], 0};
  }
  program.set("uv_rows", uv_rows);
  program.set("colour_factor", material.colour);
  program.set("emissive_factor", glm::vec4(material.emissive, material.alpha == art::Alpha::blend ? 1 : 0));
  program.set("surface_factors",
              glm::vec4(material.metallic, material.roughness, material.normal_scale, material.cutoff));
}

int ModelPass::draw_chosen(const Shading& shading, bool depth_only) {
  int calls = 0;
  const GlProgram* program = nullptr;
  ShaderFeatures in_use;
  for (std::size_t next = 0; next < chosen_.size(); ++calls) {
    const ShownPiece::Batch batch = chosen_[next]->batch;
    for (instances_.clear(); next < chosen_.size() && chosen_[next]->batch == batch; ++next)
      instances_.push_back(chosen_[next]->instance);
    if (const ShaderFeatures features = features_of(batch, depth_only); program == nullptr || features != in_use) {
      in_use = features;
      program = depth_only ? &shading.use(depth_shader_, features) : &shading.use_lit(shader_, features);
      program->set("joint_rows", joint_unit);
      if (depth_only) program->set("to_clip", shading.shadows.to_map);
    }
    set_material(*program, shading.scene, batch, depth_only);
    bind_mesh(*batch.model);
    upload<PieceInstance>(instance_buffer_, instances_);
    const auto* first =
        // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes offsets as pointers.
        reinterpret_cast<const GLvoid*>(batch.model->surface_places[batch.surface].first_index * sizeof(std::uint32_t));
    glDrawElementsInstanced(GL_TRIANGLES, static_cast<GLsizei>(batch.model->surfaces[batch.surface].indices),
                            GL_UNSIGNED_INT, first, static_cast<GLsizei>(instances_.size()));
  }
  glEnable(GL_CULL_FACE);
  glFrontFace(GL_CCW);
  return calls;
}

bool ModelPass::find_casters(const Shading& shading) {
  const Frustum frustum(shading.shadows.to_map);
  chosen_.clear();
  for (const ShownPiece* piece : shading.scene.art.by_batch) {
    const bool casts = !piece->see_through() && piece->instance.has_drop_shadow == 0;
    if (casts && frustum.touches(piece->centre - shading.lens.view.eye.position, piece->radius))
      chosen_.push_back(piece);
  }
  return !chosen_.empty();
}

int ModelPass::draw(const Shading& shading, bool see_through) {
  chosen_.clear();
  for (const ShownPiece* piece : shading.scene.art.by_batch) {
    if (piece->see_through() == see_through && piece->hidden_in != shading.view_number &&
        shading.sees(piece->centre, piece->radius))
      chosen_.push_back(piece);
  }
  if (see_through)
    std::ranges::stable_sort(chosen_, std::greater{},
                             [&](const ShownPiece* piece) { return glm::dot(piece->centre, shading.lens.forward); });
  return draw_chosen(shading, false);
}

}  // namespace tickhall::detail
