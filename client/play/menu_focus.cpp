#include "play/menu_focus.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tickhall::detail {
namespace {

/// How far a step from `from` to `to` is, or infinity if `to` does not lie that way. Straying aside costs more.
float step_cost(Rect from, Rect to, GridSteps steps) {
  const int axis = steps.down != 0 ? 1 : 0;
  const Vec2 low_from{from.x, from.y};
  const Vec2 low_to{to.x, to.y};
  const Vec2 ahead = low_to - (low_from + Vec2{from.width, from.height});
  const Vec2 behind = low_from - (low_to + Vec2{to.width, to.height});
  const float along = (axis == 1 ? steps.down : steps.right) > 0 ? ahead[axis] : behind[axis];
  if (along < -1) return std::numeric_limits<float>::infinity();
  const float aside = std::max({ahead[1 - axis], behind[1 - axis], 0.0F});
  return along + 4 * aside + 0.01F * std::abs(low_to[1 - axis] - low_from[1 - axis]);
}

}  // namespace

OfferedMenus::OfferedMenus(const World& world, std::span<const PlacedMenu> menus, Entity avatar) {
  for (const PlacedMenu& menu : menus) {
    if (menu.only_for && menu.only_for != avatar) continue;
    for (PlacedMenu::Item& item : menus_.emplace_back(menu).items) {
      const auto* only = world.get<OnlyFor>(item.spot.widget);
      item.offered = item.offered && (only == nullptr || only->avatar == avatar);
    }
  }
}

bool OfferedMenus::any_modal() const { return std::ranges::any_of(menus_, &PlacedMenu::modal); }

bool OfferedMenus::cover(Vec2 point) const {
  return std::ranges::any_of(menus_, [&](const PlacedMenu& menu) { return menu.panel.contains(point); });
}

Spot OfferedMenus::spot_at(Vec2 point) const {
  Spot found;
  for (const PlacedMenu& menu : menus_) {
    if (menu.panel.contains(point)) found = {};
    for (const PlacedMenu::Item& item : menu.items) {
      if (item.offered && item.shown && item.area.contains(point)) found = item.spot;
    }
  }
  return found;
}

Spot OfferedMenus::step(Spot from, GridSteps steps) const {
  std::vector<PlacedMenu::Item> items;
  for (auto menu = menus_.rbegin(); menu != menus_.rend(); ++menu) {
    if (menu->modal) std::ranges::copy_if(menu->items, std::back_inserter(items), &PlacedMenu::Item::offered);
  }
  const auto here = std::ranges::find(items, from, &PlacedMenu::Item::spot);
  if (here == items.end()) {
    const auto first = std::ranges::find_if(items, &PlacedMenu::Item::shown);
    return first != items.end() ? first->spot : Spot{};
  }
  if (steps.right == 0 && steps.down == 0) return from;
  // A list is gone through to its end, in view or not.
  if (const Spot next{from.widget, from.index + steps.down};
      steps.down != 0 && std::ranges::count(items, next, &PlacedMenu::Item::spot) != 0)
    return next;
  Spot nearest = from;
  float least = std::numeric_limits<float>::infinity();
  for (const PlacedMenu::Item& item : items) {
    const float cost = step_cost(here->area, item.area, steps);
    if (!item.shown || item.spot.widget == from.widget || cost >= least) continue;
    least = cost;
    nearest = item.spot;
  }
  return nearest;
}

void scroll_list(const World& world, Spot spot, int rows, LocalControls& controls) {
  const auto* list = world.get<ListBox>(spot.widget);
  if (list == nullptr) return;
  const int first = first_row(*list, spot.widget, controls);
  controls.first_rows[spot.widget] =
      rows != 0 ? first + rows : std::max(std::min(first, spot.index), spot.index - rows_shown(*list) + 1);
}

}  // namespace tickhall::detail
