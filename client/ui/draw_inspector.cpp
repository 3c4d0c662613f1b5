#include <fmt/format.h>

#include "ui/draw.hpp"
#include "ui/inspector.hpp"
#include "ui/theme.hpp"

namespace tickhall::detail {
namespace {

constexpr float inspector_text_size = 14;

void draw_entity_list(const UiPainter& painter, const Inspector& inspector, const InspectorLayout& layout) {
  Canvas& canvas = painter.canvas;
  theme::panel(canvas, layout.list_panel, 10);
  const Rect head{layout.list.x + 6, layout.list_panel.y + 10, layout.list.width - 12, 24};
  theme::label(canvas, head, "Entities", {.size = 18, .colour = theme::ink, .bold = true});
  theme::label(canvas, head, std::to_string(inspector.entity_count()),
               {.size = 15, .colour = theme::muted, .align = Align::right});

  const Rect& filter = layout.filter;
  canvas.box(filter, {.fill = theme::raised, .radius = 6});
  theme::arrow(canvas, {filter.x + 14, theme::centre_of(filter).y}, -1, 5, theme::accent);
  theme::arrow(canvas, {filter.x + filter.width - 14, theme::centre_of(filter).y}, 1, 5, theme::accent);
  theme::label(canvas, theme::inset(filter, 26, 0), inspector.filter().empty() ? "All" : "With " + inspector.filter(),
               {.size = inspector_text_size, .colour = theme::ink, .align = Align::centre});

  Rect row{layout.list.x, layout.list.y, layout.list.width, InspectorLayout::line_height};
  for (const Inspector::EntityLine& line : inspector.entity_lines()) {
    const bool picked = line.entity == inspector.picked();
    if (picked || row.contains(painter.pointer))
      canvas.box(row, {.fill = picked ? theme::accent : theme::raised, .radius = 4});
    const Rect text = theme::inset(row, 6, 0);
    const float id_width =
        theme::label(canvas, text, line.entity ? std::to_string(line.entity.id) : "",
                     {.size = 12, .colour = picked ? theme::night : theme::muted, .align = Align::right});
    theme::label(canvas, {text.x, text.y, text.width - id_width - 8, text.height}, line.caption,
                 {.size = inspector_text_size, .colour = picked ? theme::night : theme::ink, .bold = picked});
    row.y += row.height;
  }
  theme::scroll_bar(canvas, layout.list, inspector.first_entity(), layout.list_lines,
                    static_cast<int>(inspector.entity_count()));
}

void draw_field_line(Canvas& canvas, const Rect& row, const FieldLine& line, bool exists) {
  const bool changed = exists && line.heat >= 1;
  if (exists && line.heat > 0) {
    canvas.box(theme::inset(row, 0, 1), {.fill = faded(theme::amber, 0.16F * line.heat), .radius = 4});
  }
  Rect text = theme::inset(row, 6, 0);
  if (line.field.empty()) {
    const float width = theme::label(canvas, text, line.component,
                                     {.size = inspector_text_size, .colour = theme::accent, .bold = true});
    canvas.box({text.x + width + 8, theme::centre_of(row).y, text.width - width - 8, 1}, {.fill = theme::raised});
    return;
  }
  const float name_width = 20 + theme::label(canvas, {text.x + 10, text.y, text.width / 2, text.height}, line.field,
                                             {.size = inspector_text_size, .colour = theme::muted});
  text = {text.x + name_width, text.y, text.width - name_width, text.height};
  const Colour colour = changed ? theme::amber : exists ? theme::ink : theme::muted;
  text.width -= 8 + theme::label(canvas, text, line.value,
                                 {.size = inspector_text_size, .colour = colour, .align = Align::right});
  if (line.swatch) {
    canvas.box({text.x + text.width - 12, text.y + 4, 12, 12}, {.fill = *line.swatch, .radius = 3});
    text.width -= 20;
  }
  if (changed && !line.previous.empty() && canvas.measure(line.previous, {.size = 12}) + 15 < text.width) {
    theme::arrow(canvas, {text.x + text.width - 4, theme::centre_of(text).y}, 1, 3.5F, theme::muted);
    text.width -= 15;
    theme::label(canvas, text, line.previous, {.size = 12, .colour = theme::muted, .align = Align::right});
  }
}

void draw_entity_detail(Canvas& canvas, const Inspector& inspector, const InspectorLayout& layout) {
  const std::vector<FieldLine>& fields = inspector.fields();
  const int total = static_cast<int>(fields.size());
  const int shown = std::min(total, layout.detail_lines);
  Rect panel = layout.detail_panel;
  if (shown < layout.detail_lines) panel.height = 72 + static_cast<float>(shown) * InspectorLayout::line_height;
  theme::panel(canvas, panel, 10);

  const Rect head{layout.detail.x + 6, panel.y + 10, layout.detail.width - 12, 24};
  const bool exists = inspector.picked_exists();
  theme::label(canvas, head, inspector.caption(), {.size = 18, .colour = theme::ink, .bold = true});
  theme::label(canvas, {head.x, head.y + 24, head.width, 20},
               fmt::format("id {} \u00B7 {} tick {}", inspector.picked()->id, exists ? "at" : "gone; last seen at",
                           inspector.tick().value),
               {.size = 13, .colour = exists ? theme::muted : theme::coral});

  Rect row{layout.detail.x, layout.detail.y, layout.detail.width, InspectorLayout::line_height};
  for (int index = inspector.first_field(); index < std::min(inspector.first_field() + shown, total); ++index) {
    draw_field_line(canvas, row, fields[index], exists);
    row.y += row.height;
  }
  theme::scroll_bar(canvas, layout.detail, inspector.first_field(), shown, total);
}

void draw_pick_marker(Canvas& canvas, Vec2 centre) {
  constexpr float reach = 30;
  constexpr float arm = 10;
  for (const Vec2 side : {Vec2(-1, -1), Vec2(1, -1), Vec2(1, 1), Vec2(-1, 1)}) {
    const Vec2 corner = centre + side * reach;
    for (const auto& [width, colour] : {std::pair{4.5F, faded(theme::night, 0.6F)}, {2.5F, theme::amber}}) {
      canvas.line(corner, corner - Vec2(side.x * arm, 0), width, colour);
      canvas.line(corner, corner - Vec2(0, side.y * arm), width, colour);
    }
  }
}

}  // namespace

void draw_inspector(const UiPainter& painter, const Inspector& inspector, const InspectorLayout& layout,
                    std::optional<Vec2> marker) {
  if (marker) draw_pick_marker(painter.canvas, *marker);
  draw_entity_list(painter, inspector, layout);
  if (inspector.picked()) draw_entity_detail(painter.canvas, inspector, layout);
}

}  // namespace tickhall::detail
