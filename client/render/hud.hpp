// Places a game's widgets over its views.
#pragma once

#include "render/canvas.hpp"
#include "render/scene.hpp"

namespace tickhall::detail {

/// Of widget stacks on the screen, and of those that float in each view, only this many are drawn.
inline constexpr std::size_t max_stacks = 512;

/// `sheet` is the GL texture of the scene's Sheet.
void draw_hud(Canvas& canvas, const World& world, const Scene& scene, unsigned sheet);

}  // namespace tickhall::detail
