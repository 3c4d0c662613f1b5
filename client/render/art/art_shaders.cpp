// The GLSL of loaded models and tiles.
#include "render/shaders.hpp"

namespace tickhall::detail::glsl {

const std::string_view model_vertex = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 mesh_normal;
layout(location = 2) in vec4 mesh_uv;
layout(location = 3) in vec4 mesh_colour;
layout(location = 4) in vec4 joints;
layout(location = 5) in vec4 weights;
layout(location = 6) in mat3x4 to_world;  // As each matrix here, it is three rows, and goes on a vector's right.
layout(location = 9) in vec4 colour;
layout(location = 10) in vec4 flash;
layout(location = 11) in vec2 traits;  // Its first joint, and whether it has a drop shadow.
uniform sampler2D joint_rows;
out vec3 place, normal;
out vec4 uv, paint;
flat out vec4 cover;
flat out float casts_drop, fade;

mat3x4 joint(float index) {
  int number = int(traits.x + index);
  ivec2 at = ivec2((number & 255) * 3, number >> 8);
  return mat3x4(texelFetch(joint_rows, at, 0), texelFetch(joint_rows, at + ivec2(1, 0), 0),
                texelFetch(joint_rows, at + ivec2(2, 0), 0));
}

// Right under any scale, though not of length 1.
vec3 turned_normal(vec3 way, mat3x4 by) {
  vec3 x = by[0].xyz, y = by[1].xyz, z = by[2].xyz;
  return way * mat3(cross(y, z), cross(z, x), cross(x, y)) * sign(dot(x, cross(y, z)));
}

void main() {
  vec3 local = position;
  normal = mesh_normal;
  if (skinned) {
    mat3x4 skin = joint(joints.x) * weights.x + joint(joints.y) * weights.y + joint(joints.z) * weights.z +
                  joint(joints.w) * weights.w;
    local = vec4(position, 1.0) * skin;
    normal = turned_normal(normal, skin);
  }
  place = local * mat3(to_world) + (vec3(to_world[0].w, to_world[1].w, to_world[2].w) - eye);
  normal = turned_normal(normal, to_world);
  normal *= inversesqrt(max(dot(normal, normal), 1e-36));
  uv = mesh_uv;
  paint = mesh_colour * vec4(pow(colour.rgb, vec3(2.2)), 1.0);
  cover = flash;
  casts_drop = traits.y;
  fade = colour.a;
  gl_Position = to_clip * vec4(place, 1.0);
}
)";

const std::string_view model_depth_fragment = R"(
uniform sampler2D colour_map;
uniform vec4 colour_factor, surface_factors, uv_rows[8];
in vec4 uv, paint;

void main() {
  if (masked) {
    vec3 from = vec3(mix(uv.xy, uv.zw, uv_rows[0].w), 1.0);
    float alpha = has_colour_map ? texture(colour_map, from * mat2x3(uv_rows[0].xyz, uv_rows[1].xyz)).a : 1.0;
    if (alpha * colour_factor.a * paint.a < surface_factors.w) discard;
  }
}
)";

const std::string_view model_fragment = R"(
uniform sampler2D colour_map, metal_map, normal_map, emissive_map;
uniform vec4 colour_factor;
uniform vec4 emissive_factor;  // Its w is 1 if the colour's alpha shows.
uniform vec4 surface_factors;  // Metallic, roughness, the normal map's scale, and the cut-off of a mask.
uniform vec4 uv_rows[8];       // Two for each map. The first one's w chooses the UV set.
uniform mat4 to_shadow;
uniform float shadow_texel;
in vec4 uv, paint;
flat in vec4 cover;
flat in float casts_drop, fade;
out vec4 result;

vec2 uv_of(int map) {
  return vec3(mix(uv.xy, uv.zw, uv_rows[2 * map].w), 1.0) * mat2x3(uv_rows[2 * map].xyz, uv_rows[2 * map + 1].xyz);
}

// The ways in which u and v grow are found from the next pixels, so a mesh needs no tangents. A map's green is up in
// its picture, which is against v.
vec3 bumped(vec3 facing) {
  vec2 at = uv_of(2);
  vec3 bump = (texture(normal_map, at).xyz * 2.0 - 1.0) * vec3(surface_factors.zz, 1.0);
  vec3 across = cross(dFdy(place), facing), upward = cross(facing, dFdx(place));
  vec3 u = across * dFdx(at).x + upward * dFdy(at).x;
  vec3 v = across * dFdx(at).y + upward * dFdy(at).y;
  u *= inversesqrt(max(dot(u, u), 1e-36));
  v *= inversesqrt(max(dot(v, v), 1e-36));
  return normalize(u * bump.x - v * bump.y + facing * max(bump.z, 1e-3));
}

// Lambert, and GGX with Kelemen's visibility.
vec3 reflected(vec3 way, vec3 facing, vec3 to_eye, vec3 diffuse, vec3 mirror, float roughness) {
  vec3 middle = normalize(way + to_eye);
  float spread = roughness * roughness * roughness * roughness;
  float aligned = max(dot(facing, middle), 0.0);
  float peak = aligned * aligned * (spread - 1.0) + 1.0;
  float grazing = dot(way, middle);
  return (diffuse + mirror * min(spread / (peak * peak * 4.0 * max(grazing * grazing, 0.1)), 40.0)) * max(dot(facing, way), 0.0);
}

vec3 shaded(vec3 colour, vec3 plain, vec3 to_eye) {
  vec3 facing = has_normal_map ? bumped(plain) : plain;
  vec2 finish = surface_factors.xy * (has_metal_map ? texture(metal_map, uv_of(1)).bg : vec2(1.0));
  float roughness = clamp(finish.y, 0.12, 1.0);
  vec3 diffuse = colour * (1.0 - finish.x);
  vec3 mirror = mix(vec3(0.04), colour, finish.x);
  float unshaded = sun_shadows ? sunshine((to_shadow * vec4(place + plain * shadow_texel * 1.8, 1.0)).xyz) : 1.0;
  // What a mirror sees: a bright sky over dark ground, blurred by its roughness.
  float rise = smoothstep(-roughness, roughness, reflect(-to_eye, facing).y);
  vec3 light = diffuse * skylight(facing, max(dot(facing, to_eye), 0.0)) + mirror * ambient * mix(0.45, 1.35, rise) +
               reflected(sun, facing, to_eye, diffuse, mirror, roughness) * sunlight * unshaded;
  for (int lamp = 0; lamps && lamp < lamp_count; ++lamp) {
    vec3 way;
    vec3 shone = lamplight(lamp, way);
    light += shone * reflected(way, facing, to_eye, diffuse, mirror, roughness);
  }
  return light + emissive_factor.rgb * (has_emissive_map ? texture(emissive_map, uv_of(3)).rgb : vec3(1.0));
}

void main() {
  vec4 base = colour_factor * paint * (has_colour_map ? texture(colour_map, uv_of(0)) : vec4(1.0));
  float metres = length(place);
  vec3 to_eye = perspective ? -place / metres : -forward;
  vec3 level = cross(dFdx(place), dFdy(place));
  vec3 facing = normalize(dot(normal, normal) < 1e-4 ? level : gl_FrontFacing ? normal : -normal);
  vec3 linear = clamp(lit ? shaded(base.rgb, facing, to_eye) : base.rgb, 0.0, 1.0);
  if (masked && base.a < surface_factors.w) discard;

  vec3 colour = mix(linear * 12.92, 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, linear));
  if (drop_shadows) colour *= 1.0 - 0.5 * drop_shadow(facing) * (1.0 - casts_drop);
  colour = mix(colour, cover.rgb, cover.a);
  if (foggy) colour = mix(sky_at(-to_eye.y), colour, clarity(metres));
  result = vec4(colour, 1.0) * fade * mix(1.0, clamp(base.a, 0.0, 1.0), emissive_factor.w);
}
)";

const std::string_view tile_vertex = R"(
layout(location = 0) in vec2 origin;
layout(location = 1) in vec4 edges;
layout(location = 2) in vec4 area;
uniform mat4 layer_to_clip;
out vec2 texel;
flat out vec4 bounds;

void main() {
  vec2 share = corner_of(gl_VertexID) * 0.5 + 0.5;
  texel = area.xy + area.zw * share;
  bounds = vec4(area.xy + 0.5, area.xy + area.zw - 0.5);
  gl_Position = layer_to_clip * vec4(origin + edges.xy * share.x + edges.zw * share.y, 0.0, 1.0);
}
)";

const std::string_view tile_fragment = R"(
uniform sampler2D colour_map;
uniform vec2 picture_size;
uniform vec4 tint;
in vec2 texel;
flat in vec4 bounds;
out vec4 result;

void main() {
  vec2 at = clamp(crisp(texel, fwidth(texel)), bounds.xy, bounds.zw);
  result = texture(colour_map, at / picture_size) * vec4(tint.rgb, 1.0) * tint.a;
}
)";

}  // namespace tickhall::detail::glsl
