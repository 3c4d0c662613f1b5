#include "render/shader_family.hpp"

#include <string>

#include "render/shaders.hpp"

namespace tickhall::detail {

Status ShaderFamily::build(const ShaderFeatures& features) {
  std::string common;
  const auto define = [&](const char* name, bool on) {
    common.append("const bool ").append(name).append(on ? " = true;\n" : " = false;\n");
  };
  define("perspective", features.perspective);
  define("foggy", features.foggy);
  define("stars", features.stars);
  define("terrain", features.terrain);
  define("patterns", features.patterns);
  define("lit", features.lit);
  define("glossy", features.glossy);
  define("sun_shadows", features.sun_shadows);
  define("soft_shadows", features.soft_shadows);
  define("drop_shadows", features.drop_shadows);
  define("lamps", features.lamps);
  define("skinned", features.skinned);
  define("masked", features.masked);
  define("has_colour_map", features.has_colour_map);
  define("has_metal_map", features.has_metal_map);
  define("has_normal_map", features.has_normal_map);
  define("has_emissive_map", features.has_emissive_map);
  return members_[features].build(common.append(glsl::common), vertex_, std::string(prelude_).append(fragment_));
}

Status ShaderFamily::check() { return build({}); }

const GlProgram& ShaderFamily::use(const ShaderFeatures& features) {
  const bool works = members_.contains(features) || build(features);
  invariant(works, "the graphics driver refused a shader that it had taken");
  const GlProgram& program = members_.at(features);
  program.use();
  return program;
}

}  // namespace tickhall::detail
