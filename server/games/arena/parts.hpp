// What arena's parts share.
#pragma once

#include <vector>

#include <arena_components.hpp>

#include <tickhall/art.hpp>
#include <tickhall/characters.hpp>
#include <tickhall/flow_field.hpp>

namespace tickhall::arena {

inline constexpr int full_health = 100;
inline constexpr Colour gold = rgb(0xffd23f);
constexpr Colour colour_of(int team) { return team == 1 ? rgb(0xff5a47) : rgb(0x3fa4ff); }

/// The places in a fighter's Actions and Hitboxes.
enum : std::uint8_t { rifle, rocket, dash };
inline constexpr std::uint8_t head = 0;

struct Ground {
  static constexpr Kind tickhall_kind = Kind::resource;

  bool autostart = false;
  /// Health packs and places behind cover, and the way to each.
  std::vector<Vec3> spots;
  std::vector<FlowField> ways;
};

void add_art(Assets& assets);
Gait fighter_gait();
Actions fighter_actions(Entity gun);
void add_map(Game& game, Ground& ground);
void add_bots(Game& game, int count);
void add_hud(Game& game);

}  // namespace tickhall::arena
