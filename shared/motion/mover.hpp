// Moves an upright capsule through scenery.
//
// The capsule rests a `skin` away from what it touches, and every move is swept, so it enters nothing by itself. Only
// what moves can push into it.
#pragma once

#include <optional>
#include <vector>

#include "collision/scenery.hpp"

namespace tickhall::detail::motion {

inline constexpr double skin = 0.01;

struct Build {
  double radius = 0;
  double height = 0;
  /// The highest ledge that it walks up, and the least y of a normal that it stands on.
  double step = 0;
  double flattest = 0;

  static Build of(const Character& character, double stature);
  Convex at(Vector centre) const;
};

/// Something that it ran into, and how fast.
struct Bump {
  Entity entity;
  Vector point{0};
  Vector normal{0};
  double speed = 0;
};

class Mover {
 public:
  /// It notes its bumps in `bumps`, unless that is null.
  Mover(const Scenery& scenery, Entity self, const Build& build, Vector centre, std::vector<Bump>* bumps)
      : scenery_(scenery), self_(self), build_(build), centre_(centre), bumps_(bumps) {}

  Vector centre() const { return centre_; }
  Vector feet() const { return centre_ - up * (build_.height / 2); }
  double height() const { return build_.height; }

  /// Goes as far as it can, sliding along whatever is in the way but `ignored`.
  void slide(Vector way, Entity ignored = {});
  /// Gets out of what has moved into it. False if it cannot.
  bool separate();
  /// Keeps its feet where they are, and grows only as far as there is room.
  void resize(double height);

  /// Walks or flies for `seconds`, up slopes and steps, and takes what leads into walls out of both velocities. If it
  /// is not going up, it then returns what it stands on. From the ground, it follows that down.
  std::optional<Hit> travel(Vector& velocity, Vector& borrowed, double seconds, bool from_ground);

 private:
  std::optional<Hit> cast(Vector way, Entity ignored = {}) const;
  std::optional<double> ledge_at(const Hit& hit, double highest) const;
  std::optional<Hit> find_ground(double depth);
  std::optional<Hit> settle(double raised, double depth);
  bool step_up(const Hit& hit, std::optional<double>& base, bool from_ground);

  const Scenery& scenery_;
  Entity self_;
  Build build_;
  Vector centre_;
  std::vector<Bump>* bumps_;
};

}  // namespace tickhall::detail::motion
