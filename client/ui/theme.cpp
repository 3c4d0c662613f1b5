#include "ui/theme.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tickhall::detail::theme {

void panel(Canvas& canvas, const Rect& area, float radius) {
  canvas.box({area.x, area.y + 6, area.width, area.height}, {.fill{0, 0, 0, 110}, .radius = radius, .blur = 22});
  canvas.box(area, {.fill{13, 27, 37, 255}, .radius = radius, .border{255, 255, 255, 28}, .border_width = 1});
}

float label(Canvas& canvas, const Rect& area, std::string_view text, TextStyle style) {
  const float along = style.align == Align::right ? 1 : style.align == Align::centre ? 0.5F : 0;
  style.max_width = std::max(area.width, 1.0F);
  return canvas.text({area.x + area.width * along, area.y + (area.height - style.size * Canvas::line_height) / 2}, text,
                     style);
}

void arrow(Canvas& canvas, Vec2 centre, int direction, float radius, Colour colour) {
  const float reach = radius * static_cast<float>(direction) * 0.8F;
  canvas.triangle(centre + Vec2(reach, 0), centre + Vec2(-reach, -radius), centre + Vec2(-reach, radius), colour);
}

void scroll_bar(Canvas& canvas, const Rect& area, int first, int shown, int total) {
  if (total <= shown) return;
  const Rect track{area.x + area.width + 3, area.y, 3, area.height};
  const float length = std::max(track.height * static_cast<float>(shown) / static_cast<float>(total), 16.0F);
  const float top = (track.height - length) * static_cast<float>(first) / static_cast<float>(total - shown);
  canvas.box(track, {.fill = raised, .radius = 1.5F});
  canvas.box({track.x, track.y + top, track.width, length}, {.fill = muted, .radius = 1.5F});
}

void spinner(Canvas& canvas, Vec2 centre, float radius, double seconds, Colour colour) {
  constexpr int dots = 10;
  for (int dot = 0; dot < dots; ++dot) {
    const double turn = static_cast<double>(dot) / dots;
    const auto angle = static_cast<float>(turn * 2 * std::numbers::pi);
    const auto age = static_cast<float>(std::fmod(seconds + 1 - turn, 1.0));
    canvas.circle(centre + radius * Vec2(std::sin(angle), -std::cos(angle)), radius * 0.2F,
                  faded(colour, 1 - 0.85F * age));
  }
}

void hints(Canvas& canvas, Vec2 centre, std::span<const Hint> row, bool uses_pad, float size) {
  const float gap = size * 1.4F;
  const float height = size * 1.45F;
  const TextStyle action_style{.size = size, .colour = muted};
  const auto control = [&](const Hint& hint) { return uses_pad ? hint.pad : hint.key; };
  const auto is_glyph = [&](const Hint& hint) { return uses_pad && hint.pad.starts_with('['); };
  const auto control_style = [&](const Hint& hint) {
    return TextStyle{.size = is_glyph(hint) ? size : size * 0.85F,
                     .colour = ink,
                     .bold = true,
                     .align = Align::centre,
                     .buttons = is_glyph(hint)};
  };
  const auto control_width = [&](const Hint& hint) {
    return canvas.measure(control(hint), control_style(hint)) + (is_glyph(hint) ? 1 : size * 0.8F);
  };

  float width = -gap;
  for (const Hint& hint : row) {
    if (!control(hint).empty()) width += control_width(hint) + 6 + canvas.measure(hint.action, action_style) + gap;
  }
  float left = centre.x - width / 2;
  for (const Hint& hint : row) {
    if (control(hint).empty()) continue;
    const Rect cap{left, centre.y - height / 2, control_width(hint), height};
    if (!is_glyph(hint)) canvas.box(cap, {.fill{255, 255, 255, 34}, .radius = 5});
    label(canvas, cap, control(hint), control_style(hint));
    left += cap.width + 6;
    left += label(canvas, {left, cap.y, width, height}, hint.action, action_style) + gap;
  }
}

}  // namespace tickhall::detail::theme
