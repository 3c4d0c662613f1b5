#include <array>
#include <cmath>

#include <tickhall/version.hpp>

#include "ui/draw.hpp"
#include "ui/screens.hpp"
#include "ui/theme.hpp"

namespace tickhall::detail {
namespace {

constexpr float row_text_size = 19;

void draw_logo(const UiPainter& painter, Vec2 centre) {
  Canvas& canvas = painter.canvas;
  const TextStyle style{.size = 64, .colour = theme::ink, .bold = true};
  constexpr float mark_width = 84;
  const float left = centre.x - (canvas.measure("TICKHALL", style) + mark_width) / 2;
  // Four ticks, of which one at a time is the present.
  constexpr std::array colours{theme::violet, theme::accent, theme::amber, theme::coral};
  for (std::size_t index = 0; index < colours.size(); ++index) {
    const auto age = static_cast<float>(std::fmod(painter.seconds * 2 + 4 - static_cast<double>(index), 4.0));
    const float height = 20 + 26 * std::exp(-age * 0.7F);
    canvas.box({left + 17 * static_cast<float>(index), centre.y + 22 - height, 11, height},
               {.fill = colours[index], .radius = 4});
  }
  theme::label(canvas, {left + mark_width, centre.y - 40, 600, 80}, "TICKHALL", style);
}

void draw_adjuster(Canvas& canvas, const MenuRow& row, const Rect& area, Colour colour) {
  const float middle = theme::centre_of(area).y;
  if (row.kind == MenuRow::Kind::choice) {
    theme::arrow(canvas, {area.x + 8, middle}, -1, 6, colour);
    theme::arrow(canvas, {area.x + area.width - 8, middle}, 1, 6, colour);
    theme::label(canvas, area, row.value, {.size = row_text_size, .colour = theme::ink, .align = Align::centre});
    return;
  }
  const Rect track{area.x + 4, middle - 3, area.width - 66, 6};
  canvas.box(track, {.fill = theme::raised, .radius = 3});
  canvas.box({track.x, track.y, track.width * row.fill, track.height}, {.fill = colour, .radius = 3});
  canvas.circle({track.x + track.width * row.fill, middle}, 8, theme::ink);
  theme::label(canvas, area, row.value, {.size = 17, .colour = theme::ink, .align = Align::right});
}

void draw_binding_cells(Canvas& canvas, const MenuRow& row, const Rect& text, const TextStyle& style) {
  theme::label(canvas, {text.x + text.width * 0.4F, text.y, text.width * 0.33F, text.height}, row.value, style);
  theme::label(canvas, {text.x + text.width * 0.75F, text.y, text.width * 0.25F, text.height}, row.key, style);
}

void draw_menu_row(Canvas& canvas, const MenuRow& row, const Rect& area, bool selected) {
  using enum MenuRow::Kind;
  const Rect face = theme::inset(area, 0, 2);
  const Rect text = theme::inset(area, 16, 0);
  if (row.kind == heading || row.kind == note) {
    const TextStyle style = row.kind == heading ? TextStyle{.size = 14, .colour = theme::accent, .bold = true}
                                                : TextStyle{.size = 17, .colour = theme::muted};
    theme::label(canvas, text, row.label, style);
    draw_binding_cells(canvas, row, text, style);
    return;
  }
  if (row.kind == progress) {
    const Rect track{text.x, theme::centre_of(area).y - 5, text.width - 60, 10};
    canvas.box(track, {.fill = theme::raised, .radius = 5});
    canvas.box({track.x, track.y, track.width * row.fill, track.height}, {.fill = theme::accent, .radius = 5});
    theme::label(canvas, text, row.value, {.size = 17, .colour = theme::ink, .align = Align::right});
    return;
  }
  if (row.kind == primary) {
    canvas.box(face, {.fill = faded(theme::accent, selected ? 1 : 0.16F), .radius = 8});
    theme::label(canvas, text, row.label,
                 {.size = 20, .colour = selected ? theme::night : theme::accent, .bold = true, .align = Align::centre});
    return;
  }
  if (selected) {
    canvas.box(face, {.fill = faded(theme::accent, 0.14F), .radius = 8, .border = theme::accent, .border_width = 1.5F});
  } else if (row.kind == field) {
    canvas.box(face, {.fill = faded(theme::raised, 0.6F), .radius = 8});
  }

  const bool is_field = row.kind == field;
  const TextStyle value_style{
      .size = is_field ? row_text_size : 15, .colour = is_field ? theme::ink : theme::muted, .align = Align::right};
  float taken = 0;
  if (row.adjust) {
    draw_adjuster(canvas, row, adjuster_area(area), selected ? theme::accent : theme::muted);
  } else if (row.kind == binding) {
    draw_binding_cells(canvas, row, text, {.size = 17, .colour = selected ? theme::ink : theme::muted});
  } else {
    const float room = text.width * 0.7F;
    taken = theme::label(canvas, {text.x + text.width - room, text.y, room, text.height}, row.value, value_style);
  }
  theme::label(canvas, {text.x, text.y, text.width - taken - 8, text.height}, row.label,
               {.size = row_text_size, .colour = is_field && !selected ? theme::muted : theme::ink, .bold = selected});
}

void draw_page_head(const UiPainter& painter, const MenuPage& page, const MenuLayout& layout) {
  Canvas& canvas = painter.canvas;
  const Rect inner = theme::inset(layout.panel, MenuLayout::padding + 16, MenuLayout::padding);
  const bool warning = page.tone == MenuPage::Tone::warning;
  const Vec2 badge{inner.x + inner.width - 16, inner.y + 18};
  theme::label(canvas, {inner.x, inner.y, inner.width - 44, 36}, page.title,
               {.size = 30, .colour = warning ? theme::coral : theme::ink, .bold = true});
  if (page.tone == MenuPage::Tone::busy) theme::spinner(canvas, badge, 14, painter.seconds, theme::accent);
  if (warning) {
    canvas.circle(badge, 16, theme::coral);
    theme::label(canvas, {badge.x - 16, badge.y - 16, 32, 32}, "!",
                 {.size = 22, .colour = theme::night, .bold = true, .align = Align::centre});
  }
  Rect line{inner.x, layout.body_top, inner.width, MenuLayout::body_line};
  for (const std::string& text : page.body) {
    theme::label(canvas, line, text, {.size = 18, .colour = faded(theme::ink, 0.8F)});
    line.y += line.height;
  }
}

void draw_page(const UiPainter& painter, const MenuPage& page, const MenuCursor& cursor) {
  Canvas& canvas = painter.canvas;
  const MenuLayout layout = lay_out_menu(page, cursor, canvas.size());
  const float middle = canvas.size().x / 2;
  theme::panel(canvas, layout.panel);
  if (page.tone == MenuPage::Tone::home) {
    draw_logo(painter, {middle, layout.panel.y - 68});
    canvas.box({middle, layout.columns[1].y, 1, layout.columns[1].height}, {.fill = theme::raised});
    canvas.text(canvas.size() - Vec2(16, 30), version(), {.size = 14, .colour = theme::muted, .align = Align::right});
  } else {
    draw_page_head(painter, page, layout);
  }
  for (const MenuLayout::Placed& placed : layout.rows) {
    draw_menu_row(canvas, page.columns[placed.column][placed.row], placed.area,
                  placed.column == cursor.column && placed.row == cursor.row);
  }
  for (std::size_t column = 0; column < page.columns.size(); ++column) {
    theme::scroll_bar(canvas, theme::inset(layout.columns[column], -6, 0), cursor.first_shown[column],
                      layout.rows_shown, static_cast<int>(page.columns[column].size()));
  }
  if (layout.rows.empty()) return;
  constexpr std::array<theme::Hint, 3> row{
      {{"D-pad", "Arrows", "Move"}, {"[A]", "Enter", "Choose"}, {"[B]", "Esc", "Back"}}};
  theme::hints(canvas, {middle, layout.panel.y + layout.panel.height + 32}, std::span(row).first(page.cancel ? 3 : 2),
               painter.uses_pad);
}

}  // namespace

void draw_text_entry(const UiPainter& painter, const TextEntry& entry) {
  Canvas& canvas = painter.canvas;
  const TextEntry::Layout layout = entry.lay_out(canvas.size());
  theme::panel(canvas, layout.panel);
  theme::label(canvas, {layout.field.x, layout.panel.y + 28, layout.field.width, 36}, entry.title(),
               {.size = 30, .colour = theme::ink, .bold = true});
  canvas.box(layout.field,
             {.fill = theme::night, .radius = 8, .border = faded(theme::accent, 0.6F), .border_width = 1.5F});

  draw_typed_text(painter, entry, theme::inset(layout.field, 16, 11), 24);

  for (const TextEntry::Keycap& key : layout.keys) {
    canvas.box(key.area, {.fill = key.selected ? theme::accent : theme::raised, .radius = 8});
    theme::label(
        canvas, key.area, key.label,
        {.size = 21, .colour = key.selected ? theme::night : theme::ink, .bold = key.selected, .align = Align::centre});
  }
  constexpr std::array<theme::Hint, 6> row{{{"[A]", "", "Type"},
                                            {"[X]", "", "Erase"},
                                            {"[Y]", "", "Shift"},
                                            {"", "Ctrl+V", "Paste"},
                                            {"[START]", "Enter", "Done"},
                                            {"[B]", "Esc", "Cancel"}}};
  theme::hints(canvas, {canvas.size().x / 2, layout.panel.y + layout.panel.height + 32}, row, painter.uses_pad);
}

void draw_backdrop(const UiPainter& painter) {
  Canvas& canvas = painter.canvas;
  const Vec2 size = canvas.size();
  const Vec2 vanishing{size.x / 2, size.y * 0.52F};
  const float depth = size.y - vanishing.y;
  canvas.box({size.x * 0.1F, vanishing.y - 130, size.x * 0.8F, 260},
             {.fill{22, 99, 110, 150}, .radius = 130, .blur = 260});

  // A floor that glides towards the viewer, in bands that fade with distance.
  constexpr int bands = 16;
  constexpr int rails = 22;
  const auto phase = static_cast<float>(std::fmod(painter.seconds * 0.35, 1.0));
  for (int band = 0; band < bands; ++band) {
    const float distance = static_cast<float>(band) + 1 - phase;
    const float near = 3 / (distance + 2);
    const float far = 3 / (distance + 3);
    const Colour colour = faded(theme::accent, 0.2F * (1 - distance / bands));
    canvas.line({0, vanishing.y + depth * far}, {size.x, vanishing.y + depth * far}, 1.2F, colour);
    for (int rail = -rails; rail <= rails; ++rail) {
      const Vec2 foot{static_cast<float>(rail) * 190, depth};
      canvas.line(vanishing + foot * near, vanishing + foot * far, 1.2F, colour);
    }
  }
}

void draw_screens(const UiPainter& painter, const ClientScreens& screens, bool over_match) {
  if (!screens.screen()) return;
  const Vec2 size = painter.canvas.size();
  if (over_match) painter.canvas.box({-2, -2, size.x + 4, size.y + 4}, {.fill = faded(theme::night, 0.7F)});
  if (screens.entry()) {
    draw_text_entry(painter, *screens.entry());
  } else {
    draw_page(painter, screens.page(), screens.cursor());
  }
}

}  // namespace tickhall::detail
