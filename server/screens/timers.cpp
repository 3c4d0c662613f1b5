#include <tickhall/screens.hpp>

namespace tickhall {
namespace {

void count_down(Query<Timer> timers, Emit<TimerRang> ring, Commands& commands) {
  timers.each([&](Entity entity, Timer& timer) {
    if (timer.ticks > 1) {
      --timer.ticks;
      return;
    }
    ring({entity});
    timer.ticks = timer.period;
    if (timer.period == 0) commands.remove<Timer>(entity);
  });
}

}  // namespace

void add_timers(Game& game) { game.add_system(Phase::input, "tickhall.timers", count_down); }

}  // namespace tickhall
