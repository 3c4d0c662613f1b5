// All that a client shows beyond what the server has sent: its avatars ahead of time, and the effects of actions.
#pragma once

#include "prediction/action_effects.hpp"

namespace tickhall::detail {

class Foresight {
 public:
  /// All must outlive it.
  Foresight(const Replica& replica, World& world, World& effects, const AssetPack& assets, int tick_rate);

  /// Whether a server's types include those of characters. If so, give the world to use_character_components.
  static bool concerns(const FrameSchema& schema) { return schema.find(Character::tickhall_name).has_value(); }

  struct Moment {
    double shown_tick = 0;
    /// Of the avatars, and of whatever has a Path.
    double own_tick = 0;
    double seconds = 0;  ///< Since the last frame.
    Avatars avatars{};
    PadSource pads;
  };

  /// Call them before and after the world's Mirror is shown.
  void withdraw() { overlay_.withdraw(); }
  void apply(const Moment& moment);

  /// For more to go over the world, after `apply`.
  Overlay& overlay() { return overlay_; }
  float correction() const { return predictor_.correction(); }

 private:
  const World& world_;
  int tick_rate_;
  /// Null for a game without characters.
  const AssetPack* assets_;
  motion::Scenery scenery_;
  Overlay overlay_;
  Predictor predictor_;
  ActionEffects effects_;
};

}  // namespace tickhall::detail
