// The numbers that runway's parts share, and the function with which each adds its systems.
#pragma once

#include <runway_components.hpp>

#include <tickhall/characters.hpp>
#include <tickhall/physics.hpp>
#include <tickhall/screens.hpp>

namespace tickhall::runway {

inline constexpr int max_ships = 16;
inline constexpr float gravity = 40;
inline constexpr float ship_radius = 0.3F;
inline constexpr float sideways_speed = 8;
/// The share of the gap to the target speed that a tick closes.
inline constexpr float forward_response = 0.1F;

/// Metres over which a ship's sounds fade.
inline constexpr float earshot = 40;

inline constexpr Colour cyan = rgb(0x74ffff);
inline constexpr Colour coral = rgb(0xff8066);
inline constexpr Colour gold = rgb(0xffd866);

constexpr float speed_of(Throttle throttle) {
  return throttle == Throttle::boost ? 50 : throttle == Throttle::brake ? 5 : 25;
}

/// For each tick in the air.
constexpr int points_for(Throttle throttle) {
  return throttle == Throttle::boost ? 5 : throttle == Throttle::brake ? 1 : 3;
}

/// Whether `screen` began in this tick.
inline bool entered(const Screens& screens, const Time& time, Screen screen) {
  return screens.current == screen && screens.since == time.tick;
}

void add_assets(Assets& assets);
void add_field(Game& game);
void add_track(Game& game);
void add_rivals(Game& game, int count, float stamina);
void add_ships(Game& game);
void add_cameras(Game& game);
void add_effects(Game& game);
void add_menus(Game& game);
void add_hud(Game& game);
void add_rules(Game& game);

}  // namespace tickhall::runway
