// Everything that is drawn or heard, by the names that prefabs and systems use.
#pragma once

#include <array>
#include <string>

#include <tickhall/assets.hpp>

namespace tickhall::waves {

inline constexpr std::array hero_colours{rgb(0x45B6FF), rgb(0xFF6B5E), rgb(0xFFD23F), rgb(0xC58BFF),
                                         rgb(0x4FE3C1), rgb(0xFF9A3C), rgb(0xFF8FD0), rgb(0xE6EDF3)};
inline constexpr int max_heroes = hero_colours.size();
inline constexpr Colour gold_colour = rgb(0xFFD04D);
inline constexpr Colour power_colour = rgb(0x6FF0FF);
inline constexpr Colour danger_colour = rgb(0xFF5D6C);

/// The name of a figure's image in a hero's colour.
inline std::string dyed(const std::string& figure, int slot) { return figure + std::to_string(slot); }

void add_sprites(Assets& assets);
void add_models(Assets& assets);
void add_sounds(Assets& assets);

}  // namespace tickhall::waves
