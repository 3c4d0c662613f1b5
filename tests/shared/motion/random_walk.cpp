#include "random_walk.hpp"

#include <algorithm>
#include <functional>

#include "schema/as_replicated.hpp"
#include "walker.hpp"

namespace tickhall::test {
namespace {

/// Half the side of a room whose walls have no thickness. A sheet across it at x = 0 must never be passed either.
constexpr float room = 9;

float to_segment(Vec3 point, Vec3 a, Vec3 b) {
  return glm::distance(
      point,
      glm::mix(a, b, std::clamp(glm::dot(point - a, b - a) / std::max(glm::dot(b - a, b - a), 1e-12F), 0.0F, 1.0F)));
}

struct Lump {
  Vec3 centre;
  float reach;
  /// From a point; 0 or less inside.
  std::function<float(Vec3)> distance;

  /// The distance to a convex solid is convex along a line.
  float from_axis(Vec3 low, Vec3 high) const {
    for (int step = 0; step < 24; ++step) {
      const Vec3 a = glm::mix(low, high, 0.4F);
      const Vec3 b = glm::mix(low, high, 0.6F);
      distance(a) < distance(b) ? high = b : low = a;
    }
    return distance(low);
  }
};

Lump triangle_solid(Vec3 a, Vec3 b, Vec3 c) {
  const Vec3 normal = glm::normalize(glm::cross(b - a, c - a));
  return {a, std::max(glm::distance(a, b), glm::distance(a, c)), [=](Vec3 point) {
            const auto within = [&](Vec3 from, Vec3 to) {
              return glm::dot(glm::cross(to - from, point - from), normal) >= 0;
            };
            return within(a, b) && within(b, c) && within(c, a)
                       ? std::abs(glm::dot(point - a, normal))
                       : std::min({to_segment(point, a, b), to_segment(point, b, c), to_segment(point, c, a)});
          }};
}

class Level {
 public:
  explicit Level(std::uint64_t seed) : random{seed} {
    for (int count = 10 + static_cast<int>(random.below(40)); count > 0; --count) add_solid();
    for (int axis = 0; axis < 3; ++axis) {
      for (const float side : {-room, room}) add_sheet(axis, axis == 1 ? side + room - 2 : side);
    }
    add_sheet(0, 0);
    add_hills();
    walker.world.spawn(Position{}, Collider{.mesh = walker.assets.add_mesh("level", points, indices)});
    if (seed % 2 == 0) add_platform();

    Character& character = walker.character;
    character.radius = random.between(0.2F, 0.5F);
    character.height = std::max(random.between(0.4F, 2), 2 * character.radius);
    character.crouch_height = character.height * 0.6F;
    character.step = random.between(0, 0.5F);
    character.speed = random.between(2, 14);
    character.steepest = random.between(30, 60);
    character.crouch = On::x;
    walker.actions = {{{.control = On::b, .facing = Facing::left_stick, .impulse = {0, 0, -30}, .dash = 0.15F}}};
    walker.state.body.position = {room / 2, 2 * room - 4, 0};
  }

  /// From the capsule to the nearest solid that never moves.
  float gap() const {
    const Character& character = walker.character;
    const Vec3 centre = walker.body().position;
    const Vec3 half{0, std::max(character.height * walker.body().stature / 2 - character.radius, 0.0F), 0};
    float least = 1;
    for (const Lump& solid : solids) {
      if (glm::distance(solid.centre, centre) < solid.reach + 1.2F && solid.distance(centre) < 1.2F)
        least = std::min(least, solid.from_axis(centre - half, centre + half) - character.radius);
    }
    return least;
  }

  /// Whether some way of running and jumping takes it a hand's width from where it is.
  bool can_move() {
    const auto [state, tick] = std::pair(walker.state, walker.tick);
    bool moved = false;
    for (int way = 0; way < 16 && !moved; ++way) {
      PadState pad = pad_towards(static_cast<float>(way) * 0.785F);
      for (int step = 0; step < 60 && !moved; ++step) {
        pad.buttons = button_bit(Button::x) | (way >= 8 && step % 10 == 1 ? button_bit(Button::a) : 0);
        walker.step(pad);
        moved = glm::distance(walker.feet(), state.body.position -
                                                 Vec3(0, walker.character.height * state.body.stature / 2, 0)) > 0.1F;
      }
      walker.state = state;
      walker.tick = tick;
    }
    return moved;
  }

  static PadState pad_towards(float radians) {
    return {.left_x = static_cast<std::int8_t>(127 * std::cos(radians)),
            .left_y = static_cast<std::int8_t>(127 * std::sin(radians))};
  }
  Vec3 vector(float most) {
    return {random.between(-most, most), random.between(-most, most), random.between(-most, most)};
  }

  Rng random;
  Walker walker;
  bool has_platform = false;

 private:
  void add_solid() {
    const auto kind = static_cast<ShapeKind>(random.below(3));
    const Vec3 centre = glm::round((vector(1) * Vec3(room / 2, 2, room) + Vec3(room / 2, 1, 0)) * 64.0F) / 64.0F;
    const Vec3 size = glm::round((glm::abs(vector(random.chance(0.3F) ? 6 : 2)) + 0.04F) * 64.0F) / 64.0F;
    const Quat wanted = random.chance(0.3F) ? Quat(1, 0, 0, 0) : Quat(vector(3));
    walker.solid(centre, size, kind, wanted);
    const Quat back = glm::conjugate(detail::as_replicated(Rotation{wanted}).value);
    const Vec3 half = kind == ShapeKind::box
                          ? size / 2.0F
                          : Vec3(0, kind == ShapeKind::capsule ? std::max(size.y - size.x, 0.0F) / 2 : 0, 0);
    const float radius = kind == ShapeKind::box ? 0 : size.x / 2;
    solids.push_back({centre, glm::length(half) + radius, [=](Vec3 point) {
                        return glm::length(glm::max(glm::abs(back * (point - centre)) - half, 0.0F)) - radius;
                      }});
  }

  void add_quad(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    for (const Vec3 point : {a, b, c, a, c, d}) {
      indices.push_back(static_cast<std::uint32_t>(points.size()));
      points.push_back(point);
    }
    solids.push_back(triangle_solid(a, b, c));
    solids.push_back(triangle_solid(a, c, d));
  }

  void add_sheet(int axis, float at) {
    const auto corner = [&](float first, float second) {
      Vec3 point;
      point[axis] = at;
      point[(axis + 1) % 3] = 2 * room * first;
      point[(axis + 2) % 3] = 2 * room * second;
      return point;
    };
    add_quad(corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1));
  }

  void add_hills() {
    const float roughness = random.between(0, 1.5F);
    const std::uint64_t salt = random.next();
    const auto corner = [&](int x, int z) {
      return Vec3(1.5 * x, Rng{salt + static_cast<std::uint64_t>(100 * x + z)}.between(-roughness, roughness),
                  1.5 * z - room);
    };
    for (int x = 0; x < 6; ++x) {
      for (int z = 0; z < 12; ++z) add_quad(corner(x, z), corner(x + 1, z), corner(x + 1, z + 1), corner(x, z + 1));
    }
  }

  /// It sweeps through the other solids, and so squeezes the character against them.
  void add_platform() {
    has_platform = true;
    walker.world.add(walker.solid({}, {4, 0.5F, 4}),
                     Path{{{3, -1, -6}, {6, 3, 0}, {3, 0.5F, 6}}, 4, 0.3F, true, false, false, vector(40)});
  }

  std::vector<Lump> solids;
  std::vector<Vec3> points;
  std::vector<std::uint32_t> indices;
};

}  // namespace

WalkReport walk_random_level(std::uint64_t seed, int ticks) {
  Level level(seed);
  Walker& walker = level.walker;
  Rng& random = level.random;
  WalkReport report;
  PadState pad;
  int hanging = 0;
  for (int tick = 0; tick < ticks && report.fault.empty(); ++tick) {
    if (random.chance(0.04F)) pad = Level::pad_towards(random.between(0, 6.3F));
    if (random.chance(0.08F)) pad.buttons = static_cast<std::uint16_t>(random.next() & random.next() & 7);
    if (random.chance(0.003F)) walker.state.body.velocity = level.vector(random.chance(0.3F) ? 500 : 30);
    const Vec3 before = walker.body().position;
    walker.step(pad);
    const Vec3 place = walker.body().position;
    const float gap = level.gap();
    report.ticks_touching += gap < 0.02F ? 1 : 0;
    report.ticks_grounded += walker.body().grounded ? 1 : 0;
    hanging =
        !walker.body().grounded && glm::distance(before, place) < 1e-3F && pad.buttons == 0 && !walker.body().crushed
            ? hanging + 1
            : 0;

    const char* fault =
        gap < 0 ? "inside a solid"
        : !(place.x > 0 && place.x < room && std::abs(place.z) < room && place.y > -2 && place.y < 2 * room - 2)
            ? "through a wall"
        : walker.body().crushed && !level.has_platform                   ? "crushed by what does not move"
        : hanging > 30                                                   ? "hanging in the air"
        : tick % 100 == 0 && !walker.body().crushed && !level.can_move() ? "stuck"
                                                                         : nullptr;
    if (fault != nullptr)
      report.fault = fault + (" in tick " + std::to_string(tick) + ", with a gap of " + std::to_string(gap));
  }
  return report;
}

}  // namespace tickhall::test
