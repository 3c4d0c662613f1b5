// One shader compiled with only the features that a draw call needs, because a software renderer pays for every
// branch, taken or not.
#pragma once

#include <map>

#include "render/gl.hpp"

namespace tickhall::detail {

/// Each is a `const bool` of the same name in the GLSL.
struct ShaderFeatures {
  bool perspective = false;
  bool foggy = false;
  bool stars = false;
  bool terrain = false;
  bool patterns = false;
  bool lit = false;
  bool glossy = false;
  bool sun_shadows = false;
  bool soft_shadows = false;
  bool drop_shadows = false;
  bool lamps = false;
  bool skinned = false;
  bool masked = false;
  bool has_colour_map = false;
  bool has_metal_map = false;
  bool has_normal_map = false;
  bool has_emissive_map = false;

  friend auto operator<=>(const ShaderFeatures&, const ShaderFeatures&) = default;
};

class ShaderFamily {
 public:
  /// The sources must outlive it. `prelude` goes before the fragment shader.
  ShaderFamily(std::string_view vertex, std::string_view fragment, std::string_view prelude = {})
      : vertex_(vertex), fragment_(fragment), prelude_(prelude) {}

  /// Whether the driver takes the sources. Features only leave code out, so one member speaks for all.
  Status check();

  /// Compiles the member on first use, and puts it in use.
  const GlProgram& use(const ShaderFeatures& features);

 private:
  Status build(const ShaderFeatures& features);

  std::string_view vertex_;
  std::string_view fragment_;
  std::string_view prelude_;
  std::map<ShaderFeatures, GlProgram> members_;
};

}  // namespace tickhall::detail
