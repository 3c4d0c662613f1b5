// Draws projectiles, and shows a client's own ahead of the server.
//
// A ghost flies at once. The real one appears a round trip later, back at the muzzle, and is then drawn in the ghost's
// place. That slows down until the real one has caught up, so that it ends where the server says it does.
#pragma once

#include <map>
#include <vector>

#include "motion/acting.hpp"
#include "motion/shots.hpp"
#include "prediction/overlay.hpp"
#include "prediction/past_actions.hpp"

namespace tickhall::detail {

class Ghosts {
 public:
  /// Ghosts are entities of `effects`.
  Ghosts(const World& world, World& effects, int tick_rate) : world_(world), effects_(effects), tick_rate_(tick_rate) {}

  /// `due` is the tick in which the server should launch the real one.
  void launch(const Projectile& name, const Missile& missile, const motion::Flight& flight, Tick due);
  void confirm(const ActionCue& cue, double shown_tick);
  /// Gives each real one the look of its action.
  void dress_real_ones(const PastActions& actions, Overlay& overlay);
  void advance(const motion::Scenery& scenery, double shown_tick, double seconds, Overlay& overlay);

 private:
  struct Ghost {
    Projectile name;
    Missile missile;
    motion::Flight start;
    /// Of `effects`, until there is a `real` one.
    Entity stand_in;
    Entity real;
    /// The shown tick by which the real one should have come.
    double deadline = 0;
    /// In the last frame.
    motion::Vector drawn{0};
    motion::Vector real_place{0};
    bool confirmed = false;
    bool stopped = false;
    /// Seconds along its way: its own, the real one's, and the difference at their meeting.
    double age = 0;
    double real_age = 0;
    double first_lead = 0;
    /// From 0 to 1: how far it has faded, or become the real one.
    double change = 0;

    motion::Flight at(double seconds) const;
  };

  void meet_real_ones();
  void fly(Ghost& ghost, const motion::Scenery& scenery, double seconds) const;
  bool draw_stand_in(Ghost& ghost, double shown_tick, double seconds);
  bool draw_real(Ghost& ghost, double seconds, Overlay& overlay) const;

  const World& world_;
  World& effects_;
  int tick_rate_;
  std::vector<Ghost> ghosts_;
  /// A look is not sent with each projectile, which would be most of what that costs.
  std::map<Entity, Missile> looks_;
};

}  // namespace tickhall::detail
