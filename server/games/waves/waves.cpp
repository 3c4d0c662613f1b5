#include "games/waves/waves.hpp"

#include <tickhall/physics.hpp>
#include <tickhall/screens.hpp>

#include "games/waves/art.hpp"
#include "games/waves/parts.hpp"

namespace tickhall::waves {

void set_up(Game& game) {
  add_sprites(game.assets());
  add_models(game.assets());
  add_sounds(game.assets());
  game.use<AiSchema, PhysicsSchema, ScreensSchema, WavesComponentsSchema>();

  add_screens(game, {.autostart = game.flag("autostart"), .results = 20});
  add_characters(game);
  add_physics(game, {0, -20, 0});

  // Within each phase, systems run in this order.
  add_arena(game);
  add_heroes(game);
  add_cpu_players(game);
  add_siege(game);
  add_npcs(game);
  add_weapons(game);
  add_damage(game);
  add_coins(game);
  add_shops(game);
  add_looks(game);
  add_effects(game);
  add_hud(game);
  add_menus(game);
  add_rules(game);
}

}  // namespace tickhall::waves
