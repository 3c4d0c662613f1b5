// Keeps a short history of poses, and blends it as clients do.
#include <algorithm>
#include <cmath>

#include "base/glance.hpp"
#include "characters/playground.hpp"
#include "collision/path.hpp"
#include "motion/mover.hpp"
#include "motion/shots.hpp"

namespace tickhall {
namespace detail {
namespace {

using motion::Vector;

constexpr std::uint32_t remembered_ticks = decltype(PoseHistory::poses)::capacity();
static_assert(remembered_ticks == Glance::most_ticks_back);

PastPose present_pose(const World& world, Entity entity) {
  PastPose pose{.position = world.get<Position>(entity)->vec(), .hittable = world.has<Hitboxes>(entity)};
  pose.rotation = turn_of(world.get<Rotation>(entity), world.get<Aim>(entity));
  if (const auto* teleport = world.get<Teleport>(entity)) pose.teleports = teleport->count;
  if (const auto* posture = world.get<Posture>(entity)) {
    pose.stature = posture->stature;
    pose.carrier = posture->carrier;
    pose.carried = posture->carried;
  }
  return pose;
}

void check_set_up(const Playground& playground) {
  if (playground.game == nullptr)
    throw UsageError("Rewind needs characters: in the game's set-up, call add_characters(game)");
}

/// The world as one Sight has it.
class Hindsight {
 public:
  Hindsight(const Playground& playground, const Sight& sight) : playground_(playground), sight_(sight) {
    check_set_up(playground);
  }

  const World& world() const { return playground_.game->world(); }

  /// Nothing for a tick before the entity had a history.
  std::optional<PastPose> in_tick(Entity entity, Tick tick) const {
    const Tick now = world().tick();
    if (tick >= now) return present_pose(world(), entity);
    const auto* history = world().get<PoseHistory>(entity);
    if (history == nullptr || tick < history->since || history->poses.size() != remembered_ticks) return std::nullopt;
    return history->poses[(now - std::min<std::int64_t>(now - tick, remembered_ticks)).value % remembered_ticks];
  }

  std::optional<PastPose> blended(Entity entity, Tick from, Tick to, double moment) const {
    std::optional<PastPose> pose = in_tick(entity, from);
    const std::optional<PastPose> other = in_tick(entity, to);
    if (!pose || !other || from == to || pose->teleports != other->teleports) return pose;
    const auto share = static_cast<float>((moment - from.value) / static_cast<double>(to - from));
    const Quat nearer = glm::dot(pose->rotation, other->rotation) < 0 ? -other->rotation : other->rotation;
    pose->position += (other->position - pose->position) * share;
    pose->rotation = glm::normalize(pose->rotation * (1 - share) + nearer * share);
    pose->stature += (other->stature - pose->stature) * share;
    pose->carried += (other->carried - pose->carried) * share;
    return pose;
  }

  std::optional<PastPose> at(Entity entity, double moment) const {
    const Tick before{static_cast<std::uint32_t>(motion::within(moment, 0, world().tick().value))};
    return moment == 0 ? present_pose(world(), entity) : blended(entity, before, before + 1, moment);
  }

  /// Calls `visit(target)` for each that the viewer could have hit.
  template <class Visit>
  void each_target(Entity viewer, Visit visit) const {
    world().template each<const Hitboxes, With<Position>>([&](Entity entity, const Hitboxes& hitboxes) {
      if (entity == viewer) return;
      const std::optional<PastPose> past =
          entity == sight_.target ? blended(entity, sight_.target_from, sight_.target_to, sight_.target_moment)
                                  : at(entity, sight_.moment);
      if (past && past->hittable) visit(motion::Target{entity, &hitboxes, drawn_pose(entity, *past), past->stature});
    });
  }

 private:
  /// Clients draw what has a Path at the moment of their own avatars, and its riders on it.
  motion::Pose drawn_pose(Entity entity, const PastPose& past) const {
    const motion::Pose pose{past.position, past.rotation};
    const int rate = playground_.scenery.rate();
    if (sight_.moment == 0) return pose;
    if (const auto* path = world().get<Path>(entity)) return motion::pose_on(*path, pose, sight_.own_moment, rate);
    const motion::Obstacle* carrier = playground_.scenery.find(past.carrier);
    if (carrier == nullptr) return pose;
    const motion::Whereabouts& where = carrier->whereabouts;
    return {motion::carried_along(pose.position, where.at(sight_.moment, rate), where.at(sight_.own_moment, rate),
                                  past.carried),
            pose.rotation};
  }

  const Playground& playground_;
  Sight sight_;
};

Sight sight_of(const Playground& playground, Entity viewer) {
  const auto* sight = Hindsight(playground, {}).world().get<Sight>(viewer);
  return sight != nullptr ? *sight : Sight{};
}

double gap_to(const motion::Target& target, const motion::Convex& shape, motion::Impact& nearest) {
  double least = motion::farthest;
  for (std::size_t part = 0; part < target.hitboxes->shapes.size(); ++part) {
    const std::optional<motion::Convex> own = target.shape(part);
    const motion::Gap gap = own ? motion::gap_between(shape, *own) : motion::Gap{least};
    if (gap.metres >= least) continue;
    least = gap.metres;
    nearest = {target.entity, static_cast<std::uint8_t>(part), 0, gap.point, gap.normal};
  }
  return least;
}

void report_cast(const Playground& playground, Entity viewer, Vector from, Vector way, const motion::Impact& end) {
  const Sight sight = sight_of(playground, viewer);
  World& world = playground.game->world();
  std::vector<NearMiss> misses;
  Hindsight(playground, sight).each_target(viewer, [&](const motion::Target& target) {
    // Nobody was aiming at what is further off than this.
    constexpr double widest_miss = 4;
    const Vector place = target.pose.position;
    if (!motion::Sweep({from, from}, way).meets(motion::Box{place, place}.widened(target.reach() + widest_miss)))
      return;
    motion::Impact nearest;
    const PastPose real = present_pose(world, target.entity);
    misses.push_back({target.entity,
                      static_cast<float>(std::max(gap_to(target, motion::rod(from, from + way, 0), nearest), 0.0)),
                      {place, target.pose.rotation, static_cast<float>(target.stature)},
                      {real.position, real.rotation, real.stature}});
  });
  std::ranges::stable_sort(misses, {},
                           [&](const NearMiss& miss) { return std::pair(miss.entity != end.entity, miss.gap); });
  const auto age = [&](double moment) { return moment == 0 ? 0 : static_cast<float>(world.tick().value - moment); };
  CastReport report{{},
                    viewer,
                    from,
                    from + way * end.share,
                    end.entity,
                    end.part,
                    age(sight.moment),
                    age(sight.own_moment),
                    sight.refused};
  for (const NearMiss& miss : misses) {
    if (!report.nearby.full()) report.nearby.push_back(miss);
  }
  world.emit(report);
}

/// Nothing where a Collider has a form that one shape would not match.
std::optional<HitShape> natural_shape(const Playground& playground, Entity entity) {
  const World& world = playground.game->world();
  if (const auto* character = world.get<Character>(entity))
    return HitShape{ShapeKind::capsule, {2 * character->radius, character->height, 2 * character->radius}};
  const auto* collider = world.get<Collider>(entity);
  const auto outline = motion::Outline::of(collider != nullptr ? *collider : Collider{}, world.get<Shape>(entity),
                                           world.get<Model>(entity), world.get<Scale>(entity));
  if (!outline.asset && outline.size != Vec3(0)) return HitShape{outline.kind, outline.size * glm::abs(outline.scale)};
  if (collider != nullptr) return std::nullopt;
  const motion::Form form = motion::FormMaker().make(outline, pack_of(playground.game->assets()));
  if (form.empty()) return std::nullopt;
  return HitShape{ShapeKind::box, form.bounds.high - form.bounds.low, (form.bounds.high + form.bounds.low) / 2.0};
}

void fill_hitboxes(Query<Hitboxes, Optional<const Collider>> targets, const Rewind& rewind, Warnings warnings) {
  targets.each([&](Entity entity, Hitboxes& hitboxes, const Collider* collider) {
    if (!hitboxes.shapes.empty()) return;
    if (const std::optional<HitShape> shape = natural_shape(playground_of(rewind), entity)) {
      hitboxes.shapes.push_back(*shape);
    } else if (collider == nullptr) {
      warnings.add("empty Hitboxes cannot be hit: list shapes, or give their entity a Character, a Shape or a Model");
    }
  });
}

void complete_targets(Query<With<Seat>, Not<Sight>> newcomers, Query<With<Hitboxes>, Not<PoseHistory>> fresh,
                      Query<With<Seat>, Not<PoseHistory>> seated, const Time& time, Commands& commands) {
  newcomers.each([&](Entity avatar) { commands.add(avatar, Sight{}); });
  const auto begin_history = [&](Entity entity) { commands.add(entity, PoseHistory{time.tick}); };
  fresh.each(begin_history);
  seated.each(begin_history);
}

void remember_poses(Query<With<PoseHistory>> all, Query<PoseHistory> histories, Query<With<Position>> placed,
                    const Rewind& rewind, const Time& time) {
  all.each([&](Entity entity) {
    PoseHistory& history = *histories.edit<PoseHistory>(entity);
    history.poses.resize(remembered_ticks);
    if (placed.contains(entity)) {
      history.poses[time.tick.value % remembered_ticks] = present_pose(playground_of(rewind).game->world(), entity);
    } else {
      history.since = time.tick + 1;
    }
  });
}

}  // namespace

std::optional<motion::Impact> first_impact(const Playground& playground, Entity viewer, const Sight& sight,
                                           const motion::Convex& mover, Vector way) {
  std::optional<motion::Impact> first = motion::cast_at_scenery(playground.scenery, mover, way, viewer);
  Hindsight(playground, sight).each_target(viewer, [&](const motion::Target& target) {
    motion::try_target(mover, way, target, first);
  });
  return first;
}

void add_history_systems(Game& game) {
  game.add_system(Phase::presentation, "tickhall.fill_hitboxes", fill_hitboxes);
  game.add_system(Phase::presentation, "tickhall.complete_targets", complete_targets);
  game.add_system(Phase::presentation, "tickhall.remember_poses", remember_poses);
}

}  // namespace detail

Rewind::Rewind() : playground_(std::make_unique<detail::Playground>()) {}
Rewind::Rewind(Rewind&&) noexcept = default;
Rewind& Rewind::operator=(Rewind&&) noexcept = default;
Rewind::~Rewind() = default;

Vec3 Rewind::eyes(Entity viewer) const {
  const detail::Hindsight hindsight(*playground_, {});
  const World& world = hindsight.world();
  if (!world.has<Position>(viewer)) throw UsageError("Rewind::eyes needs an entity with a Position");
  const PastPose present = detail::present_pose(world, viewer);
  PastPose pose = hindsight.at(viewer, detail::sight_of(*playground_, viewer).own_moment).value_or(present);
  if (pose.teleports != present.teleports) pose = present;
  return detail::motion::eyes_of(pose.position, world.get<AimCamera>(viewer), pose.stature);
}

std::optional<Sighting> Rewind::cast(Entity viewer, Vec3 from, Vec3 direction, float range) const {
  using namespace detail::motion;
  const Vector start = within(from, farthest);
  const Vector way = unit_or(within(direction, farthest), Vector(0)) * within(range, 0, farthest);
  const std::optional<Impact> impact =
      first_impact(*playground_, viewer, detail::sight_of(*playground_, viewer), ball(start, 0), way);
  if (playground_->game->world().has<Seat>(viewer))
    detail::report_cast(*playground_, viewer, start, way, impact.value_or(Impact{}));
  if (!impact) return std::nullopt;
  return Sighting{impact->entity, impact->part, impact->point, impact->normal,
                  static_cast<float>(glm::length(way) * impact->share)};
}

std::vector<Sighting> Rewind::overlap(Entity viewer, const HitShape& shape, Vec3 position, Quat rotation) const {
  using namespace detail::motion;
  const Hitboxes own{{shape}};
  const Target probe{{}, &own, {within(position, farthest), rotation}};
  const std::optional<Convex> convex = probe.shape(0);
  if (!convex) throw UsageError("Rewind::overlap takes any kind of shape but a torus or terrain");
  std::vector<Sighting> found;
  detail::Hindsight(*playground_, detail::sight_of(*playground_, viewer))
      .each_target(viewer, [&](const Target& target) {
        const double distance = glm::distance(convex->centre, target.pose.position);
        Impact nearest;
        if (distance <= probe.reach() + target.reach() && detail::gap_to(target, *convex, nearest) <= 0)
          found.push_back({target.entity, nearest.part, nearest.point, nearest.normal, static_cast<float>(distance)});
      });
  std::ranges::stable_sort(found, {}, &Sighting::distance);
  return found;
}

bool Rewind::in_sight(Vec3 from, Vec3 to) const {
  using namespace detail::motion;
  detail::check_set_up(*playground_);
  return !cast_at_scenery(playground_->scenery, ball(within(from, farthest), 0), within(to - from, farthest), {});
}

}  // namespace tickhall
