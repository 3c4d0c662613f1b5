// What every shader of one view is told: the camera, the sky, and the light with its shadows.
#pragma once

#include "render/lens.hpp"
#include "render/scene.hpp"
#include "render/shader_family.hpp"

namespace tickhall::detail {

enum TextureUnit : std::uint8_t { sheet_unit, sun_unit, drop_unit, joint_unit, first_map_unit };

/// The square around a view's focus that its shadow maps cover, from its camera.
struct Shadows {
  bool from_sun = false;
  glm::mat4 to_map{1};
  float texel = 0;
  Vec3 drop_area{0, 0, 0};
};

Vec3 way_to_sun(const Sky& sky);

class Shading {
 public:
  /// `number` counts the views from 1.
  Shading(const Scene& shown, const Lens& through, std::uint8_t number, bool is_fine);

  /// Both put a shader in use.
  const GlProgram& use(ShaderFamily& family, ShaderFeatures features = {}) const;
  /// With those of `features`' shadows that there are.
  const GlProgram& use_lit(ShaderFamily& family, ShaderFeatures features) const;

  /// Whether a ball in the world is in view, and not lost in fog.
  bool sees(Vec3 centre, float radius) const;

  const Scene& scene;
  const Lens& lens;
  const std::uint8_t view_number;
  const bool fine;
  Shadows shadows;

 private:
  static constexpr std::size_t most_lamps = 8;

  Frustum frustum_;
  int lamp_count_ = 0;
  std::array<glm::vec4, most_lamps> lamp_places_{};
  std::array<glm::vec4, most_lamps> lamp_lights_{};
};

}  // namespace tickhall::detail
