#include "motion/mover.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace tickhall::detail::motion {
namespace {

constexpr Margins skin_margins{skin / 2, skin};
constexpr int most_slides = 8;
constexpr double least_move = 1e-6;

/// Surfaces that a move must not lead into.
class Planes {
 public:
  void add(Vector normal) {
    if (count_ < normals_.size()) normals_.at(count_++) = normal;
  }

  /// The allowed move that is nearest to `way`: that itself, one along a surface or along a crease, or none.
  Vector clip(Vector way) const {
    const std::span<const Vector> normals = std::span(normals_).first(count_);
    const double slack = 1e-8 * glm::length(way);
    Vector best(0);
    const auto consider = [&](Vector move) {
      if (glm::dot(move, move) > glm::dot(best, best) &&
          std::ranges::all_of(normals, [&](Vector normal) { return glm::dot(move, normal) >= -slack; }))
        best = move;
    };
    consider(way);
    for (std::size_t first = 0; first < count_ && best != way; ++first) {
      consider(way - normals[first] * glm::dot(way, normals[first]));
      for (const Vector other : normals.first(first)) {
        const Vector crease = unit_or(glm::cross(normals[first], other), Vector(0));
        consider(crease * glm::dot(way, crease));
      }
    }
    return best;
  }

 private:
  std::array<Vector, std::size_t{2} * most_slides> normals_{};
  std::size_t count_ = 0;
};

/// Steep surfaces. None can be climbed by running or steering against it.
class Barriers {
 public:
  explicit Barriers(bool on_ground) : on_ground_(on_ground) {}

  void add(Vector normal) {
    const Vector flat = unit_or(level(normal), Vector(0));
    if (on_ground_ || normal.y > 0) flattened_.add(flat);
    solid_.add(normal);
    if (on_ground_) solid_.add(flat);
  }
  void add_floor(Vector normal) { solid_.add(normal); }

  Vector clip(Vector way) const {
    if (on_ground_) return solid_.clip(way);
    // The second is for a crease, down which the way can lead into one of its sides.
    const Vector unclimbed = solid_.clip(flattened_.clip(way));
    const Vector plain = solid_.clip(way);
    return plain.y < unclimbed.y ? plain : unclimbed;
  }
  Vector clip_velocity(Vector velocity) const { return on_ground_ ? flattened_.clip(velocity) : clip(velocity); }

 private:
  bool on_ground_;
  Planes solid_;
  Planes flattened_;
};

}  // namespace

Build Build::of(const Character& character, double stature) {
  const double radius = within(character.radius, 0.05, 100);
  const double height = std::max(within(character.height, 0, 200) * stature, 2 * radius);
  return {radius, height, within(character.step, 0, height), cosine(within(character.steepest, 1, 85))};
}

Convex Build::at(Vector centre) const {
  const Vector reach = up * (height / 2 - radius);
  return rod(centre - reach, centre + reach, radius);
}

std::optional<Hit> Mover::cast(Vector way, Entity ignored) const {
  return scenery_.cast(build_.at(centre_), way, {self_, ignored}, skin_margins);
}

void Mover::slide(Vector way, Entity ignored) {
  Planes planes;
  Vector left = way;
  for (int count = 0; count < most_slides && glm::length(left) > least_move; ++count) {
    const std::optional<Hit> hit = cast(left, ignored);
    centre_ += left * (hit ? hit->share : 1);
    if (!hit) return;
    planes.add(hit->gap.normal);
    way *= 1 - hit->share;
    left = planes.clip(way);
  }
}

bool Mover::separate() {
  constexpr int most_rounds = 4;
  constexpr int passes = 24;
  thread_local std::vector<Hit> near;
  for (int round = 0;; ++round) {
    scenery_.find_near(build_.at(centre_), 2 * skin, {self_}, near);
    if (near.empty() || near.front().gap.metres > 0.75 * skin) return true;
    if (round == most_rounds) return near.front().gap.metres > -5 * skin;
    Vector way(0);
    for (int pass = 0; pass < passes; ++pass) {
      for (const Hit& hit : near)
        way += hit.gap.normal * std::max(skin - hit.gap.metres - glm::dot(way, hit.gap.normal), 0.0);
    }
    slide(way);
  }
}

void Mover::resize(double height) {
  double growth = height - build_.height;
  if (const std::optional<Hit> ceiling = growth > 0 ? cast(up * growth) : std::nullopt) growth *= ceiling->share;
  build_.height += growth;
  centre_.y += growth / 2;
}

/// The height of the ground just beyond a contact, if that is the edge or the riser of a ledge.
std::optional<double> Mover::ledge_at(const Hit& hit, double highest) const {
  constexpr double inset = 0.02;
  const double lowest = hit.gap.point.y - 2 * inset;
  Vector from = hit.gap.point - unit_or(level(hit.gap.normal), Vector(0)) * inset;
  from.y = highest + 2 * inset;
  if (hit.gap.normal.y < -0.1 || hit.gap.point.y > highest) return std::nullopt;
  const std::optional<Hit> top = scenery_.cast(ball(from, 0), up * (lowest - from.y), {self_});
  return top && top->gap.normal.y >= build_.flattest && top->gap.point.y <= highest + inset
             ? std::optional(top->gap.point.y)
             : std::nullopt;
}

/// Sinks until it is held up: by a gentle slope, by the edge of a ledge, or by steep ones that meet in a gentle crease.
std::optional<Hit> Mover::find_ground(double depth) {
  Planes planes;
  Vector down = up * -(depth + skin);
  Vector left = down;
  for (int count = 0; count < 3; ++count) {
    const std::optional<Hit> hit = cast(left);
    if (!hit) break;
    centre_ += left * hit->share;
    planes.add(hit->gap.normal);
    const double sine_squared = -planes.clip(-up).y;
    if (sine_squared <= 1 - build_.flattest * build_.flattest ||
        (hit->gap.normal.y > 0.01 && ledge_at(*hit, feet().y + build_.step + skin)))
      return hit;
    down *= 1 - hit->share;
    left = planes.clip(down);
  }
  return std::nullopt;
}

/// Comes down from a step that has `raised` it, and up to `depth` further if there is ground.
std::optional<Hit> Mover::settle(double raised, double depth) {
  const Vector start = centre_;
  const std::optional<Hit> ground = find_ground(raised + depth);
  // Its round end could follow a cliff's edge down, but should leave it as a point would.
  if (ground && (start.y - raised - centre_.y <= 2 * skin ||
                 scenery_.cast(ball(feet(), 0), up * -(build_.step + build_.radius), {self_})))
    return ground;
  centre_ = start;
  slide(up * -raised);
  return std::nullopt;
}

/// `base` is the height of what it stands on, once that is known.
bool Mover::step_up(const Hit& hit, std::optional<double>& base, bool from_ground) {
  if (!base) {
    const std::optional<Hit> below = from_ground ? cast(up * (-2 * skin)) : std::nullopt;
    base = std::clamp(below ? below->gap.point.y : -farthest, feet().y - skin, feet().y + build_.step + skin);
  }
  const std::optional<double> top = ledge_at(hit, *base + build_.step + skin / 2);
  const double rise = top ? *top + skin - feet().y : 0;
  if (rise < skin / 10) return false;
  const std::optional<Hit> ceiling = cast(up * rise);
  if (ceiling && rise * ceiling->share < skin / 10) return false;
  centre_.y += rise * (ceiling ? ceiling->share : 1);
  base = top;
  return true;
}

std::optional<Hit> Mover::travel(Vector& velocity, Vector& borrowed, double seconds, bool from_ground) {
  const Vector whole = from_ground ? level(velocity) : velocity + borrowed;
  // To run up a slope or a step is not to run into it.
  const auto bump = [&](const Hit& hit, bool is_wall) {
    const double speed = is_wall || !from_ground ? std::max(-glm::dot(whole, hit.gap.normal), 0.0) : 0;
    if (bumps_ != nullptr) bumps_->push_back({hit.obstacle->entity, hit.gap.point, hit.gap.normal, speed});
  };
  Barriers planes(from_ground);
  Barriers walls(from_ground);
  std::optional<double> base;
  double raised = 0;
  Vector way = whole * seconds;
  Vector left = way;
  for (int count = 0; count < most_slides && glm::length(left) > least_move; ++count) {
    const std::optional<Hit> hit = cast(left);
    centre_ += left * (hit ? hit->share : 1);
    if (!hit) break;
    way *= 1 - hit->share;
    const Vector normal = hit->gap.normal;
    const double before = centre_.y;
    if (normal.y >= build_.flattest) {
      // A slope lifts it without slowing it, and it does not slide down one.
      way.y = std::max(way.y, -glm::dot(level(way), normal) / normal.y);
      planes.add_floor(normal);
    } else if (step_up(*hit, base, from_ground)) {
      raised += centre_.y - before;
      way.y = std::max(way.y, 0.0);
      planes = Barriers(from_ground);
    } else {
      planes.add(normal);
      walls.add(normal);
      bump(*hit, true);
    }
    left = planes.clip(way);
  }
  const bool rising = !from_ground && velocity.y > 0;
  velocity = walls.clip_velocity(velocity);
  if (!from_ground) borrowed = walls.clip(borrowed);
  if (rising) {
    slide(up * -raised);
    return std::nullopt;
  }
  const double steepest_drop = std::sqrt(1 - build_.flattest * build_.flattest) / build_.flattest;
  const std::optional<Hit> ground =
      settle(raised, from_ground ? build_.step + skin + glm::length(whole) * seconds * steepest_drop : skin);
  if (ground) bump(*ground, false);
  return ground;
}

}  // namespace tickhall::detail::motion
