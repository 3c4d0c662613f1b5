// A chase camera for each racer, and one shared camera for the menus and for everyone who is watching.
#include "parts.hpp"

namespace tickhall::runway {
namespace {

constexpr float cruising_view = 75;
constexpr float boosting_view = 86;
/// A fallen player sees their own wreck for this long, and then the leader.
constexpr float wreck_seconds = 1.2F;

/// Trailing its target by a fixed time is what pulls it away with speed.
constexpr Camera chase{
    .offset = {0, 3.5F, 5}, .look_at = {0, 0.6F, -6}, .field_of_view = cruising_view, .easing = {0.12F, 0.3F, 0.03F}};

void hand_out_cameras(Query<With<Entrant>, With<Seat>, Not<Out>, Not<Camera>> lacking,
                      Query<Optional<const Out>, With<Camera>, With<Seat>> owners, const Screens& screens,
                      const Time& time, Commands& commands) {
  const bool racing = screens.current == Screen::countdown || screens.current == Screen::playing;
  if (racing) lacking.each([&](Entity player) { commands.add(player, chase); });
  owners.each([&](Entity player, const Out* out) {
    if (!racing || (out != nullptr && time.tick - out->since > time.ticks(wreck_seconds)))
      commands.remove<Camera>(player);
  });
}

void widen_with_boost(Query<Camera, const Ship> ships, const Time& time) {
  ships.each([&](Camera& camera, const Ship& ship) {
    const float wanted = ship.throttle == Throttle::boost ? boosting_view : cruising_view;
    camera.field_of_view += glm::clamp(wanted - camera.field_of_view, -30 * time.step, 45 * time.step);
  });
}

void direct(Query<Camera, Position, Director> directors, const Race& race, const Screens& screens) {
  directors.each([&](Camera& camera, Position& position) {
    switch (screens.current) {
      case Screen::title:
        camera = {.offset = {4.2F, 2.6F, 2.6F}, .look_at = {-3.2F, 1.3F, -14}, .field_of_view = 58};
        break;
      case Screen::lobby:
        camera = {.offset = {0, 3.0F, 3.2F}, .look_at = {0, 0, -9}, .field_of_view = 60};
        break;
      case Screen::countdown:
      case Screen::playing:
        camera = chase;
        camera.target = race.leader;
        break;
      case Screen::results:
        camera = {.offset = {14, 7, 12}, .look_at = {0, 0, -30}};
        break;
    }
    position.z = screens.current == Screen::results ? -race.lead : 0;
  });
}

}  // namespace

void add_cameras(Game& game) {
  game.world().spawn(Director{}, Position{}, chase);
  game.add_system(Phase::presentation, "hand_out_cameras", hand_out_cameras);
  game.add_system(Phase::presentation, "widen_with_boost", widen_with_boost);
  game.add_system(Phase::presentation, "direct", direct);
}

}  // namespace tickhall::runway
