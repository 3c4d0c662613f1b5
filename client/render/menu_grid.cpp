#include "render/menu_grid.hpp"

#include <algorithm>
#include <tuple>

#include "render/cameras.hpp"

namespace tickhall::detail {
namespace {

constexpr float menu_padding = 18;
constexpr float menu_gap = 8;
constexpr float menu_title_height = 42;

bool is_for_any(const World& world, Entity entity, std::span<const Entity> avatars) {
  const auto* only = world.get<OnlyFor>(entity);
  return only == nullptr || std::ranges::count(avatars, only->avatar) != 0;
}

std::vector<Entity> items_of(const World& world, Entity menu, std::span<const Entity> avatars) {
  std::vector<Entity> items;
  world.each<const MenuItem>([&](Entity entity, const MenuItem& item) {
    if (item.menu == menu && items.size() < max_menu_items && is_for_any(world, entity, avatars))
      items.push_back(entity);
  });
  std::ranges::sort(items, {},
                    [&](Entity entity) { return std::pair(world.get<MenuItem>(entity)->order, entity.index()); });
  return items;
}

/// Returns its height.
float place_item(const World& world, Entity entity, Rect area, const LocalControls& controls, PlacedMenu& placed) {
  const bool enabled = world.get<MenuItem>(entity)->enabled;
  const auto* list = world.get<ListBox>(entity);
  if (list == nullptr) {
    const bool answers = world.has<PushButton>(entity) || world.has<Toggle>(entity) || world.has<TextField>(entity);
    placed.items.push_back({{entity}, area, answers && enabled});
    return area.height;
  }
  const int first = first_row(*list, entity, controls);
  for (int index = 0; std::cmp_less(index, list->entries.size()); ++index) {
    const Rect row{area.x, area.y + area.height * static_cast<float>(index - first), area.width, area.height};
    placed.items.push_back({{entity, index}, row, enabled, index >= first && index < first + rows_shown(*list)});
  }
  return area.height * static_cast<float>(rows_shown(*list));
}

/// At its own size, with its top left corner at the origin.
PlacedMenu lay_out_grid(const World& world, Entity entity, std::span<const Entity> avatars,
                        const LocalControls& controls) {
  const Menu& menu = *world.get<Menu>(entity);
  const auto* panel = world.get<Panel>(entity);
  const float inner = std::clamp(menu.width, 80.0F, 4000.0F) - 2 * menu_padding;
  PlacedMenu placed{.menu = entity, .modal = menu.modal};
  placed.title = {menu_padding, menu_padding - 4, inner,
                  panel != nullptr && !panel->title.empty() ? menu_title_height : 0};
  const int columns = std::max<int>(menu.columns, 1);
  const float pitch = (inner + menu_gap) / static_cast<float>(columns);
  float top = menu_padding + placed.title.height;
  float bottom = top - menu_gap;
  int column = 0;
  for (const Entity widget : items_of(world, entity, avatars)) {
    const MenuItem& item = *world.get<MenuItem>(widget);
    const int span = std::clamp<int>(item.span, 1, columns);
    if (column + span > columns) {
      column = 0;
      top = bottom + menu_gap;
    }
    const Rect area{menu_padding + pitch * static_cast<float>(column), top, pitch * static_cast<float>(span) - menu_gap,
                    std::clamp(item.height, 1.0F, 2000.0F)};
    bottom = std::max(bottom, top + place_item(world, widget, area, controls, placed));
    column += span;
  }
  placed.panel = {0, 0, inner + 2 * menu_padding, bottom + menu_padding};
  return placed;
}

void move_into(PlacedMenu& placed, Rect area, const OnScreen& place, float zoom) {
  const Vec2 room = glm::max(Vec2{area.width, area.height} - 2 * hud_margin, 1.0F);
  const Vec2 size{placed.panel.width, placed.panel.height};
  placed.zoom = std::min({zoom, room.x / size.x, room.y / size.y});
  const Vec2 anchor(static_cast<int>(place.anchor) % 3, static_cast<int>(place.anchor) / 3);
  const Vec2 spare = glm::max(room - size * placed.zoom, 0.0F);
  const Vec2 corner =
      Vec2{area.x, area.y} + hud_margin +
      glm::clamp(spare * anchor / 2.0F + place.offset * placed.zoom, Vec2(-hud_margin), spare + hud_margin);
  const auto move = [&](Rect& part) {
    part = {corner.x + part.x * placed.zoom, corner.y + part.y * placed.zoom, part.width * placed.zoom,
            part.height * placed.zoom};
  };
  move(placed.panel);
  move(placed.title);
  for (PlacedMenu::Item& item : placed.items) move(item.area);
}

}  // namespace

int rows_shown(const ListBox& list) {
  return std::min<int>(std::max<int>(list.rows, 1), static_cast<int>(list.entries.size()));
}

int first_row(const ListBox& list, Entity widget, const LocalControls& controls) {
  const auto scrolled = controls.first_rows.find(widget);
  const int wanted = scrolled != controls.first_rows.end() ? scrolled->second : list.selected - rows_shown(list) + 1;
  return std::clamp(wanted, 0, static_cast<int>(list.entries.size()) - rows_shown(list));
}

std::vector<PlacedMenu> place_menus(const World& world, PixelSize window, std::span<const Entity> avatars,
                                    const LocalControls& controls) {
  const auto place_of_menu = [&](Entity menu) {
    const auto* place = world.get<OnScreen>(menu);
    return place != nullptr ? *place : OnScreen{Anchor::centre};
  };
  std::vector<Entity> entities;
  world.each<const Menu>([&](Entity entity, const Menu&) {
    if (entities.size() < max_menus && is_for_any(world, entity, avatars)) entities.push_back(entity);
  });
  std::ranges::sort(entities, {}, [&](Entity menu) {
    return std::tuple(place_of_menu(menu).layer, world.get<Menu>(menu)->modal, menu);
  });
  std::vector<PlacedMenu> menus;
  for (const Entity entity : entities) {
    PlacedMenu& placed = menus.emplace_back(lay_out_grid(world, entity, avatars, controls));
    const auto* only = world.get<OnlyFor>(entity);
    if (only != nullptr) placed.only_for = only->avatar;
    const std::size_t parts = only != nullptr ? avatars.size() : 1;
    const std::size_t part = only != nullptr ? std::ranges::find(avatars, only->avatar) - avatars.begin() : 0;
    move_into(placed, in_points(split_area(window, part, parts), point_scale(window)), place_of_menu(entity),
              zoom_for(parts) * controls.menu_zoom);
  }
  return menus;
}

}  // namespace tickhall::detail
