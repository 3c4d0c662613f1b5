// What gold buys at the generator and at turrets.
#pragma once

#include <array>
#include <optional>

#include "games/waves/parts.hpp"

namespace tickhall::waves {

enum class Ware : std::uint8_t { upgrade, repair, guard };

inline constexpr std::array all_wares{Ware::upgrade, Ware::repair, Ware::guard};
inline constexpr float shop_radius = 2;
inline constexpr float shop_opening_seconds = 1;

constexpr Button button_for(Ware ware) {
  return std::array{Button::a, Button::x, Button::y}[static_cast<std::size_t>(ware)];
}

inline bool shop_is_open(const Hero& hero, const Time& time) {
  return hero.shop && hero.shop_ticks >= time.ticks(shop_opening_seconds);
}

/// Nothing if it is not on offer. `turret` is null at the generator.
std::optional<int> price(Ware ware, const Hero& hero, const Health& building, const Turret* turret);

}  // namespace tickhall::waves
