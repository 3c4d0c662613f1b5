#include "render/shaders.hpp"

namespace tickhall::detail::glsl {

const std::string_view common = R"(
uniform mat4 to_clip;
uniform vec3 eye, right, up, forward;
uniform vec3 sky_top, sky_horizon;
uniform vec2 fog;        // Where it starts, and 1 over its depth.
uniform vec3 drop_area;  // The x and z of the drop shadow map's centre, and 1 over its radius.

// Heights in the drop shadow map are raised by this, because it is cleared to 0 and keeps the greatest.
const float drop_floor = 100.0;

vec3 sky_at(float rise) { return mix(sky_horizon, sky_top, smoothstep(0.0, 0.5, rise)); }

// 1 in clear air, and 0 where nothing but fog is left.
float clarity(float metres) {
  float left = 1.0 - clamp((metres - fog.x) * fog.y, 0.0, 1.0);
  return foggy ? left * mix(left, 1.0, 0.4) : 1.0;
}

float hash(ivec3 cell) {
  uint h = uint(cell.x) * 0x8da6b343u ^ uint(cell.y) * 0xd8163841u ^ uint(cell.z) * 0xcb1ab31fu;
  h = (h ^ h >> 15) * 0x2c1b3c6du;
  h = (h ^ h >> 13) * 0x297a2d39u;
  return float(h >> 8) / 16777216.0;
}

// Blends only across the one screen pixel where two texels meet, which is sharp and yet does not crawl.
vec2 crisp(vec2 texel, vec2 pixel) {
  vec2 seam = floor(texel + 0.5);
  return seam + clamp((texel - seam) / clamp(pixel, 1e-4, 1.0), -0.5, 0.5);
}

// A corner of a strip of two triangles, from -1 to 1.
vec2 corner_of(int vertex) { return vec2(vertex & 1, vertex >> 1) * 2.0 - 1.0; }
)";

const std::string_view sky_vertex = R"(
uniform vec2 half_span;
out vec3 ray;
out float height;

void main() {
  vec2 corner = corner_of(gl_VertexID);
  ray = forward + right * half_span.x * corner.x + up * half_span.y * corner.y;
  height = corner.y * 0.5 + 0.5;
  gl_Position = vec4(corner, 1.0, 1.0);
}
)";

const std::string_view sky_fragment = R"(
uniform vec2 pixel;  // A pixel's angle, and the view's height in pixels.
in vec3 ray;
in float height;
out vec4 result;

// One cell in a few holds a star. `size` is a pixel, in cells.
float star(vec3 place, float size) {
  ivec3 cell = ivec3(floor(place));
  float luck = hash(cell);
  vec3 centre = 0.3 + 0.4 * fract(luck * vec3(97.0, 313.0, 1021.0));
  float away = length(fract(place) - centre) / clamp(size * 1.6, 0.1, 0.3);
  return max(0.0, 1.0 - away) * max(0.0, luck - 0.8) * 6.0;
}

void main() {
  vec3 way = normalize(ray);
  vec3 colour = perspective ? sky_at(way.y) : mix(sky_horizon, sky_top, height);
  if (stars) {
    vec3 place = perspective ? way * 70.0 : vec3(gl_FragCoord.xy / pixel.y * 45.0, 0.5);
    float size = perspective ? pixel.x * 70.0 : 45.0 / pixel.y;
    colour += star(place, size) * (perspective ? smoothstep(0.02, 0.25, way.y) : 0.6);
  }
  // Less than one step of noise, which hides the bands of a dark gradient and leaves a plain colour exact.
  float grain = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
  result = vec4(colour + grain * 0.9 / 255.0, 1.0);
}
)";

const std::string_view shape_vertex = R"(
layout(location = 0) in vec3 base;
layout(location = 1) in vec3 mesh_normal;
layout(location = 2) in vec3 position;
layout(location = 3) in mat3 axes;
layout(location = 6) in vec4 colour;
layout(location = 7) in vec4 flash;
layout(location = 8) in vec3 traits;  // Finish, pattern, and whether it has a drop shadow.
uniform vec2 rounding;
uniform mat4 to_shadow;
uniform float shadow_texel;
out vec3 place, normal, in_shadow_map;
out vec4 face;  // Metres from the face's corner, and half the face's size.
flat out vec4 paint, cover;
flat out vec3 style;

float hills(vec2 at) {
  ivec3 cell = ivec3(floor(at), 0);
  vec2 share = fract(at);
  return mix(mix(hash(cell), hash(cell + ivec3(1, 0, 0)), share.x),
             mix(hash(cell + ivec3(0, 1, 0)), hash(cell + ivec3(1, 1, 0)), share.x), share.y);
}

void main() {
  vec3 half_size = max(vec3(length(axes[0]), length(axes[1]), length(axes[2])), 1e-6);
  mat3 turn = mat3(axes[0] / half_size.x, axes[1] / half_size.y, axes[2] / half_size.z);
  bool sharp = traits.x == 2.0 && rounding.x < 1.0;  // A flat box has no bevel.
  float radius = sharp ? 0.0 : min(rounding.x * min(half_size.x, min(half_size.y, half_size.z)), rounding.y);
  vec3 local = base * (half_size - radius) + mesh_normal * radius;
  place = position - eye + turn * local;
  if (terrain) {
    vec2 at = (position + turn * local).xz;
    place.y += half_size.y * (1.2 * hills(at / 29.0) + 0.8 * hills(at / 4.7) - 1.0);
  }
  normal = turn * normalize(rounding.x > 0.0 ? mesh_normal : mesh_normal / half_size);

  vec3 lean = abs(mesh_normal);
  vec3 from_corner = local + half_size;
  if (lean.y >= max(lean.x, lean.z)) {
    face = vec4(from_corner.xz, half_size.xz);
  } else {
    face = lean.x > lean.z ? vec4(from_corner.zy, half_size.zy) : vec4(from_corner.xy, half_size.xy);
  }
  // Looking a little off the surface keeps it from shadowing itself.
  in_shadow_map = (to_shadow * vec4(place + normal * shadow_texel * 1.8, 1.0)).xyz;
  paint = colour;
  cover = flash;
  style = traits;
  gl_Position = to_clip * vec4(place, 1.0);
}
)";

const std::string_view depth_fragment = "void main() {}";

const std::string_view lighting = R"(
uniform vec3 sun, sunlight, ambient;
uniform sampler2DShadow shadow_map;
uniform sampler2D drop_map;
uniform int lamp_count;
uniform vec4 lamp_places[8], lamp_lights[8];  // A place's w is 1 over the square of the range.
in vec3 place, normal;

float sunshine(vec3 in_shadow_map) {
  vec3 at = in_shadow_map * 0.5 + 0.5;
  vec2 reach = vec2(1.1, 0.4) / vec2(textureSize(shadow_map, 0));
  float found = !soft_shadows ? texture(shadow_map, at)
                              : 0.25 * (texture(shadow_map, at + vec3(reach, 0.0)) +
                                        texture(shadow_map, at - vec3(reach, 0.0)) +
                                        texture(shadow_map, at + vec3(-reach.y, reach.x, 0.0)) +
                                        texture(shadow_map, at + vec3(reach.y, -reach.x, 0.0)));
  vec3 edge = abs(in_shadow_map);
  return mix(found, 1.0, smoothstep(0.75, 1.0, max(edge.x, max(edge.y, edge.z))));
}

float drop_shadow(vec3 facing) {
  vec2 at = (place.xz - drop_area.xy) * drop_area.z;
  vec2 found = texture(drop_map, at * 0.5 + 0.5).rg;
  float within = 1.0 - smoothstep(0.9, 1.0, max(abs(at.x), abs(at.y)));
  return found.r * within * step(place.y + drop_floor, found.g) * smoothstep(0.1, 0.5, facing.y);
}

vec3 skylight(vec3 facing, float head_on) { return ambient * (0.66 + 0.26 * facing.y + 0.2 * head_on); }

// Also gives the way to the lamp.
vec3 lamplight(int lamp, out vec3 way) {
  way = lamp_places[lamp].xyz - place;
  float squared = max(dot(way, way), 1e-6);
  way *= inversesqrt(squared);
  float share = min(squared * lamp_places[lamp].w, 1.0);
  return lamp_lights[lamp].rgb * (1.0 - share) * (1.0 - share) / (1.0 + 6.0 * share);
}
)";

const std::string_view shape_fragment = R"(
in vec3 in_shadow_map;
in vec4 face;
flat in vec4 paint, cover;
flat in vec3 style;
out vec4 result;

// How much of a pixel, `blur` cells wide, is covered by lines of `width` at each whole number.
vec2 lines(vec2 at, vec2 blur, float width) {
  vec2 low = at - blur * 0.5 + width * 0.5;
  vec2 high = low + blur;
  return ((floor(high) - floor(low)) * width + min(fract(high), width) - min(fract(low), width)) / blur;
}

vec3 patterned(vec3 colour) {
  vec2 at = face.xy;
  vec2 blur = fwidth(at) + 1e-3;
  int pattern = int(style.y);
  if (pattern == 5) {
    vec2 inside = smoothstep(0.14 - blur, 0.14 + blur, face.zw - abs(at - face.zw));
    return mix(mix(colour, vec3(1.0), 0.55), colour * 0.86, inside.x * inside.y);
  }
  if (pattern == 4) {
    at = vec2(at.x * 2.0 + 0.5 * floor(at.y * 4.0), at.y * 4.0);
    blur *= vec2(2.0, 4.0);
  }
  vec2 covered = pattern == 2 || pattern == 3 ? lines(at * 0.5 - 0.25, blur * 0.5, 0.5)
                                              : lines(at, blur, pattern == 4 ? 0.1 : 0.05);
  float dark = pattern == 2   ? 0.1 * (covered.x + covered.y - 2.0 * covered.x * covered.y)
               : pattern == 3 ? 0.13 * covered.y
                              : 0.24 * max(covered.x, covered.y);
  return colour * (pattern == 0 ? 1.0 : 1.0 - dark);
}

// Light is added in linear terms, for which a gamma of 2 is near enough.
vec3 shaded(vec3 colour, vec3 facing, vec3 to_eye) {
  float unshaded = sun_shadows ? sunshine(in_shadow_map) : 1.0;
  float head_on = max(dot(facing, to_eye), 0.0);
  float sunny = max(dot(facing, sun), 0.0) * unshaded;
  vec3 light = skylight(facing, head_on) + sunlight * sunny;
  for (int lamp = 0; lamps && lamp < lamp_count; ++lamp) {
    vec3 way;
    vec3 shone = lamplight(lamp, way);
    light += shone * max(dot(facing, way), 0.0);
  }
  vec3 linear = colour * colour * light;
  float rim = (1.0 - head_on) * (1.0 - head_on);
  if (glossy && style.x == 1.0) {
    float gleam = pow(max(dot(facing, normalize(sun + to_eye)), 0.0), 60.0);
    linear += sunlight * gleam * 0.8 * unshaded + ambient * rim * rim * 0.35;
  }
  return style.x == 3.0 ? mix(colour, vec3(1.0), 0.3 * head_on * head_on) : sqrt(linear);
}

void main() {
  float metres = length(place);
  vec3 to_eye = perspective ? -place / metres : -forward;
  vec3 facing = normalize(terrain ? cross(dFdx(place), dFdy(place)) : normal);
  vec3 colour = patterns ? patterned(paint.rgb) : paint.rgb;
  if (lit && style.x != 2.0) colour = shaded(colour, facing, to_eye);
  if (drop_shadows) colour *= 1.0 - 0.5 * drop_shadow(facing) * (1.0 - style.z);
  colour = mix(min(colour, 1.0), cover.rgb, cover.a);
  if (foggy) colour = mix(sky_at(-to_eye.y), colour, clarity(metres));
  result = vec4(colour, 1.0) * paint.a;
}
)";

const std::string_view sprite_vertex = R"(
layout(location = 0) in vec4 position_and_angle;
layout(location = 1) in vec2 size;
layout(location = 2) in vec4 frame;
layout(location = 3) in vec4 colour;
layout(location = 4) in vec4 flash;
layout(location = 5) in float is_smooth;
out vec2 texel;
flat out vec4 bounds, paint, cover;
flat out float softness;

void main() {
  vec2 corner = corner_of(gl_VertexID);
  vec2 flat_offset = corner * size * 0.5;
  vec2 turn = vec2(cos(position_and_angle.w), sin(position_and_angle.w));
  flat_offset = flat_offset.x * turn + flat_offset.y * vec2(-turn.y, turn.x);
  vec3 centre = position_and_angle.xyz - eye;
  gl_Position = to_clip * vec4(centre + right * flat_offset.x + up * flat_offset.y, 1.0);

  // Facing a camera above, a sprite leans back, and would sink into the wall behind it. So it is given the depth
  // that it would have standing upright on its lower edge.
  float nearer = (flat_offset.y + abs(size.y) * 0.5) * clamp(-forward.y / max(up.y, 0.3), 0.0, 1.5);
  vec4 upright = gl_Position - to_clip * vec4(forward * nearer, 0.0);
  if (upright.w > 0.3) gl_Position.z = upright.z / upright.w * gl_Position.w;

  texel = frame.xy + frame.zw * (corner * vec2(0.5, -0.5) + 0.5);
  bounds = vec4(frame.xy + 0.5, frame.xy + frame.zw - 0.5);
  softness = is_smooth;
  paint = colour;
  float clear = clarity(length(centre));
  cover = vec4(mix(sky_horizon, flash.rgb * flash.a, clear), (1.0 - flash.a) * clear);
}
)";

const std::string_view sprite_fragment = R"(
uniform sampler2D sheet;
in vec2 texel;
flat in vec4 bounds, paint, cover;
flat in float softness;
out vec4 result;

void main() {
  vec2 at = clamp(mix(crisp(texel, fwidth(texel)), texel, softness), bounds.xy, bounds.zw);
  vec4 found = texture(sheet, at / vec2(textureSize(sheet, 0)));
  if (found.a < 0.1) discard;
  result = vec4(found.rgb * paint.rgb * cover.a + cover.rgb * found.a, found.a) * paint.a;
}
)";

const std::string_view blob_vertex = R"(
layout(location = 0) in vec4 position_and_radius;
layout(location = 1) in vec4 colour;
layout(location = 2) in float blob_kind;
out vec2 corner;
flat out vec4 paint;
flat out float kind;

void main() {
  corner = corner_of(gl_VertexID);
  kind = blob_kind;
  vec3 centre = position_and_radius.xyz - eye;
  float radius = position_and_radius.w * (kind == 1.0 ? 2.0 : 1.0);  // A spark has a halo of its own.
  gl_Position = to_clip * vec4(centre + (right * corner.x + up * corner.y) * radius, 1.0);
  // As deep as the front of its ball, so that the floor does not slice it.
  vec4 front = gl_Position - to_clip * vec4(forward * position_and_radius.w, 0.0);
  if (front.w > 0.3) gl_Position.z = front.z / front.w * gl_Position.w;
  // A trail that streams past the camera would otherwise fill the view.
  float passing = perspective ? smoothstep(1.0, 4.0, gl_Position.w) : 1.0;
  paint = vec4(colour.rgb, colour.a * clarity(length(centre)) * passing);
}
)";

const std::string_view blob_fragment = R"(
in vec2 corner;
flat in vec4 paint;
flat in float kind;
out vec4 result;

void main() {
  float inside = max(0.0, 1.0 - length(corner));
  float core = smoothstep(0.45, 0.7, inside);
  vec4 dust = vec4(paint.rgb, 1.0) * smoothstep(0.0, 0.4, inside);
  // A spark's core also covers what is behind it, so that it shows on a bright floor.
  vec4 spark = vec4(paint.rgb * (core * 0.85 + inside * inside * 0.6) + core * inside * 0.15, core * 0.7);
  vec4 halo = vec4(paint.rgb * inside * inside * 0.8, 0.0);
  result = (kind == 0.0 ? dust : kind == 1.0 ? spark : halo) * paint.a;
}
)";

const std::string_view drop_vertex = R"(
layout(location = 0) in vec4 position_and_radius;
uniform float margin;  // Metres around the shadow that also get its height, for the filter to read.
out vec2 from_centre;
flat out float height;

void main() {
  vec3 centre = position_and_radius.xyz - eye;
  vec2 offset = corner_of(gl_VertexID) * (position_and_radius.w * 1.2 + margin);
  from_centre = offset / position_and_radius.w;
  height = centre.y + drop_floor + 0.1;
  gl_Position = vec4((centre.xz + offset - drop_area.xy) * drop_area.z, 0.0, 1.0);
}
)";

const std::string_view drop_fragment = R"(
in vec2 from_centre;
flat in float height;
out vec4 result;

void main() { result = vec4(1.0 - smoothstep(0.6, 1.2, length(from_centre)), height, 0.0, 1.0); }
)";

}  // namespace tickhall::detail::glsl
