// Where a game's menus and their widgets lie. It measures no text, so a click means the same with any font, or with
// none.
#pragma once

#include <span>
#include <vector>

#include <tickhall/ecs.hpp>
#include <tickhall/widgets.hpp>

#include "render/geometry.hpp"
#include "render/local_controls.hpp"

namespace tickhall::detail {

/// More of these are left out.
inline constexpr std::size_t max_menus = 16;
inline constexpr std::size_t max_menu_items = 256;

/// Areas are in points.
struct PlacedMenu {
  struct Item {
    Spot spot;
    Rect area;
    /// It can be chosen, which a label or a disabled widget cannot.
    bool offered = false;
    /// False for an entry that its list has scrolled away; its area lies where it would be.
    bool shown = true;
  };

  Entity menu;
  Entity only_for;
  bool modal = false;
  Rect panel;
  Rect title;
  float zoom = 1;
  std::vector<Item> items;
};

/// Those that are shown to any of `avatars`, who share the window; the topmost last.
std::vector<PlacedMenu> place_menus(const World& world, PixelSize window, std::span<const Entity> avatars,
                                    const LocalControls& controls);

int rows_shown(const ListBox& list);
int first_row(const ListBox& list, Entity widget, const LocalControls& controls);

}  // namespace tickhall::detail
