// Every Collider and Solid of a world, as characters and shots meet them.
//
// A server and its clients each keep one. They give the same answers to the bit, because both go by the values as they
// are replicated, and no answer depends on the order in which things came.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include <tickhall/ecs.hpp>

#include "collision/forms.hpp"

namespace tickhall::detail::motion {

/// An entity's pose, and how that goes on.
struct Whereabouts {
  Vec3 position{0};
  Quat rotation{1, 0, 0, 0};
  std::optional<Path> path;
  /// A client's guess for what has no path: metres a second from that tick on.
  Vec3 velocity{0};
  Tick since;

  /// What a path sets is left out, so that following it is no change.
  static Whereabouts of(const Position& position, const Rotation* rotation, const Path* path);
  Pose at(double tick, int rate) const;

  friend bool operator==(const Whereabouts&, const Whereabouts&) = default;
};

struct Obstacle {
  Entity entity;
  Form form;
  Whereabouts whereabouts;
  Vec3 launch{0};
  /// A Solid stops only characters.
  bool stops_shots = true;
};

struct Hit {
  const Obstacle* obstacle = nullptr;
  double share = 0;
  Gap gap;
  /// Which of the obstacle's pieces or triangles.
  std::uint32_t piece = 0;
};

/// What a search passes through.
struct Passing {
  Entity first;
  Entity second;
  /// A shot passes each Solid, and whatever has hit shapes, which then stand for it.
  bool shot = false;
};

class Scenery {
 public:
  /// Lets a client put in newer values than its world shows. `reach` holds all that the obstacle has covered lately.
  using Amend = std::function<void(Entity entity, const Box& reach, Whereabouts& whereabouts)>;

  /// Catches up with a world. Without `amend` it is a server's, whose values are first rounded as they replicate.
  /// `assets` must be the same each time, and outlive this.
  void follow(const World& world, const AssetPack& assets, const Amend& amend = {});
  /// The entities whose form came, went or changed in the last `follow`.
  std::span<const Entity> reformed() const { return reformed_; }

  /// The moment at which searches find what moves.
  void set_time(double tick, int rate);
  double tick() const { return tick_; }
  int rate() const { return rate_; }

  const Obstacle* find(Entity entity) const;

  /// The first thing that stops `mover` on its way.
  std::optional<Hit> cast(const Convex& mover, Vector way, Passing passing = {}, Margins margins = {}) const;
  /// Replaces `hits` with each piece that is nearer to `shape` than `metres`, the nearest first.
  void find_near(const Convex& shape, double metres, Passing passing, std::vector<Hit>& hits) const;

  /// How many pieces and triangles all searches have looked at.
  std::uint64_t pieces_tried() const { return pieces_tried_; }

 private:
  /// An obstacle as the world gives it.
  struct Source {
    Outline outline;
    Whereabouts whereabouts;
    Vec3 launch{0};
    bool stops_shots = true;

    friend bool operator==(const Source&, const Source&) = default;
  };

  struct Entry {
    Obstacle obstacle;
    std::uint64_t seen_in = 0;
    Source source;
    Box reach;
    /// The pose at `posed_for`.
    mutable Vector position{0};
    mutable Axes axes{1};
    mutable std::optional<double> posed_for;
  };

  void take(Entity entity, Source source, const AssetPack& assets, const Amend& amend);
  void sweep_up();
  template <class Visit>
  void each_piece(const Sweep& sweep, Passing passing, Visit visit) const;

  mutable std::uint64_t pieces_tried_ = 0;
  FormMaker maker_;
  std::vector<Entry> entries_;
  std::vector<std::uint32_t> places_;  ///< In `entries_`, by entity index.
  std::vector<Entity> reformed_;
  BoxTree tree_;
  std::size_t in_tree_ = 0;
  std::size_t moves_ = 0;    ///< Since the tree was made.
  std::uint64_t round_ = 0;  ///< Of `follow`, and the entries that it has seen.
  std::size_t seen_ = 0;
  double tick_ = 0;
  int rate_ = 60;
};

}  // namespace tickhall::detail::motion
