#include "collision/scenery.hpp"

#include <algorithm>
#include <tuple>

#include "collision/path.hpp"
#include "schema/as_replicated.hpp"

namespace tickhall::detail::motion {
namespace {

/// A guess of velocity is followed for so long.
constexpr double longest_guess = 1;

Box reach_of(const Obstacle& obstacle) {
  const Whereabouts& where = obstacle.whereabouts;
  const Pose pose = where.at(0, 1);
  Box around = obstacle.form.bounds.mapped(glm::mat3_cast(pose.rotation), Vector(0));
  if (where.path && where.path->spin != Vec3(0))
    around = Box{}.widened(glm::length(glm::max(-obstacle.form.bounds.low, obstacle.form.bounds.high)));
  const auto at = [&](Vector place) { return Box{around.low + place, around.high + place}; };
  Box reach = at(pose.position).with(at(pose.position + within(where.velocity, farthest) * longest_guess));
  for (const Vec3 point : where.path.value_or(Path{}).points) reach = reach.with(at(within(point, farthest)));
  return reach;
}

Whereabouts as_clients_have(Whereabouts where) {
  where.position = as_replicated(Position::of(where.position)).vec();
  where.rotation = as_replicated(Rotation{where.rotation}).value;
  if (where.path) where.path = as_replicated(*where.path);
  return where;
}

Outline as_clients_have(Outline outline) {
  outline.size = as_replicated(Collider{.size = outline.size}).size;
  outline.scale = as_replicated(Scale::of(outline.scale)).vec();
  return outline;
}

auto rank_of(const Hit& hit) { return std::tuple(hit.share, hit.gap.metres, hit.obstacle->entity, hit.piece); }

}  // namespace

Whereabouts Whereabouts::of(const Position& position, const Rotation* rotation, const Path* path) {
  Whereabouts where;
  if (path == nullptr || path->points.empty()) where.position = position.vec();
  if (rotation != nullptr && (path == nullptr || path->spin == Vec3(0))) where.rotation = rotation->value;
  if (path != nullptr) where.path = *path;
  return where;
}

Pose Whereabouts::at(double tick, int rate) const {
  const double guessed = within((tick - since.value) / rate, 0, longest_guess);
  const Pose own{within(position, farthest) + within(velocity, farthest) * guessed, Turn(rotation)};
  return path ? pose_on(*path, own, tick, rate) : own;
}

void Scenery::take(Entity entity, Source source, const AssetPack& assets, const Amend& amend) {
  const bool known = find(entity) != nullptr;
  if (!known) {
    if (entity.index() >= places_.size()) places_.resize(entity.index() + 1);
    places_[entity.index()] = static_cast<std::uint32_t>(entries_.size());
    entries_.push_back({{entity}});
  }
  const std::uint32_t place = places_[entity.index()];
  Entry& entry = entries_[place];
  entry.seen_in = round_;
  ++seen_;
  if (amend) amend(entity, known ? entry.reach : Box{}.widened(farthest), source.whereabouts);
  if (known && source == entry.source) return;

  Obstacle& obstacle = entry.obstacle;
  if (!known || source.outline != entry.source.outline)
    obstacle.form = maker_.make(amend ? source.outline : as_clients_have(source.outline), assets);
  if (!known || source.outline != entry.source.outline ||
      source.whereabouts.path.has_value() != entry.source.whereabouts.path.has_value())
    reformed_.push_back(entity);
  obstacle.whereabouts = amend ? source.whereabouts : as_clients_have(source.whereabouts);
  obstacle.launch = source.launch;
  obstacle.stops_shots = source.stops_shots;
  entry.source = source;
  entry.reach = reach_of(obstacle);
  entry.posed_for.reset();
  if (place >= in_tree_) return;
  tree_.move(place, entry.reach);
  ++moves_;
}

void Scenery::follow(const World& world, const AssetPack& assets, const Amend& amend) {
  reformed_.clear();
  ++round_;
  seen_ = 0;
  world.each<const Collider, const Position, Optional<const Rotation>, Optional<const Scale>, Optional<const Shape>,
             Optional<const Model>, Optional<const Path>, Optional<const Hitboxes>>(
      [&](Entity entity, const Collider& collider, const Position& position, const Rotation* rotation,
          const Scale* scale, const Shape* shape, const Model* model, const Path* path, const Hitboxes* hitboxes) {
        take(entity,
             {Outline::of(collider, shape, model, scale), Whereabouts::of(position, rotation, path), collider.launch,
              hitboxes == nullptr || hitboxes->shapes.empty()},
             assets, amend);
      });
  world.each<const Solid, const Position, Not<Collider>>([&](Entity entity, const Solid& box, const Position& centre) {
    take(entity, {{.size = box.size}, {centre.vec()}, Vec3(0), false}, assets, amend);
  });
  sweep_up();
}

void Scenery::sweep_up() {
  const bool lost_some = seen_ != entries_.size();
  if (lost_some) {
    const auto is_gone = [&](const Entry& entry) { return entry.seen_in != round_; };
    for (const Entry& entry : entries_) {
      if (is_gone(entry)) reformed_.push_back(entry.obstacle.entity);
    }
    std::erase_if(entries_, is_gone);
  }
  constexpr std::size_t moves_for_each = 64;
  if (!lost_some && in_tree_ == entries_.size() && moves_ <= moves_for_each * in_tree_) return;
  std::vector<Box> boxes;
  for (const Entry& entry : entries_) {
    places_[entry.obstacle.entity.index()] = static_cast<std::uint32_t>(boxes.size());
    boxes.push_back(entry.reach);
  }
  tree_ = BoxTree(boxes);
  in_tree_ = boxes.size();
  moves_ = 0;
}

void Scenery::set_time(double tick, int rate) {
  tick_ = tick;
  rate_ = rate;
}

const Obstacle* Scenery::find(Entity entity) const {
  const std::size_t place = entity.index() < places_.size() ? places_[entity.index()] : entries_.size();
  return place < entries_.size() && entries_[place].obstacle.entity == entity ? &entries_[place].obstacle : nullptr;
}

template <class Visit>
void Scenery::each_piece(const Sweep& sweep, Passing passing, Visit visit) const {
  tree_.each_along(sweep, [&](std::uint32_t place) {
    const Entry& entry = entries_[place];
    const auto& [entity, form, where, launch, stops_shots] = entry.obstacle;
    if (entity == passing.first || entity == passing.second || (passing.shot && !stops_shots)) return;
    if (!entry.posed_for || (entry.posed_for != tick_ && (where.path || where.velocity != Vec3(0)))) {
      const Pose pose = where.at(tick_, rate_);
      entry.position = pose.position;
      entry.axes = glm::mat3_cast(glm::normalize(pose.rotation));
      entry.posed_for = tick_;
    }
    pieces_tried_ += form.pieces.size();
    for (std::uint32_t index = 0; index < form.pieces.size(); ++index) {
      const Convex piece = form.pieces[index].placed(entry.axes, entry.position);
      if (sweep.meets(piece.bounds())) visit(entry.obstacle, index, piece);
    }
    if (!form.mesh) return;
    const Axes outwards(entry.axes[0] * form.scale.x, entry.axes[1] * form.scale.y, entry.axes[2] * form.scale.z);
    const Axes inwards = glm::inverse(outwards);
    const TriangleMesh& mesh = *form.mesh;
    mesh.tree.each_along(sweep.mapped(inwards, inwards * -entry.position), [&](std::uint32_t index) {
      ++pieces_tried_;
      visit(entry.obstacle, index, mesh.triangle_at(index).placed(outwards, entry.position));
    });
  });
}

std::optional<Hit> Scenery::cast(const Convex& mover, Vector way, Passing passing, Margins margins) const {
  std::optional<Hit> first;
  each_piece(Sweep(mover.bounds().widened(2 * margins.rest), way), passing,
             [&](const Obstacle& obstacle, std::uint32_t index, const Convex& piece) {
               const std::optional<Approach> met = approach(mover, way, piece, margins);
               if (!met) return;
               const Hit hit{&obstacle, met->share, met->gap, index};
               if (!first || rank_of(hit) < rank_of(*first)) first = hit;
             });
  return first;
}

void Scenery::find_near(const Convex& shape, double metres, Passing passing, std::vector<Hit>& hits) const {
  hits.clear();
  each_piece(Sweep(shape.bounds().widened(2 * metres)), passing,
             [&](const Obstacle& obstacle, std::uint32_t index, const Convex& piece) {
               if (const Gap gap = gap_between(shape, piece); gap.metres < metres)
                 hits.push_back({&obstacle, 0, gap, index});
             });
  std::ranges::sort(hits, {}, rank_of);
}

}  // namespace tickhall::detail::motion
