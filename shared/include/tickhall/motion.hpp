// How avatars move: the one rule that both the server and a predicting client run. Each tick they steer, advance by
// their velocity, and slide off each nearby Solid.
#pragma once

#include <tickhall/components.hpp>

namespace tickhall {

/// The velocity after one tick of `input`.
Vec3 steer(const Motion& motion, const Input& input, Vec3 velocity);

/// Pushes a ball out of a box, and takes away the part of its velocity that leads in. Returns whether they touched.
/// It pushes along one axis, even at an edge, so that adjoining boxes are as smooth as one.
bool slide(Vec3& position, Vec3& velocity, float radius, const Position& centre, const Solid& box);

}  // namespace tickhall
