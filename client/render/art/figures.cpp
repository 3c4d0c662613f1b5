#include "render/art/figures.hpp"

namespace tickhall::detail {
namespace {

/// Past so many in a frame, models stand at rest.
constexpr std::size_t max_nodes_posed = std::size_t{1} << 18;

double wrapped(double seconds, float length) {
  return length > 0 ? seconds - std::floor(seconds / length) * length : 0;
}

float ramp(double seconds, float fade) {
  return fade > 0 ? static_cast<float>(std::clamp(seconds / fade, 0.0, 1.0)) : seconds >= 0 ? 1 : 0;
}

/// A clip at one moment.
struct Playhead {
  std::size_t clip = 0;
  double seconds = 0;
  float presence = 0;
};

Playhead playhead_of(const art::Model& model, const FormerClip& play, float fade, const ShownMoment& moment) {
  const std::optional<std::size_t> clip = model.find_clip(play.clip);
  if (!clip || !art::moderate(play.speed)) return {};
  const float length = model.clips[*clip].seconds;
  const double played = std::max(moment.tick - play.start.value, 0.0) / moment.tick_rate * std::abs(play.speed);
  const double seconds = play.then == Then::loop ? wrapped(played, length) : std::min<double>(played, length);
  const float presence = play.then == Then::release ? 1 - ramp(played - length, fade * std::abs(play.speed)) : 1;
  return {*clip, play.speed < 0 ? length - seconds : seconds, presence};
}

}  // namespace

bool is_animated(const World& world, Entity entity) {
  return world.has<Gait>(entity) || world.has<Animator>(entity) || world.has<UpperBody>(entity) ||
         world.has<Animation>(entity);
}

void Figures::Stride::watch(const World& world, Entity entity, const Stance& place, float seconds) {
  constexpr float fastest = 80;
  constexpr float smoothing = 0.04F;
  const auto* posture = world.get<Posture>(entity);
  const Entity ground = posture != nullptr && posture->grounded ? posture->carrier : Entity{};
  // Standing on a lift or a turntable is not running.
  const Stance frame = place_of(world, ground).value_or(Stance{});
  const Vec3 position = glm::conjugate(frame.rotation) * (place.position - frame.position);
  const bool same_frame = std::exchange(carrier, ground) == ground;
  const std::optional<Vec3> before = std::exchange(last_position, position);
  seconds_in_air = posture != nullptr && !posture->grounded ? seconds_in_air + seconds : 0;
  if (!before || !same_frame || seconds <= 0) return;
  const Vec3 seen = frame.rotation * (position - *before) / seconds;
  if (glm::length(seen) < fastest) velocity = glm::mix(seen, velocity.value_or(seen), std::exp(-seconds / smoothing));
}

AssetId Figures::clip_of(const Gait& gait, Step step) {
  return std::array{gait.idle, gait.run, gait.walk, gait.back, gait.left, gait.right, gait.jump, gait.fall}[step];
}

Figures::Step Figures::Stride::choose(const Gait& gait, const Stance& place, const Posture* posture) const {
  constexpr float standing_speed = 0.4F;
  // A stair's edge is no fall.
  constexpr float longest_hop = 0.1F;
  const Vec3 moving = velocity.value_or(Vec3(0));
  const auto first_of = [&](std::initializer_list<Step> choices) {
    const auto* found =
        std::ranges::find_if(choices, [&](Step step) { return static_cast<bool>(clip_of(gait, step)); });
    return found != choices.end() ? *found : idle;
  };
  const bool in_air =
      posture != nullptr && !posture->grounded && (moving.y > 1 || seconds_in_air > longest_hop || !velocity);
  if (in_air && (gait.jump || gait.fall)) return moving.y > 0 ? first_of({jump, fall}) : first_of({fall, jump});
  const Vec3 own = glm::conjugate(place.rotation) * Vec3(moving.x, 0, moving.z);
  const float speed = glm::length(own);
  if (!(speed > standing_speed)) return idle;
  const Step ahead = speed < gait.run_speed ? first_of({walk, run}) : first_of({run, walk});
  // Going diagonally counts as going ahead or back.
  if (std::abs(own.x) > 1.5F * std::abs(own.z)) return first_of({own.x < 0 ? left : right, ahead});
  return own.z > 0 ? first_of({back, ahead}) : ahead;
}

void Figures::advance(const World& world, float seconds) {
  constexpr float seconds_to_change = 0.05F;
  std::erase_if(figures_, [&](const auto& entry) { return entry.second.seen_in != round_; });
  ++round_;
  nodes_posed_ = 0;
  world.each<const Gait>([&](Entity entity, const Gait& gait) {
    const std::optional<Stance> place = place_of(world, entity);
    if (!place) return;
    Figure& figure = figures_[entity.id];
    figure.seen_in = round_;
    Stride& stride = figure.stride;
    const float kept = stride.velocity ? std::exp(-seconds / seconds_to_change) : 0;
    stride.watch(world, entity, *place, seconds);
    for (float& weight : stride.weights) weight *= kept;
    stride.weights[stride.choose(gait, *place, world.get<Posture>(entity))] += 1 - kept;
  });
}

void Figures::mix_in(const art::Model& model, std::size_t clip, double seconds, float share, std::size_t branch) {
  constexpr float unseen = 0.005F;
  if (!(share > unseen)) return;
  const bool replaces = share > 1 - unseen && branch == 0;
  art::Pose& target = replaces ? pose_ : other_;
  set_to_rest(model, target);
  sample_clip(model, clip, static_cast<float>(seconds), target);
  if (!replaces) blend_poses(model, pose_, other_, share, branch);
}

void Figures::play_gait(const art::Model& model, const Gait& gait, const Stride& stride, double seconds) {
  constexpr float faded = 0.02F;
  float total = 0;
  for (std::uint8_t step = 0; step < steps; ++step) {
    if (stride.weights[step] < faded) continue;
    total += stride.weights[step];
    const std::optional<std::size_t> clip = model.find_clip(clip_of(gait, Step{step}));
    if (!clip) continue;
    const double time = step == jump ? stride.seconds_in_air : wrapped(seconds, model.clips[*clip].seconds);
    mix_in(model, *clip, time, stride.weights[step] / total);
  }
}

void Figures::play_layer(const art::Model& model, const FormerClip& now, const FormerClip& before, float fade,
                         std::size_t branch, const ShownMoment& moment) {
  const float share = ramp((moment.tick - now.start.value) / moment.tick_rate, fade);
  const Playhead rising = playhead_of(model, now, fade, moment);
  const float weight = rising.presence * share;
  if (share < 1) {
    const Playhead sinking = playhead_of(model, before, fade, moment);
    mix_in(model, sinking.clip, sinking.seconds, sinking.presence * (1 - share) / (1 - weight), branch);
  }
  mix_in(model, rising.clip, rising.seconds, weight, branch);
}

std::span<const glm::mat4> Figures::places(const World& world, Entity entity, const art::Model& model,
                                           const ShownMoment& moment) {
  if (model.clips.empty() || !is_animated(world, entity)) return model.at_rest;
  Figure& figure = figures_[entity.id];
  figure.seen_in = round_;
  if (figure.posed_in == round_ && figure.places.size() == model.nodes.size()) return figure.places;
  nodes_posed_ += model.nodes.size();
  if (nodes_posed_ > max_nodes_posed) return model.at_rest;

  set_to_rest(model, pose_);
  // A crowd should not march in step.
  if (const auto* gait = world.get<Gait>(entity))
    play_gait(model, *gait, figure.stride, moment.tick / moment.tick_rate + 0.37 * entity.index());
  if (const auto* plain = world.get<Animation>(entity))
    play_layer(model, {plain->clip, plain->start, plain->speed}, {}, 0, 0, moment);
  if (const auto* all = world.get<Animator>(entity))
    play_layer(model, {all->clip, all->start, all->speed, all->then}, all->former, all->fade, 0, moment);
  if (const auto* upper = world.get<UpperBody>(entity)) {
    play_layer(model, {upper->clip, upper->start, upper->speed, upper->then}, upper->former, upper->fade,
               model.find_node(upper->joint).value_or(0), moment);
  }
  figure.places.resize(pose_.size());
  place_nodes(model, pose_, figure.places);
  figure.posed_in = round_;
  return figure.places;
}

}  // namespace tickhall::detail
