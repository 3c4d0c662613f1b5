#include "render/shading.hpp"

#include "render/colours.hpp"

namespace tickhall::detail {
namespace {

Vec3 linear_light(Colour colour) { return Vec3(to_floats(colour) * to_floats(colour)); }

}  // namespace

Vec3 way_to_sun(const Sky& sky) { return glm::length(sky.sun) > 1e-3F ? glm::normalize(sky.sun) : Vec3{0, 1, 0}; }

Shading::Shading(const Scene& shown, const Lens& through, std::uint8_t number, bool is_fine)
    : scene(shown), lens(through), view_number(number), fine(is_fine), frustum_(through.to_clip) {
  std::vector<std::pair<float, const Lamp*>> seen;
  for (const Lamp& lamp : scene.art.lamps) {
    if (sees(lamp.position, lamp.range))
      seen.emplace_back(glm::distance(lamp.position, lens.view.eye.focus) - lamp.range, &lamp);
  }
  std::ranges::sort(seen);
  for (const auto& [distance, lamp] : std::span(seen).first(std::min(seen.size(), most_lamps))) {
    lamp_places_[lamp_count_] = {lamp->position - lens.view.eye.position, 1 / (lamp->range * lamp->range)};
    lamp_lights_[lamp_count_++] = {lamp->light, 0};
  }
}

bool Shading::sees(Vec3 centre, float radius) const {
  const Vec3 away = centre - lens.view.eye.position;
  return (scene.sky.fog_end <= 0 || glm::length(away) - radius <= scene.sky.fog_end) && frustum_.touches(away, radius);
}

const GlProgram& Shading::use(ShaderFamily& family, ShaderFeatures features) const {
  const Sky& sky = scene.sky;
  features.perspective = lens.perspective;
  features.foggy = sky.fog_end > 0;
  const GlProgram& program = family.use(features);
  program.set("to_clip", lens.to_clip);
  program.set("eye", lens.view.eye.position);
  program.set("right", lens.right);
  program.set("up", lens.up);
  program.set("forward", lens.forward);
  program.set("sky_top", Vec3(to_floats(sky.top)));
  program.set("sky_horizon", Vec3(to_floats(sky.horizon)));
  program.set("fog", Vec2{sky.fog_start, 1 / std::max(sky.fog_end - sky.fog_start, 0.01F)});
  return program;
}

const GlProgram& Shading::use_lit(ShaderFamily& family, ShaderFeatures features) const {
  features.drop_shadows &= !scene.drop_shadows.empty();
  features.sun_shadows &= features.lit && shadows.from_sun;
  features.soft_shadows = features.sun_shadows && fine;
  features.lamps = features.lit && lamp_count_ > 0;
  const GlProgram& program = use(family, features);
  program.set("sun", way_to_sun(scene.sky));
  program.set("sunlight", linear_light(scene.sky.sunlight));
  program.set("ambient", linear_light(scene.sky.ambient));
  program.set("to_shadow", shadows.to_map);
  program.set("shadow_texel", shadows.texel);
  program.set("shadow_map", sun_unit);
  program.set("drop_area", shadows.drop_area);
  program.set("drop_map", drop_unit);
  program.set("lamp_count", lamp_count_);
  program.set("lamp_places", lamp_places_);
  program.set("lamp_lights", lamp_lights_);
  return program;
}

}  // namespace tickhall::detail
