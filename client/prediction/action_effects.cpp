#include "prediction/action_effects.hpp"

#include <algorithm>

#include "prediction/drawn_world.hpp"

namespace tickhall::detail {
namespace {

/// Longer than any round trip that is predicted over, and shorter than a key takes to come round.
constexpr double remembered_seconds = 4;
constexpr double flash_seconds = 0.06;
/// Of each kind, which bounds what a server can make a client keep.
constexpr std::size_t most_kept = 4096;

Burst burst_of(const Puff& puff, Vec3 position, Vec3 way) {
  return {position, puff.colour, puff.count, way * puff.speed, puff.spread, puff.size, puff.seconds, 0, puff.glowing};
}

}  // namespace

void use_character_components(World& world) {
  world.use<CharacterSchema, ActionSchema, Hitboxes, CastReport, Aim, AimCamera, Shape, Model, Sprite, UpperBody>();
}

ActionEffects::ActionEffects(World& world, World& effects, int tick_rate)
    : world_(world),
      effects_(effects),
      told_(world.listen<ActionCue>()),
      actions_(world),
      ghosts_(world, effects, tick_rate) {
  const Query<> all = effects.query<>();
  while (const Entity left = all.first()) effects.destroy(left);
}

bool ActionEffects::is_new(Entity avatar, motion::UseKey key, std::optional<Tick> due) {
  const auto old =
      std::ranges::find_if(shown_, [&](const Shown& one) { return one.avatar == avatar && one.key == key; });
  if (old != shown_.end()) {
    old->due = due;
    return false;
  }
  if (shown_.size() == most_kept) shown_.erase(shown_.begin());
  shown_.push_back({avatar, key, due});
  return true;
}

void ActionEffects::show_predicted(const PredictedUse& predicted, const Frame& frame) {
  const Entity avatar = predicted.avatar;
  const auto& [key, way] = predicted.use;
  const Action& action = predicted.action;
  const auto* camera = world_.get<AimCamera>(avatar);
  const motion::Vector eyes = drawn_eyes(world_, avatar);
  ActionCue cue{avatar, key.action, key.press, key.repeat, way};
  if (action.beam.range > 0) {
    const motion::Caster cast = [&](const motion::Convex& mover, motion::Vector along) {
      return first_drawn_impact(world_, frame.scenery, avatar, mover, along);
    };
    const motion::Vector ray = motion::towards_crosshair(action, eyes, way, camera, cast) *
                               motion::within(action.beam.range, 0, motion::farthest);
    const motion::Impact end = cast(motion::ball(eyes, 0), ray).value_or(motion::Impact{});
    cue.point = eyes + ray * end.share;
    cue.struck = static_cast<bool>(end.entity);
  }
  show(cue, action, true, frame);

  const Missile& missile = action.projectile;
  const motion::Caster cast = [&](const motion::Convex& mover, motion::Vector along) {
    return motion::cast_at_scenery(frame.scenery, mover, along, avatar);
  };
  for (std::uint8_t number = 0;
       missile.speed > 0 && number < std::min<int>(missile.count, motion::most_projectiles_at_once); ++number) {
    ghosts_.launch({avatar, key.action, key.press, key.repeat, number}, missile,
                   motion::launch_of(action, number, eyes, way, camera, cast), predicted.tick);
  }
}

void ActionEffects::show(const ActionCue& cue, const Action& action, bool own, const Frame& frame) {
  const Entity avatar = cue.avatar;
  const motion::Vector eyes = drawn_eyes(world_, avatar);
  const motion::Vector way =
      motion::unit_or(cue.direction, motion::unit_or(motion::Vector(cue.point) - eyes, {0, 0, -1}));
  const Vec3 muzzle = motion::muzzle_of(action, eyes, way);
  if (action.sound) world_.emit(Sound{action.sound, action.volume, 1, muzzle, own ? 0 : action.earshot});
  if (action.rumble > 0) world_.emit(Rumble{avatar, action.rumble, 0.05F + 0.2F * action.rumble});
  if (action.particles.count > 0) world_.emit(burst_of(action.particles, muzzle, way));
  if (action.clip) play_clip(action.clip_on ? action.clip_on : avatar, action.clip, frame);
  const auto glimmer = [&](const auto& look, double seconds) {
    if (glimmers_.size() == most_kept) return;
    glimmers_.push_back({effects_.spawn(Position::of(muzzle), Scale{}, look), avatar,
                         motion::Vector(muzzle) - drawn_pose(world_, avatar).position,
                         motion::within(seconds, 0.001, 60)});
  };
  if (action.flash > 0) glimmer(Glow{action.flash, action.flash_colour}, flash_seconds);
  if (!(action.beam.range > 0)) return;
  glimmer(Beam{cue.point, {}, action.beam.width, action.beam.colour}, action.beam.seconds);
  if (cue.struck && action.beam.impact.count > 0) world_.emit(burst_of(action.beam.impact, cue.point, -way));
}

void ActionEffects::play_clip(Entity entity, AssetId clip, const Frame& frame) {
  const Clip* found = frame.assets.find<Clip>(clip);
  std::erase_if(clips_, [&](const Playing& playing) { return playing.entity == entity; });
  if (clips_.size() == most_kept) return;
  const Animation animation{clip, {static_cast<std::uint32_t>(frame.shown_tick)}};
  if (found != nullptr) {
    const float seconds = std::max(found->keys.empty() ? 0 : found->keys.back().seconds,
                                   static_cast<float>(found->frames.size()) / found->frames_per_second);
    return clips_.push_back({entity, animation, seconds});
  }
  const auto* look = world_.get<Model>(entity);
  const auto* model = look != nullptr ? frame.assets.find_loaded<art::Model>(look->asset) : nullptr;
  if (const auto own = model != nullptr ? model->find_clip(clip) : std::nullopt)
    clips_.push_back({entity, animation, std::min(model->clips[*own].seconds, 60.0F) + UpperBody{}.fade, true});
}

void ActionEffects::fade(double seconds) {
  for (Shown& shown : shown_) shown.age += seconds;
  std::erase_if(shown_, [](const Shown& shown) { return shown.age > remembered_seconds; });
  for (Playing& playing : clips_) playing.seconds_left -= seconds;
  std::erase_if(clips_,
                [&](const Playing& playing) { return playing.seconds_left <= 0 || !world_.alive(playing.entity); });
  for (Glimmer& glimmer : glimmers_) {
    glimmer.age += seconds;
    if (glimmer.age >= glimmer.seconds) effects_.destroy(glimmer.entity);
    effects_.add(glimmer.entity, Scale::of(Vec3(static_cast<float>(1 - glimmer.age / glimmer.seconds))));
    if (world_.has<Position>(glimmer.avatar))
      effects_.add(glimmer.entity, Position::of(drawn_pose(world_, glimmer.avatar).position + glimmer.offset));
  }
  std::erase_if(glimmers_, [](const Glimmer& glimmer) { return glimmer.age >= glimmer.seconds; });
}

void ActionEffects::advance(const Frame& frame, Overlay& overlay) {
  fade(frame.seconds);
  // As after a seek.
  if (frame.seconds > remembered_seconds) actions_.catch_up();
  for (const PredictedUse& predicted : frame.predictor.uses()) {
    if (is_new(predicted.avatar, predicted.use.key, predicted.tick)) show_predicted(predicted, frame);
  }
  // The server gives the key of a use that it has denied to a later one.
  std::erase_if(shown_, [&](const Shown& shown) {
    return shown.due && frame.predictor.was_denied(shown.avatar, shown.key, *shown.due);
  });
  for (const ActionCue& cue : told_.read()) {
    ghosts_.confirm(cue, frame.shown_tick);
    const Action* action = world_.has<Position>(cue.avatar) ? actions_.find(cue.avatar, cue.action) : nullptr;
    const bool own = std::ranges::count(frame.own, cue.avatar) != 0;
    if (action != nullptr && (!own || is_new(cue.avatar, motion::UseKey::of(cue), std::nullopt)))
      show(cue, *action, own, frame);
  }
  ghosts_.dress_real_ones(actions_, overlay);
  actions_.catch_up();
  ghosts_.advance(frame.scenery, frame.shown_tick, frame.seconds, overlay);
  for (const Playing& playing : clips_) {
    if (!world_.alive(playing.entity)) continue;
    const auto* upper = world_.get<UpperBody>(playing.entity);
    UpperBody layer = upper != nullptr ? *upper : UpperBody{};
    engine::play_clip(layer, playing.animation.clip, playing.animation.start, Then::release);
    playing.of_model ? overlay.put(playing.entity, layer) : overlay.put(playing.entity, playing.animation);
  }
}

}  // namespace tickhall::detail
