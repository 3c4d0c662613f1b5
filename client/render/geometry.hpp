// Sizes, areas and cameras, as the renderer's users give them.
#pragma once

#include <tickhall/presentation.hpp>

namespace tickhall::detail {

struct PixelSize {
  int width = 0;
  int height = 0;

  friend bool operator==(PixelSize, PixelSize) = default;
};

/// From the top left, y down.
struct Rect {
  float x = 0;
  float y = 0;
  float width = 0;
  float height = 0;

  bool contains(Vec2 point) const {
    return point.x >= x && point.y >= y && point.x < x + width && point.y < y + height;
  }
};

/// A camera at one moment.
struct Eye {
  Vec3 position{0, 0, 20};
  /// The point that it looks at. Shadows are sharpest and sounds loudest around it.
  Vec3 focus{0, 0, 0};
  Projection projection = Projection::perspective;
  float field_of_view = 60;
  /// Orthographic: the metres across and up that fit.
  Vec2 extent{20, 11.25F};
};

/// One camera's part of the window.
struct View {
  Rect pixels;
  Eye eye;
  /// The avatar whose own camera this is, if any.
  Entity avatar;
  /// It looks out of that avatar's eyes, and so does not show it.
  bool first_person = false;
};

/// Pixels to a point of the canvas.
inline float point_scale(PixelSize window) {
  const float across = static_cast<float>(window.width) / 960;
  const float down = static_cast<float>(window.height) / 720;
  return across < down ? across : down;
}

inline Vec2 points_of(PixelSize window) { return Vec2(window.width, window.height) / point_scale(window); }

inline Rect in_points(Rect pixels, float scale) {
  return {pixels.x / scale, pixels.y / scale, pixels.width / scale, pixels.height / scale};
}

/// Widgets keep this many points from the edges of their area.
inline constexpr float hud_margin = 20;

/// Widgets shrink in a split screen, but by less than their area does, to stay legible.
inline float zoom_for(std::size_t parts) { return parts <= 1 ? 1 : parts == 2 ? 0.88F : 0.76F; }

}  // namespace tickhall::detail
