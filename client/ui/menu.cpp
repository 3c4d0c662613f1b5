#include "ui/menu.hpp"

#include <algorithm>
#include <cctype>

#include "base/text.hpp"

namespace tickhall::detail {
namespace {

constexpr float menu_row_height = 42;

int row_count(const MenuPage& page, int column) { return static_cast<int>(page.columns[column].size()); }

bool has_selectable(const MenuPage& page, int column) {
  return std::ranges::any_of(page.columns[column], &MenuRow::selectable);
}

/// Goes round the ends. The column must have a row that can be chosen.
void step_cursor(const MenuPage& page, MenuCursor& cursor, int direction) {
  const int count = row_count(page, cursor.column);
  do {
    cursor.row = (cursor.row + direction + count) % count;
  } while (!page.columns[cursor.column][cursor.row].selectable());
}

std::function<void()> press_row(const MenuRow& row, int direction) {
  if (!row.adjust) return row.activate;
  return [adjust = row.adjust, direction] { adjust(direction); };
}

std::function<void()> point_at_menu(const MenuPage& page, MenuCursor& cursor, const UiInput& input) {
  for (const MenuLayout::Placed& placed : lay_out_menu(page, cursor, input.screen).rows) {
    const MenuRow& row = page.columns[placed.column][placed.row];
    if (!row.selectable() || !placed.area.contains(input.pointer())) continue;
    cursor.column = placed.column;
    cursor.row = placed.row;
    Rect lower_half = adjuster_area(placed.area);
    lower_half.width /= 2;
    if (input.raw.mouse.clicked) return press_row(row, input.clicked(lower_half) ? -1 : 1);
  }
  return {};
}

}  // namespace

MenuLayout lay_out_menu(const MenuPage& page, const MenuCursor& cursor, Vec2 screen) {
  constexpr float padding = MenuLayout::padding;
  const bool wide = !page.columns[1].empty();
  const bool home = page.tone == MenuPage::Tone::home;
  // The home page has the logo above its panel in place of a title.
  const float above = home ? 130 : 0;
  const float title = home ? 0 : 52;
  const float body = page.body.empty() ? 0 : static_cast<float>(page.body.size()) * MenuLayout::body_line + 16;
  const float frame = title + body + 2 * padding;

  MenuLayout layout;
  const int fitting = static_cast<int>((screen.y - 130 - above - frame) / menu_row_height);
  layout.rows_shown = std::min(std::max(row_count(page, 0), row_count(page, 1)), std::max(fitting, 1));
  const float rows_height = static_cast<float>(layout.rows_shown) * menu_row_height;
  const Vec2 size{wide ? 900 : 640, frame + rows_height};
  layout.panel = {(screen.x - size.x) / 2, (screen.y - size.y + above) / 2 - 20, size.x, size.y};
  layout.body_top = layout.panel.y + padding + title;

  const float width = wide ? (size.x - 3 * padding) / 2 : size.x - 2 * padding;
  for (int column = 0; column < 2; ++column) {
    const Rect area{layout.panel.x + padding + static_cast<float>(column) * (width + padding), layout.body_top + body,
                    width, rows_height};
    layout.columns[column] = area;
    const int first = cursor.first_shown[column];
    for (int row = first; row < std::min(first + layout.rows_shown, row_count(page, column)); ++row) {
      const float top = area.y + static_cast<float>(row - first) * menu_row_height;
      layout.rows.push_back({column, row, {area.x, top, width, menu_row_height}});
    }
  }
  return layout;
}

Rect adjuster_area(const Rect& row) {
  constexpr float width = 220;
  return {row.x + row.width - width - 12, row.y, width, row.height};
}

void settle_cursor(const MenuPage& page, MenuCursor& cursor, Vec2 screen) {
  if (!has_selectable(page, cursor.column)) cursor.column = 0;
  if (!has_selectable(page, cursor.column)) return;
  cursor.row = std::min(cursor.row, row_count(page, cursor.column) - 1) - 1;
  step_cursor(page, cursor, 1);

  const int shown = lay_out_menu(page, cursor, screen).rows_shown;
  // A heading stays in view with the row below it.
  const bool under_heading = cursor.row > 0 && !page.columns[cursor.column][cursor.row - 1].selectable();
  int& first = cursor.first_shown[cursor.column];
  first = std::max(std::min(first, cursor.row - int{under_heading}), cursor.row - shown + 1);
  for (int column = 0; column < 2; ++column) {
    cursor.first_shown[column] = std::min(cursor.first_shown[column], std::max(row_count(page, column) - shown, 0));
  }
}

std::function<void()> operate_menu(const MenuPage& page, MenuCursor& cursor, const UiInput& input) {
  if (input.cancel()) return page.cancel;
  settle_cursor(page, cursor, input.screen);
  if (!has_selectable(page, cursor.column)) return {};
  if (input.pointer_moved() || input.raw.mouse.clicked) {
    if (std::function<void()> clicked = point_at_menu(page, cursor, input)) return clicked;
  }

  const MenuRow& row = page.columns[cursor.column][cursor.row];
  const GridSteps steps = input.steps();
  const int down = steps.down != 0 ? steps.down : int{input.raw.mouse.wheel < 0} - int{input.raw.mouse.wheel > 0};
  if (input.accept()) return press_row(row, 1);
  if (down != 0) {
    step_cursor(page, cursor, down);
  } else if (steps.right != 0 && row.adjust) {
    return press_row(row, steps.right);
  } else if (const int column = int{steps.right > 0}; steps.right != 0 && column != cursor.column) {
    if (has_selectable(page, column)) cursor = {.column = column};
  }
  return {};
}

std::string as_sentence(std::string text) {
  if (text.empty()) return text;
  text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text.ends_with('.') ? text : text + '.';
}

std::vector<std::string> wrap_body(std::string_view text) {
  constexpr std::size_t line_bytes = 62;
  constexpr std::size_t most_lines = 12;
  std::vector<std::string> lines;
  for (std::string_view rest : split(text, '\n')) {
    do {
      std::size_t length = rest.size();
      if (length > line_bytes) length = rest.rfind(' ', line_bytes);
      // A word without end, such as a key, is cut in halves that line up.
      if (length == std::string_view::npos) length = std::max<std::size_t>(utf8_prefix(rest, 32).size(), 1);
      lines.emplace_back(rest.substr(0, length));
      rest = trim(rest.substr(length));
    } while (!rest.empty());
  }
  lines.resize(std::min(lines.size(), most_lines));
  return lines;
}

}  // namespace tickhall::detail
