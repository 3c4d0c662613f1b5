// Turns the uses of actions into sounds, particles, rumble, clips, flashes and beams, live and in a replay.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "prediction/ghosts.hpp"
#include "prediction/predictor.hpp"

namespace tickhall::detail {

/// Makes a world mirror what characters, actions and their prediction need.
void use_character_components(World& world);

/// Each use is shown once, whichever side tells of it first.
class ActionEffects {
 public:
  /// Sound, Burst and Rumble are emitted in `world`. What is drawn is spawned in `effects`, which is emptied first.
  ActionEffects(World& world, World& effects, int tick_rate);

  struct Frame {
    double shown_tick = 0;
    double seconds = 0;  ///< Since the last one.
    /// The avatars that are predicted.
    std::span<const Entity> own;
    const Predictor& predictor;
    const motion::Scenery& scenery;
    const AssetPack& assets;
  };

  /// Call it once the avatars are where they are drawn.
  void advance(const Frame& frame, Overlay& overlay);

 private:
  struct Shown {
    Entity avatar;
    motion::UseKey key;
    /// The tick for which it is predicted, until the server has told of it.
    std::optional<Tick> due;
    double age = 0;
  };

  /// A flash or a beam, which stays on its avatar and fades.
  struct Glimmer {
    Entity entity;
    Entity avatar;
    motion::Vector offset{0};
    double seconds = 0;
    double age = 0;
  };

  struct Playing {
    Entity entity;
    Animation animation;
    double seconds_left = 0;
    bool of_model = false;
  };

  bool is_new(Entity avatar, motion::UseKey key, std::optional<Tick> due);
  void show_predicted(const PredictedUse& predicted, const Frame& frame);
  void show(const ActionCue& cue, const Action& action, bool own, const Frame& frame);
  void play_clip(Entity entity, AssetId clip, const Frame& frame);
  void fade(double seconds);

  World& world_;
  World& effects_;
  EventReader<ActionCue> told_;
  PastActions actions_;
  Ghosts ghosts_;
  std::vector<Shown> shown_;
  std::vector<Glimmer> glimmers_;
  std::vector<Playing> clips_;
};

}  // namespace tickhall::detail
