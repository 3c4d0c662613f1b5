// What the page shows by itself: the line being typed and, on a phone that is only a pad, the game's menus.
#pragma once

#include <emscripten/val.h>

#include "app/live_match.hpp"

namespace tickhall::detail {

/// A Prompt of page/engine.d.ts, or null.
emscripten::val describe_typing(const LiveMatch& live);

/// The MenuViews of the first seat.
emscripten::val describe_menus(const LiveMatch& live);

}  // namespace tickhall::detail
