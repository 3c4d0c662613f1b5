// Where someone who only watches looks from: the game's camera, a player's, or one that flies freely.
#pragma once

#include <optional>
#include <string_view>

#include <tickhall/ecs/entity.hpp>

#include "ui/ui_input.hpp"

namespace tickhall {
class World;
}

namespace tickhall::detail {

class Viewpoint {
 public:
  /// `shown` is the camera of the last frame. Flight starts from there, by a button or by steering.
  void update(const UiInput& input, const World& world, const Eye& shown);

  void follow(Entity avatar, const Eye& shown);
  /// Each player in turn, then the game's own camera.
  void follow_next(const World& world, const Eye& shown);
  /// False while no player has that name, in any letter case.
  bool follow_named(const World& world, std::string_view name, const Eye& shown);
  void toggle_flight(const Eye& shown);

  bool flying() const { return flight_.has_value(); }
  /// No entity unless a player who is in the world is followed.
  Entity followed(const World& world) const;
  /// Nothing where a camera of the game's does the job.
  std::optional<Eye> eye(const World& world) const;

 private:
  Entity followed_;
  /// Carried along with a followed player who has no camera.
  Eye rig_;
  std::optional<Eye> flight_;
};

}  // namespace tickhall::detail
