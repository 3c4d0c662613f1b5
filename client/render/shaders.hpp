// The GLSL of the world's passes. All of them work in metres from the camera.
#pragma once

#include <string_view>

namespace tickhall::detail::glsl {

/// Goes before each of the others, and after the constants of ShaderFeatures.
extern const std::string_view common;

/// Goes before the fragment shaders of what is lit.
extern const std::string_view lighting;

extern const std::string_view sky_vertex, sky_fragment;
extern const std::string_view shape_vertex, shape_fragment, depth_fragment;
extern const std::string_view sprite_vertex, sprite_fragment;
extern const std::string_view blob_vertex, blob_fragment;
extern const std::string_view drop_vertex, drop_fragment;
extern const std::string_view model_vertex, model_fragment, model_depth_fragment;
extern const std::string_view tile_vertex, tile_fragment;

}  // namespace tickhall::detail::glsl
