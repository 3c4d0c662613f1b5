// Draws a game's menus.
#pragma once

#include "render/widgets.hpp"

namespace tickhall::detail {

void draw_menus(const HudContext& context);

}  // namespace tickhall::detail
