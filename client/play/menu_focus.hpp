// Which of a game's widgets one player is at. It moves at once, without a word to the server.
#pragma once

#include <span>

#include "render/menu_grid.hpp"
#include "ui/ui_input.hpp"

namespace tickhall::detail {

/// The menus as one player has them.
class OfferedMenus {
 public:
  OfferedMenus(const World& world, std::span<const PlacedMenu> menus, Entity avatar);

  bool any_modal() const;
  /// Whether a menu lies under the point, be it with no widget there.
  bool cover(Vec2 point) const;
  /// What can be chosen there, or nothing.
  Spot spot_at(Vec2 point) const;
  /// In the modal menus: the nearest that way from `from`, or the first if that is not among them.
  Spot step(Spot from, GridSteps steps) const;

  /// In the order in which they are laid out.
  std::span<const PlacedMenu> menus() const { return menus_; }

 private:
  std::vector<PlacedMenu> menus_;
};

/// If `spot` is in a list, scrolls that by `rows`, or with 0 just far enough to show it.
void scroll_list(const World& world, Spot spot, int rows, LocalControls& controls);

}  // namespace tickhall::detail
