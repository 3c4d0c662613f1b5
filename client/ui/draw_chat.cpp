// The chat's lines, and the line that is being typed.
#include <algorithm>
#include <cmath>

#include "ui/chat_log.hpp"
#include "ui/draw.hpp"
#include "ui/text_entry.hpp"
#include "ui/theme.hpp"

namespace tickhall::detail {
namespace {

constexpr float chat_width = 440;
constexpr float seconds_shown = 12;

/// Returns the top of what it drew. The name has a line's first part to itself, so no text can pass for another's.
float draw_chat_line(Canvas& canvas, const ChatLog::Heard& line, float left, float bottom, float opacity, float zoom) {
  const TextStyle name_style{.size = 16 * zoom,
                             .colour = faded(line.to_team ? theme::amber : theme::accent, opacity),
                             .bold = true,
                             .max_width = 170 * zoom};
  const TextStyle style{.size = 16 * zoom, .colour = faded(theme::ink, opacity)};
  const std::string name = line.to_team ? line.name + " \u00B7 team" : line.name;
  const float indent = canvas.measure(name, name_style) + 18;
  const std::vector<std::string_view> rows = canvas.wrap(line.text, style, chat_width * zoom - indent - 10);
  float width = 0;
  for (const std::string_view row : rows) width = std::max(width, canvas.measure(row, style));
  const float pitch = 21 * zoom;
  const float top = bottom - pitch * static_cast<float>(rows.size()) - 6;
  canvas.box({left, top, indent + width + 10, bottom - top},
             {.fill = faded(theme::night, 0.72F * opacity), .radius = 8});
  canvas.text({left + 10, top + 3}, name, name_style);
  for (std::size_t row = 0; row < rows.size(); ++row)
    canvas.text({left + indent, top + 3 + pitch * static_cast<float>(row)}, rows[row], style);
  return top;
}

}  // namespace

void draw_chat(const UiPainter& painter, const ChatLog& chat, const ChatFacts& facts) {
  Canvas& canvas = painter.canvas;
  const Rect chip = chat_chip_area(canvas.size());
  if (facts.may_speak && !facts.typing) {
    const bool pointed = chip.contains(painter.pointer);
    canvas.box(chip, {.fill = faded(theme::night, pointed ? 0.9F : 0.55F), .radius = 14});
    const std::array<theme::Hint, 1> hint{{{"[BACK]", facts.key, "Chat"}}};
    theme::hints(canvas, theme::centre_of(chip), hint, painter.uses_pad || facts.key.empty(), 13);
  }
  float bottom = chip.y - 18;
  for (auto line = chat.lines().rbegin(); line != chat.lines().rend() && bottom > canvas.size().y * 0.45F; ++line) {
    const float opacity = facts.typing ? 1 : std::min(seconds_shown - line->age, 1.0F);
    if (opacity > 0) bottom = draw_chat_line(canvas, *line, chip.x, bottom, opacity, facts.zoom) - 3;
  }
}

void draw_typed_line(const UiPainter& painter, const TextEntry& entry) {
  Canvas& canvas = painter.canvas;
  const Rect chip = chat_chip_area(canvas.size());
  const Rect area{chip.x, chip.y - 10, chat_width + 120, 38};
  canvas.box(area, {.fill = faded(theme::night, 0.94F), .radius = 8, .border = theme::accent, .border_width = 1.5F});
  const float title = theme::label(canvas, {area.x + 12, area.y, 220, area.height}, entry.title(),
                                   {.size = 16, .colour = theme::accent, .bold = true});
  draw_typed_text(painter, entry, {area.x + title + 24, area.y + 8, area.width - title - 38, 22}, 17);
}

void draw_typed_text(const UiPainter& painter, const TextEntry& entry, const Rect& inner, float size) {
  Canvas& canvas = painter.canvas;
  const TextStyle style{.size = size, .colour = theme::ink};
  const std::string text = entry.shown_text();
  const float width = canvas.measure(text, style);
  // Text that is too long slides out to the left, so that its end stays in view.
  const float end = inner.x + std::min(width, inner.width);
  canvas.clip(theme::inset(inner, -6, -8));
  canvas.text({end - width, inner.y}, text, style);
  canvas.clip(std::nullopt);
  if (std::fmod(painter.seconds, 1.0) < 0.6) canvas.box({end + 2, inner.y, 2, inner.height}, {.fill = theme::accent});
}

}  // namespace tickhall::detail
