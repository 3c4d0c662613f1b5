// Vectors and quaternions, from GLM. A Quat is constructed as (w, x, y, z).
#pragma once

#include <glm/common.hpp>
#include <glm/ext/vector_float2.hpp>
#include <glm/ext/vector_float3.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>

namespace tickhall {

using Vec2 = glm::vec2;
using Vec3 = glm::vec3;
using Quat = glm::quat;

}  // namespace tickhall
