// The colours and the few shapes from which the client's own screens are drawn.
#pragma once

#include <span>
#include <string_view>

#include "render/canvas.hpp"
#include "render/colours.hpp"

namespace tickhall::detail::theme {

inline constexpr Colour night{9, 20, 28, 255};
inline constexpr Colour ink{236, 244, 246, 255};
inline constexpr Colour muted{142, 166, 176, 255};
inline constexpr Colour accent{104, 232, 216, 255};
inline constexpr Colour coral{255, 128, 102, 255};
inline constexpr Colour amber{255, 206, 110, 255};
inline constexpr Colour violet{178, 170, 255, 255};
inline constexpr Colour raised{255, 255, 255, 20};

inline Rect inset(const Rect& area, float across, float down) {
  return {area.x + across, area.y + down, area.width - 2 * across, area.height - 2 * down};
}

inline Vec2 centre_of(const Rect& area) { return {area.x + area.width / 2, area.y + area.height / 2}; }

void panel(Canvas& canvas, const Rect& area, float radius = 14);

/// One line, centred vertically in `area` and cut to its width. Returns the width drawn.
float label(Canvas& canvas, const Rect& area, std::string_view text, TextStyle style);

/// A small triangle that points left for -1 and right for 1.
void arrow(Canvas& canvas, Vec2 centre, int direction, float radius, Colour colour);

/// Beside the right edge of `area`. Draws nothing if all of the list is in view.
void scroll_bar(Canvas& canvas, const Rect& area, int first, int shown, int total);

void spinner(Canvas& canvas, Vec2 centre, float radius, double seconds, Colour colour);

/// `pad` is in the canvas's button notation, such as "[A]", or else is drawn as a key is. Empty leaves the hint out.
struct Hint {
  std::string_view pad;
  std::string_view key;
  std::string_view action;
};

/// A row of hints around `centre`.
void hints(Canvas& canvas, Vec2 centre, std::span<const Hint> row, bool uses_pad, float size = 15);

}  // namespace tickhall::detail::theme
