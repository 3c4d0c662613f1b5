// Draws loaded models: all the visible pieces of one batch in one instanced call.
#pragma once

#include "render/art/textures.hpp"
#include "render/shaders.hpp"
#include "render/shading.hpp"

namespace tickhall::detail {

class ModelPass {
 public:
  explicit ModelPass(Textures& textures) : textures_(textures) {}

  Status check();
  /// When the assets have changed.
  void forget() { meshes_.clear(); }
  /// Once a frame.
  void prepare(const Scene& scene);

  /// Chooses those that cast a shadow within the map, and says whether there are any. Then draw_casters draws them.
  bool find_casters(const Shading& shading);
  /// Each returns the number of draw calls.
  int draw_casters(const Shading& shading) { return draw_chosen(shading, true); }
  int draw(const Shading& shading, bool see_through);

 private:
  using Kind = GlObject::Kind;

  struct Buffers {
    GlObject array{Kind::vertex_array}, vertices{Kind::buffer}, indices{Kind::buffer};
  };

  void bind_mesh(const art::Model& model);
  void set_material(const GlProgram& program, const Scene& scene, const ShownPiece::Batch& batch, bool depth_only);
  int draw_chosen(const Shading& shading, bool depth_only);

  Textures& textures_;
  ShaderFamily shader_{glsl::model_vertex, glsl::model_fragment, glsl::lighting};
  ShaderFamily depth_shader_{glsl::model_vertex, glsl::model_depth_fragment};
  GlObject instance_buffer_{Kind::buffer};
  GlObject joint_texture_{Kind::texture};
  std::map<const art::Model*, Buffers> meshes_;
  std::vector<const ShownPiece*> chosen_;
  std::vector<PieceInstance> instances_;
};

}  // namespace tickhall::detail
