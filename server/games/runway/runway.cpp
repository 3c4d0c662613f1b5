#include "runway.hpp"

#include "parts.hpp"

namespace tickhall::runway {

void set_up(Game& game) {
  const int rivals = game.option("cpu_players", 3, 0, max_ships);
  const float stamina = game.option("cpu_stamina", 1400.0F, 0.0F, 20'000.0F);
  const bool autostart = game.flag("autostart");

  game.use<RunwayComponentsSchema>();
  add_assets(game.assets());
  add_characters(game);
  add_physics(game, {0, -gravity, 0});
  add_screens(game, {.autostart = autostart, .playing = 5 * 60, .results = autostart ? 5.0F : 20.0F});
  add_field(game);
  add_track(game);
  add_rivals(game, rivals, stamina);
  add_ships(game);
  add_cameras(game);
  add_effects(game);
  add_menus(game);
  add_hud(game);
  add_rules(game);
}

}  // namespace tickhall::runway
