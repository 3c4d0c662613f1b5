#include "prediction/foresight.hpp"

#include "prediction/drawn_world.hpp"

namespace tickhall::detail {

Foresight::Foresight(const Replica& replica, World& world, World& effects, const AssetPack& assets, int tick_rate)
    : world_(world),
      tick_rate_(tick_rate),
      assets_(concerns(*replica.schema()) ? &assets : nullptr),
      overlay_(world),
      predictor_(replica, world, tick_rate),
      effects_(world, effects, tick_rate) {}

void Foresight::apply(const Moment& moment) {
  if (assets_ && moment.avatars != Avatars{}) predictor_.survey(moment.avatars, scenery_, *assets_);
  predictor_.apply(moment.avatars, moment.pads, moment.own_tick, scenery_, overlay_);
  if (!assets_) return;
  draw_paths_ahead(world_, overlay_, moment.shown_tick, moment.own_tick, tick_rate_, predictor_.moved());
  scenery_.set_time(moment.own_tick, tick_rate_);
  effects_.advance({moment.shown_tick, moment.seconds, moment.avatars, predictor_, scenery_, *assets_}, overlay_);
}

}  // namespace tickhall::detail
