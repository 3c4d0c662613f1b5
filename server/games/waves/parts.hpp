// The parts of the game, one to a file, and the little that they share.
#pragma once

#include <algorithm>
#include <cmath>

#include <waves_components.hpp>

#include <tickhall/ai.hpp>
#include <tickhall/characters.hpp>
#include <tickhall/game.hpp>
#include <tickhall/physics.hpp>
#include <tickhall/screens.hpp>

namespace tickhall::waves {

void add_arena(Game& game);
void add_heroes(Game& game);
void add_cpu_players(Game& game);
void add_siege(Game& game);
void add_npcs(Game& game);
void add_weapons(Game& game);
void add_damage(Game& game);
void add_coins(Game& game);
void add_shops(Game& game);
void add_looks(Game& game);
void add_effects(Game& game);
void add_hud(Game& game);
void add_menus(Game& game);
void add_rules(Game& game);

inline constexpr float blast_radius = 3.5F;
inline constexpr float blast_seconds = 7;
inline constexpr float earshot = 20;

/// The places in a hero's Actions.
inline constexpr std::uint8_t firing = 0;
inline constexpr std::uint8_t blasting = 1;

inline Vec3 flat(Vec3 vector) { return {vector.x, 0, vector.z}; }
inline float apart(Vec3 a, Vec3 b) { return glm::length(flat(b - a)); }

/// A level unit vector, or zero.
inline Vec3 towards(Vec3 from, Vec3 to) {
  const float length = apart(from, to);
  return length > 1e-4F ? flat(to - from) / length : Vec3(0);
}

inline Vec3 compass(float radians) { return {std::cos(radians), 0, std::sin(radians)}; }

inline Rotation facing(Vec3 way) { return {glm::angleAxis(std::atan2(-way.x, -way.z), Vec3(0, 1, 0))}; }

inline float share_left(const Health& health) {
  return health.lost < health.most ? 1 - static_cast<float>(health.lost) / static_cast<float>(health.most) : 0;
}

inline std::uint32_t reload_ticks(const Weapon& weapon, const Time& time) {
  return time.ticks(std::min(weapon.seconds, 3600.0F));
}

inline bool playing(const Screens& screens) { return screens.current == Screen::playing; }

}  // namespace tickhall::waves
